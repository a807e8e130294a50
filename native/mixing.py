"""Exact sums over planes of levels, which are `[plane, pixel]`."""

import numpy as np
from numpy.typing import NDArray

from ._core import lib
from .workers import Workers, check, pointer

PROBE_LIMIT: int = lib.TG_PROBE_LIMIT


def moments(
    planes: NDArray[np.uint8], probes: NDArray[np.int16], workers: Workers
) -> NDArray[np.int64]:
    """For each plane: its sum, its sum of squares, and its product with each probe."""
    found = np.empty((len(planes), 2 + len(probes)), np.int64)
    inputs = pointer("uint8_t", planes), *planes.shape, pointer("int16_t", probes), len(probes)
    check(lib.tg_moments(workers.handle, *inputs, pointer("int64_t", found)))
    return found


def weigh(planes: NDArray[np.uint8], weights: NDArray[np.int16]) -> NDArray[np.int32]:
    """`weights.T @ planes`, for three columns of weights and at most 256 planes."""
    sums = np.empty((3, planes.shape[1]), np.int32)
    arrays = pointer("int16_t", weights), pointer("int32_t", sums)
    lib.tg_weigh(pointer("uint8_t", planes), *planes.shape, *arrays)
    return sums
