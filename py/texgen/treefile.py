"""Tree files: textures as JSON. docs/files.md describes the format."""

import json
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from . import expressions, files
from .errors import TexgenError, within
from .files import PathLike
from .texture import Ramp, Texture, parse

VERSION = 1
MAX_MEGABYTES = 16

_Side = Annotated[int, Meta(ge=1, le=1 << 20)]


class _Header(Struct):
    format: str
    version: int


class _TreeFile(_Header, omit_defaults=True):
    trees: list[str]
    shared: dict[str, str] = {}
    ramp: Ramp | None = None
    aspect: tuple[_Side, _Side] = (1, 1)
    notes: dict[str, Any] = {}


def loads(data: bytes | str) -> Texture:
    try:
        document = json.loads(data)
        header = msgspec.convert(document, _Header)
        if header.format != "texgen":
            raise TexgenError('not a tree file, whose "format" is "texgen"')
        if header.version != VERSION:
            raise TexgenError(
                f"this texgen reads tree files of version {VERSION}, not {header.version}; "
                "upgrade it"
            )
        stored = msgspec.convert(document, _TreeFile)
    except TexgenError:
        raise
    except RecursionError:
        raise TexgenError("not a tree file: its JSON is nested too deeply") from None
    except (ValueError, msgspec.ValidationError) as error:
        raise TexgenError(f"not a valid JSON tree file: {error}") from None
    genome = parse(stored.trees, stored.shared).genome
    return Texture(genome, stored.ramp, stored.aspect, stored.notes)


def dumps(texture: Texture) -> bytes:
    trees, shared = expressions.write(texture.genome)
    stored = _TreeFile(
        "texgen", VERSION, trees, shared, texture.ramp, texture.aspect, dict(texture.notes)
    )
    return msgspec.json.format(msgspec.json.encode(stored)) + b"\n"


def load(path: PathLike) -> Texture:
    """Read a tree file."""
    data = files.read_limited(path, MAX_MEGABYTES)
    with within(path):
        return loads(data)


def save(texture: Texture, path: PathLike) -> None:
    """Write a tree file, atomically."""
    files.write(path, dumps(texture))
