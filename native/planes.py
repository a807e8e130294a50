"""Pictures as the measures read them: one padded plane a channel, in numbered slots."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core import ffi, lib
from .workers import check, pointer

_CACHE_LINE = 64


def blank_slots(count: int, width: int, height: int) -> NDArray[np.uint8]:
    """Aligned slots with the zero padding that kernels read into."""
    size = (-(-width * height // _CACHE_LINE) + 1) * _CACHE_LINE
    memory = np.zeros(count * size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + count * size].reshape(count, size)


class Pictures(NamedTuple):
    width: int
    height: int
    slots: NDArray[np.uint8]
    planes: NDArray[np.uint32]  # [picture, channel]: slot numbers
    digests: NDArray[np.uint64] | None = None  # of each slot

    @classmethod
    def of(cls, pixels: NDArray[np.uint8]) -> Pictures:
        """From `[picture, height, width, channels]`."""
        count, height, width, channels = pixels.shape
        slots = blank_slots(count * channels, width, height)
        slots[:, : width * height] = pixels.transpose(0, 3, 1, 2).reshape(-1, width * height)
        return cls(
            width, height, slots, np.arange(len(slots), dtype=np.uint32).reshape(-1, channels)
        )

    def pixels(self) -> NDArray[np.uint8]:
        """As `[picture, height, width, channels]`."""
        planes = self.slots[self.planes, : self.width * self.height]
        return planes.reshape(*self.planes.shape, self.height, self.width).transpose(0, 2, 3, 1)

    @property
    def handle(self) -> Any:
        """Valid while these pictures live."""
        digests = ffi.NULL if self.digests is None else pointer("uint64_t", self.digests)
        arrays = pointer("uint8_t", self.slots), pointer("uint32_t", self.planes), digests
        shape = self.width, self.height, self.planes.shape[1]
        return ffi.new("tg_pictures *", (len(self.planes), self.slots.shape[1], *arrays, *shape))


class SlotCache:
    """Remembers which tree's plane is in which slot, forgetting the least recently used."""

    def __init__(self, capacity: int) -> None:
        self._handle = ffi.gc(check(lib.tg_slots_new(capacity)), lib.tg_slots_free)

    def assign(self, hashes: NDArray[np.uint64]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
        """A slot for each of at most `capacity` hashes, and the flat positions still to draw."""
        slots, missing = np.empty(hashes.shape, np.uint32), np.empty(hashes.size, np.uint32)
        outputs = pointer("uint32_t", slots), pointer("uint32_t", missing)
        count = lib.tg_slots_assign(
            self._handle, pointer("uint64_t", hashes), hashes.size, *outputs
        )
        return slots, missing[:count]
