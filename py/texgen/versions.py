"""Stored formats are numbered. What a later release wrote is refused, and never replaced."""

from contextlib import suppress
from pathlib import Path

import msgspec

from . import files
from .errors import TexgenError

_MAX_MEGABYTES = 16


class LaterVersion(TexgenError):
    """Upgrading is its only cure."""


class _Numbered(msgspec.Struct):
    version: int


def refuse_later(version: object, known: int, what: object) -> None:
    """Comes before any other check, since a later layout would only look damaged."""
    if isinstance(version, int) and version > known:
        raise LaterVersion(
            f"{what} is of version {version}, and this texgen reads version {known}; upgrade texgen"
        )


def refuse_later_file(path: Path, known: int) -> None:
    """For JSON. A file that is missing or damaged is left to its own reader."""
    version = known
    with suppress(ValueError, RecursionError, msgspec.DecodeError):
        data = files.read_limited(path, _MAX_MEGABYTES)
        version = msgspec.json.decode(data, type=_Numbered).version
    refuse_later(version, known, path)
