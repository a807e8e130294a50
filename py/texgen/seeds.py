"""The seeds that users give, and the random keys that native operators take."""

from __future__ import annotations  # or NumPy would load its generators now

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .errors import TexgenError

Keys: TypeAlias = NDArray[np.uint64]  # a random key for each child

MAX_SEED = 2**63 - 1


def checked_seed(seed: int) -> int:
    if not 0 <= seed <= MAX_SEED:
        raise TexgenError(f"a seed must be from 0 to {MAX_SEED}, not {seed}")
    return seed


def random_keys(rng: np.random.Generator, count: int) -> Keys:
    return np.asarray(rng.bit_generator.random_raw(count), np.uint64)
