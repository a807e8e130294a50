"""What an island keeps: the elites of a map, or a generation."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..settings import ArchiveSettings, PopulationSettings
from .members import Candidates, Indices, Members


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
    cells: NDArray[np.int64], fitness: NDArray[np.float64], precedence: Indices, depth: int = 1
) -> Indices:
    """The `depth` best of each cell, by cell and then fitness. Of equals, one stays: the lowest
    in `precedence`."""
    order = np.lexsort((precedence, fitness, cells))
    if depth == 1:
        return order[_run_starts(cells[order])]
    order = order[_run_starts(cells[order]) | _run_starts(fitness[order])]
    ranked = cells[order]
    return order[np.arange(len(order)) - ranked.searchsorted(ranked) < depth]


def filled_cells(members: Members) -> Indices:
    """The position of each cell's best, in an archive."""
    return np.flatnonzero(_run_starts(members.cells))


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
            and len(filled_cells(members)) < self._settings.initial_fill * self._cell_count
        )

    def renew(self, members: Members, children: Candidates, rng: np.random.Generator) -> Members:
        depth = self._settings.elites_per_cell
        replaces = rng.random(len(children.cells)) < self._settings.replacement_rate

        # Only children that could stay, and the elites of their cells, need sorting.
        first = members.cells.searchsorted(children.cells)
        end = members.cells.searchsorted(children.cells, "right")
        bar = np.append(members.fitness, np.inf)[np.where(end - first == depth, end - 1, -1)]
        hopefuls = np.flatnonzero((children.fitness <= bar) & (children.fitness < np.inf))
        if not len(hopefuls):
            return members
        places = (first[hopefuls, np.newaxis] + np.arange(depth)).ravel()
        stays = np.ones(members.size, bool)
        stays[places[places < end[hopefuls].repeat(depth)]] = False
        rivals = np.flatnonzero(~stays)

        turn = hopefuls + 1
        winners = fittest_of_cells(
            np.concatenate([members.cells[rivals], children.cells[hopefuls]]),
            np.concatenate([members.fitness[rivals], children.fitness[hopefuls]]),
            np.concatenate([np.zeros_like(rivals), np.where(replaces[hopefuls], -turn, turn)]),
            depth,
        )
        is_new = winners >= len(rivals)
        stays[rivals[winners[~is_new]]] = True
        entrants = children.keep(hopefuls[winners[is_new] - len(rivals)])
        everyone = members.join(entrants)
        kept = np.flatnonzero(np.append(stays, np.ones(entrants.size, bool)))
        # Complex numbers sort by real part first, and a stable sort merges the two sorted runs.
        keys = everyone.cells[kept] + 1j * everyone.fitness[kept]
        return everyone.take(kept[keys.argsort(kind="stable")])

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
