"""What an island keeps: the elites of a map, or a generation."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from .members import Candidates, Indices, Members
from .settings import ArchiveSettings, PopulationSettings


class Container(Protocol):
    def wants_random(self, members: Members, evaluations: int) -> bool:
        """Whether the next batch is made from scratch rather than bred."""

    def renew(self, members: Members, children: Candidates, rng: np.random.Generator) -> Members:
        """The members after a batch of children."""

    def admit(self, members: Members, arrivals: Candidates, rng: np.random.Generator) -> Members:
        """The members after immigration."""


def _run_starts(values: NDArray[np.generic]) -> NDArray[np.bool_]:
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def fittest_of_cells(
    cells: NDArray[np.int64], fitness: NDArray[np.float64], depth: int = 1
) -> Indices:
    """The `depth` best of each cell, by cell and then fitness. Of equals, the first stays."""
    # Complex numbers sort by real part first, and a stable sort is quick on what is nearly sorted.
    keys = np.empty(len(cells), complex)
    keys.real, keys.imag = cells, fitness
    order = keys.argsort(kind="stable")
    if depth == 1:
        return order[_run_starts(cells[order])]
    order = order[_run_starts(keys[order])]
    ranked = cells[order]
    return order[np.arange(len(order)) - ranked.searchsorted(ranked) < depth]


class Archive:
    """MAP-Elites. Members are sorted by cell and then by fitness.

    A batch goes in as if one by one, in order: a fitter child replaces an elite, and an equally
    fit one does so at the replacement rate.
    """

    def __init__(self, settings: ArchiveSettings, cell_count: int) -> None:
        self._settings = settings
        self._cell_count = cell_count

    def wants_random(self, members: Members, evaluations: int) -> bool:
        # A huge map would otherwise spend the whole run on random trees.
        allowance = self._settings.initial_tries * min(self._cell_count, 2000)
        return not members.size or (
            evaluations < allowance
            and _run_starts(members.cells).sum() < self._settings.initial_fill * self._cell_count
        )

    def renew(self, members: Members, children: Candidates, rng: np.random.Generator) -> Members:
        replaces = rng.random(len(children.cells)) < self._settings.replacement_rate
        is_valid = children.fitness < np.inf
        # Ties go to the last child that replaces, else to the elite, else to the first child.
        elders = np.arange(members.size)
        bold = (replaces & is_valid).nonzero()[0][::-1] + members.size
        meek = (~replaces & is_valid).nonzero()[0] + members.size
        queue = np.concatenate([bold, elders, meek])
        cells = np.concatenate([members.cells, children.cells])
        fitness = np.concatenate([members.fitness, children.fitness])
        kept = queue[fittest_of_cells(cells[queue], fitness[queue], self._settings.elites_per_cell)]

        is_new = kept >= members.size
        genomes = np.empty(len(kept), object)
        genomes[~is_new] = members.genomes[kept[~is_new]]
        genomes[is_new] = np.array(children.batch[kept[is_new] - members.size].genomes(), object)
        behaviours = np.concatenate([members.behaviours, children.behaviours])
        return Members(genomes, fitness[kept], behaviours[kept], cells[kept])

    admit = renew


class Population:
    """Generational: the children replace all but the best few. Immigrants join the parents."""

    def __init__(self, settings: PopulationSettings) -> None:
        self._elites = settings.elites

    def wants_random(self, members: Members, evaluations: int) -> bool:
        return not members.size

    def renew(self, members: Members, children: Candidates, rng: np.random.Generator) -> Members:
        elders = members.take(members.fitness.argsort(kind="stable")[: self._elites])
        return self.admit(elders, children, rng)

    def admit(self, members: Members, arrivals: Candidates, rng: np.random.Generator) -> Members:
        return members.join(arrivals.keep(arrivals.fitness < np.inf))
