"""The variation operators by name. Each makes one child for each parent of a batch."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..native.trees import Batch

if TYPE_CHECKING:
    from .variation import Variation

Keys: TypeAlias = NDArray[np.uint64]  # a random key for each child
Crossover: TypeAlias = Callable[["Variation", Batch, Batch, Keys], Batch]
Mutation: TypeAlias = Callable[["Variation", Batch, Keys], Batch]

CROSSOVERS: dict[str, Crossover] = {
    "subtree": lambda scheme, parents, donors, keys: scheme.breeder.cross(parents, donors, keys),
}
MUTATIONS: dict[str, Mutation] = {
    "subtree": lambda scheme, parents, keys: scheme.breeder.mutate(parents, keys),
}
