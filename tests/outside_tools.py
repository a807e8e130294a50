"""Programs that some tests need and pip cannot install."""

import os
import shutil

import pytest


def missing(what):
    """.ci/run installs every tool, so there a missing one is a failure."""
    (pytest.fail if os.environ.get("TEXGEN_ALL_TOOLS") else pytest.skip)(f"install {what}")


def tool(name, package):
    return shutil.which(name) or missing(package)
