"""Pictures of recipes as the search sees them, at a tenth of the cost of finishing them."""

from collections.abc import Iterable

import numpy as np

from ..backends import backend_for, workers_for
from ..rendering import Pixels
from .formula import express
from .recipe import unpack
from .searching import Easel


class Sketcher:
    def __init__(self, target: Pixels, backend: str) -> None:
        self._shape = target.shape[:2]
        self._easel = Easel(target, backend_for(backend), workers_for(1))

    def __call__(self, genomes: Iterable[bytes]) -> list[Pixels]:
        height, width = self._shape
        pictures: list[Pixels] = []
        for some, _ in self._easel.draw(express(unpack(genomes))):
            planes = some.slots[some.planes, : height * width].reshape(-1, 3, height, width)
            pictures.extend(np.moveaxis(planes, 1, 3))
        return pictures
