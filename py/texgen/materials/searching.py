"""Recipes in the search loop: how an island breeds and evaluates them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..backends import Backend
from ..measures import GENOME_BEHAVIOURS, Fitness, Objective, Values
from ..native.draw import Canvas, new_keeper
from ..native.paint import Painter
from ..native.planes import Pictures, blank_slots
from ..native.trees import Batch
from ..native.workers import Workers
from ..rendering import Pixels, axes, whole_pictures
from ..search.members import Members
from ..search.variation import Brood, share_out
from ..settings import MaterialSettings, Scoring
from . import breeding, hints, palette, recipe, seeding
from .formula import express
from .recipe import Recipes, layer_counts, layers_of, pack, unpack
from .styles import STYLES, styles_of

_LITTER = 8  # children of one parent, which the tape draws in turn and from mostly kept results
_KEPT_BYTES = 16 << 20  # for each thread
_CANVAS_BYTES = 8 << 20
_HANDICAP = 0.25  # of objects, in a photo without their shadows


class RecipeVariation:
    def __init__(self, settings: MaterialSettings, target: Pixels) -> None:
        self._settings = settings
        self._hints = hints.find(target) if settings.hints else None

    def initialise(self, count: int, rng: np.random.Generator) -> Brood:
        return Brood(pack(seeding.new_recipes(count, self._hints, rng)), np.full(count, np.inf), {})

    def breed(self, members: Members, count: int, rng: np.random.Generator) -> Brood:
        settings, ranking = self._settings, members.fitness.argsort(kind="stable")
        everyone = unpack(members.genomes)
        styles = styles_of(layers_of(everyone)[ranking, 0])
        kin = [ranking[styles == style] for style in dict.fromkeys(styles.tolist())]

        def pick(many: int) -> NDArray[np.intp]:
            """A style by its best's rank, then one of its better members. So each style is
            judged at its best, and not by how soon it gets there."""
            chosen = (len(kin) * rng.random(many) ** settings.greed).astype(int)
            ranks = zip(chosen, rng.random(many) ** 4, strict=True)
            return np.array([kin[style][int(len(kin[style]) * rank)] for style, rank in ranks])

        parents = np.sort(pick(-(-count // _LITTER))).repeat(_LITTER)[:count]
        children = everyone[parents]
        rates = {"grow": settings.grow_rate, "prune": settings.grow_rate / 10}
        rates |= {"borrow": settings.borrow_rate, "reshape": settings.reshape_rate}
        rates["nudge"] = max(0, 1 - sum(rates.values()))
        made_by = dict(share_out(rates, 1, count, rng))
        for name, chosen in made_by.items():
            some = children[chosen]
            if name == "grow":
                breeding.grow(some, self._hints, rng)
            elif name == "reshape":
                breeding.reshape(some, self._hints, rng)
            elif name == "borrow":
                breeding.borrow(some, everyone[pick(len(some))], rng)
            else:
                (breeding.nudge if name == "nudge" else breeding.prune)(some, rng)
            children[chosen] = some
        return Brood(pack(children), members.fitness[parents], made_by)


class Easel:
    """Draws recipes at the target's size, in its colours."""

    def __init__(self, target: Pixels, backend: Backend, workers: Workers) -> None:
        self.painter = Painter(palette.fit(target), workers)
        self._backend, self._workers = backend, workers
        height, width = target.shape[:2]
        self._chunk = max(_CANVAS_BYTES // (3 * width * height), _LITTER * workers.threads)
        slots = blank_slots(3 * self._chunk, width, height)
        keeper = new_keeper(workers, width, height, _KEPT_BYTES)
        self._canvas = Canvas(*axes(width, height), 3, slots, None, True, keeper)

    def draw(self, genomes: Batch) -> Iterator[tuple[Pictures, NDArray[np.float32]]]:
        """Some pictures at a time, with the knots of their colours."""
        canvas = self._canvas
        for start in range(0, len(genomes), self._chunk):
            orders = whole_pictures(genomes[start : start + self._chunk])
            orders.slots[:] *= 3
            self._backend(orders, canvas, self._workers)
            planes = np.arange(3 * len(orders.slots), dtype=np.uint32).reshape(-1, 3)
            pictures = Pictures(len(canvas.xs), len(canvas.ys), canvas.slots, planes)
            yield pictures, self.painter(pictures)


def _traits(recipes: Recipes) -> dict[str, Values]:
    first = layers_of(recipes)[:, 0]
    across, down = (recipe.LAYER[n].decode(first[:, recipe.GENE[n]]) for n in ("across", "down"))
    return {
        "style": styles_of(first) + 0.5,
        "layers": layer_counts(recipes).astype(float),
        "cells": np.sqrt(np.rint(across) * np.rint(down)),
    }


class RecipeEvaluator:
    def __init__(
        self, settings: Scoring, target: Pixels, backend: Backend, workers: Workers
    ) -> None:
        self._settings, self._target, self._workers = settings, target, workers
        self._easel = Easel(target, backend, workers)
        doubt = 1 - hints.shadowiness(target)
        starts = [
            at.head_start - at.casts_shadows * doubt * (at.head_start + _HANDICAP)
            for at in STYLES.values()
        ]
        self._head_starts = settings.priors * np.array(starts)
        self._objectives: dict[tuple[str, ...], Objective] = {}

    def __call__(
        self, batch: Batch, fitness: Fitness, behaviours: list[str]
    ) -> tuple[Values, dict[str, Values]]:
        settings, key = self._settings, (repr(fitness), *behaviours)
        if key not in self._objectives:
            seen = [name for name in behaviours if name not in GENOME_BEHAVIOURS]
            self._objectives[key] = Objective(
                fitness, seen, self._target, False, self._workers, with_layout=settings.layout
            )
        recipes = unpack(batch.genomes())
        genomes, traits = express(recipes), _traits(recipes)
        values, described = self._objectives[key].over(at for at, _ in self._easel.draw(genomes))
        values += settings.layer_cost * traits["layers"]
        values -= self._head_starts[traits["style"].astype(np.intp)]
        return values, described | traits
