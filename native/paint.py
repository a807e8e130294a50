"""Colouring fields by rank."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core import ffi, lib
from .planes import Pictures
from .workers import Workers, check, pointer

KNOTS: int = lib.TG_KNOTS


class Palette(NamedTuple):
    """As `tg_palette` describes it."""

    quantiles: NDArray[np.float64]
    base: NDArray[np.float64]
    spreads: NDArray[np.float64]
    curves: NDArray[np.float64]
    directions: NDArray[np.float64]


class Painter:
    def __init__(self, palette: Palette, workers: Workers) -> None:
        self.palette, self._workers = palette, workers
        self._handle = ffi.new("tg_palette *", [part.tolist() for part in palette])

    def __call__(self, fields: Pictures) -> NDArray[np.float32]:
        """Paints in place, and returns the knots as `[picture, field, knot]`, in levels."""
        knots = np.empty((len(fields.planes), 3, KNOTS), np.float32)
        output = pointer("float", knots)
        check(lib.tg_paint(self._workers.handle, self._handle, fields.handle, output))
        return knots
