"""The thread pool that every batch call runs on."""

import os
from typing import Any

from numpy.typing import NDArray

from ._core import ffi, lib


def pointer(kind: str, array: NDArray[Any]) -> Any:
    """A C array over a contiguous NumPy array, which it keeps alive."""
    return ffi.from_buffer(kind + "[]", array)


def check(outcome: Any) -> Any:
    """The library reports failure, which is always lack of memory, as false or null."""
    if not outcome:
        raise MemoryError
    return outcome


def instruction_set() -> str:
    return str(ffi.string(lib.tg_instruction_set()).decode())


class Workers:
    """A pool that includes the calling thread. One Python thread may use it at a time."""

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads
        owner = os.getpid()
        # A forked child has none of the pool's threads to wait for.
        self.handle = ffi.gc(
            check(lib.tg_workers_new(threads)),
            lambda handle, pid=os.getpid: pid() == owner and lib.tg_workers_free(handle),
        )
