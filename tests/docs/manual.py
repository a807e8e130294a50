"""Reads the README and the pages of docs/."""

import re
from pathlib import Path

from typer.main import get_command

from texgen.cli import app

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXGEN = get_command(app)

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def blocks(page):
    """Each as its language and its text."""
    return _BLOCK.findall(PAGES[page].read_text())


def prose(page):
    return _BLOCK.sub("", PAGES[page].read_text())


def spans(page):
    """The code within sentences and tables."""
    return re.findall(r"`([^`]+)`", prose(page))
