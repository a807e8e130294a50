"""Reading and writing files, with errors that users can act on."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeAlias

from .errors import TexgenError

PathLike: TypeAlias = str | os.PathLike[str]


def reason_for(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


@contextmanager
def explained(action: str, path: PathLike) -> Iterator[None]:
    if "\0" in str(path):  # a config can hold one
        raise TexgenError(f"cannot {action} {str(path)!r}: no file's name has a null character")
    try:
        yield
    except OSError as error:
        raise TexgenError(f"cannot {action} {path}: {reason_for(error)}") from error


def read_limited(path: PathLike, megabytes: int) -> bytes:
    with explained("read", path), Path(path).open("rb") as file:
        return rest_of(file, path, megabytes)


def rest_of(file: BinaryIO, path: PathLike, megabytes: int) -> bytes:
    data = file.read((megabytes << 20) + 1)
    if len(data) > megabytes << 20:
        raise TexgenError(f"{path} is larger than the limit of {megabytes} MB for such a file")
    return data


@contextmanager
def replacing(path: PathLike, *, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete, and keeps its mode.

    `durable` also waits for the disk, so that a power cut leaves the old file or the new.
    """
    final = Path(path)
    with explained("write", path):
        old_mode = final.stat().st_mode if final.exists() else None
    if old_mode is not None and not stat.S_ISREG(old_mode):
        raise TexgenError(f"cannot write {path}: it is a folder or a device, so name a file")
    draft = final.with_name(f".{os.urandom(6).hex()}.part")
    try:
        with explained("write", path):
            with draft.open("xb") as file:
                if old_mode is not None:
                    with suppress(OSError):  # some file systems have no modes
                        os.fchmod(file.fileno(), old_mode & 0o777)
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(final)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def write(path: PathLike, content: str | bytes, *, durable: bool = False) -> None:
    with replacing(path, durable=durable) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def as_json(value: object) -> bytes:
    """Indented, for people to read."""
    from msgspec import json

    return json.format(json.encode(value)) + b"\n"


def is_among(path: PathLike, others: Iterable[PathLike]) -> bool:
    """Whether it is one of these existing files, by any name."""
    with suppress(OSError):
        return any(map(Path(path).samefile, others))
    return False


def make_folder(path: PathLike) -> Path:
    with explained("create", path):
        Path(path).mkdir(parents=True, exist_ok=True)
    return Path(path)
