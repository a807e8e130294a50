"""Makes and varies recipes, a batch at a time."""

import numpy as np
from numpy.typing import NDArray

from .hints import Hints
from .recipe import COMMON, LAYER, LENGTH, MAX_LAYERS, Recipes, layer_counts, layers_of, place
from .styles import HIGHS, IS_STRUCTURE, LOWS, STYLES

_GENE = {name: number for number, name in enumerate(LAYER)}
_WEIGHTS = [number for name, number in _GENE.items() if name[:4] in ("leve", "slop", "reli")]
_WEIGHTS += [_GENE["tone1"], _GENE["tone2"]]
_GENES = [*COMMON.values(), *list(LAYER.values()) * MAX_LAYERS]
_RATES = np.array([gene.rate for gene in _GENES]).cumsum()
_IS_SEED = np.array([gene.curve == "whole" for gene in _GENES])
_NUMBER = {name: number for number, name in enumerate(STYLES)}
_TEXTURES = np.flatnonzero(~IS_STRUCTURE)
# How often each gene of each style is mutated. A grid stays where the photo has it, mostly.
_LAYER_RATES = (HIGHS > LOWS) * np.array([gene.rate for gene in LAYER.values()])
_LAYER_RATES[_NUMBER["tiles"], [_GENE[name] for name in ("across", "down", "a", "b", "c")]] = 0
_COMMON_RATES = np.array([gene.rate for gene in COMMON.values()])


def _cells(count: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.log(count.clip(1, 64)) / np.log(64)


def styles_of(layers: Recipes) -> NDArray[np.intp]:
    return LAYER["style"].decode(layers[..., 0]).astype(np.intp)


def _held(layers: Recipes) -> Recipes:
    styles = styles_of(layers)
    return layers.clip(LOWS[styles], HIGHS[styles])


def new_layers(
    styles: NDArray[np.intp], strength: float, hints: Hints, rng: np.random.Generator
) -> Recipes:
    """Layers at the sizes and in the directions that the photo has."""
    count = len(styles)
    layers = LOWS[styles] + (HIGHS - LOWS)[styles] * rng.random((count, len(LAYER)))
    scale = strength * (rng.random((count, 1)) ** 0.5 if strength < 1 else np.ones((count, 1)))
    layers[:, _WEIGHTS] = 0.5 + (layers[:, _WEIGHTS] - 0.5) * scale
    layers[:, _GENE["relief"]] = np.where(rng.random(count) < 0.3, 0.5, layers[:, _GENE["relief"]])
    layers[:, _GENE["tone"]] *= scale[:, 0]

    rows, columns = hints.spectrum.shape
    drawn = (
        hints.spectrum.ravel().cumsum().searchsorted(rng.random(count)).clip(0, rows * columns - 1)
    )
    fy, fx = (
        np.fft.fftfreq(n, 1 / n)[at]
        for n, at in zip((rows, columns), np.divmod(drawn, columns), strict=True)
    )
    size = np.hypot(fx, fy) * 2 ** rng.uniform(-2, 0.5, count)
    shape = ((np.abs(fx) + 2) / (np.abs(fy) + 2)) ** (
        rng.random(count) * (rng.random(count) < 0.6) / 2
    )
    across, down = size * shape, size / shape

    is_wave = styles == _NUMBER["stripes"]
    cells = np.hypot(fx, fy) / (0.5 + 4 * layers[:, _GENE["a"]])
    across, down = np.where(is_wave, cells, across), np.where(is_wave, cells, down)
    layers[is_wave, _GENE["b"]] = (np.arctan2(fy, fx) / np.pi % 1)[is_wave]

    is_tiled = styles == _NUMBER["tiles"]
    columns_of, rows_of = (
        rng.choice(64, count, p=chances) for chances in (hints.across, hints.down)
    )
    way = (
        rng.integers(6, size=count) * is_tiled
    )  # tiles twice, bricks, rubble, level and upright planks
    grid = {
        "a": 0.5 * (way == 2), "b": way == 3, "c": np.select([way == 4, way == 5], [1, 0], 0.5),
        "left": hints.lefts[columns_of], "top": hints.tops[rows_of],
    }  # fmt: skip
    for name, values in grid.items():
        layers[is_tiled, _GENE[name]] = values[is_tiled]
    is_grid = is_tiled | (styles == _NUMBER["cloth"])
    joints = np.select(
        [way == 4, way == 2, way == 3],
        [1, (columns_of + 1) // 2, rng.integers(1, 9, count)],
        columns_of + 1,
    )
    layers[:, _GENE["across"]] = _cells(np.where(is_grid, joints, across))
    layers[:, _GENE["down"]] = _cells(np.where(is_grid, np.where(way == 5, 1, rows_of + 1), down))
    return _held(layers.astype(np.float32))


def _set_counts(recipes: Recipes, chosen: object, counts: NDArray[np.intp] | int) -> None:
    recipes[chosen, 0] = (counts - 0.5) / MAX_LAYERS  # type: ignore[index]


def initialise(count: int, hints: Hints, rng: np.random.Generator) -> Recipes:
    recipes = np.zeros((count, LENGTH), np.float32)
    recipes[:, : len(COMMON)] = rng.random((count, len(COMMON)))
    grain = slice(place("grain0"), place("tint1_0"))
    recipes[:, grain] = (0.5 + 0.5 * recipes[:, grain]) * rng.uniform(0.1, 0.6, (count, 1))
    recipes[:, place("tint1_0") : place("warp_cells")] *= 0.5
    recipes[:, place("grain_shape")] = rng.normal(0.5, 0.12, count).clip(0, 1)
    # A few seeds, so that most recipes can reuse each other's grain.
    recipes[:, place("seed")] = 0.5
    chances = np.ones(len(STYLES))
    chances[[_NUMBER["tiles"], _NUMBER["cloth"]]] = np.array([6, 1]) * (
        max(hints.upright, hints.level) > 2.5
    )
    _set_counts(recipes, slice(None), 1)
    layers_of(recipes)[:, 0] = new_layers(
        rng.choice(len(STYLES), count, p=chances / chances.sum()), 1, hints, rng
    )
    return recipes


def nudge(recipes: Recipes, rng: np.random.Generator) -> None:
    """Moves a few genes, by steps of any size from a hundredth to a third of their range."""
    count, rows, stack = len(recipes), np.arange(len(recipes)), layers_of(recipes)
    is_active = np.arange(MAX_LAYERS) < layer_counts(recipes)[:, np.newaxis]
    rates = (_LAYER_RATES[styles_of(stack)] * is_active[..., np.newaxis]).reshape(count, -1)
    rates = np.hstack([np.tile(_COMMON_RATES, (count, 1)), rates])
    moves = rng.random(rates.shape) * rates.sum(axis=1, keepdims=True) < rates * 1.5
    moves[rows, (rng.random(rates.shape) ** (1 / (rates + 1e-9))).argmax(axis=1)] = True
    row, gene = moves.nonzero()
    sizes = np.where(_IS_SEED[gene], 0.3, 0.015 * 20 ** rng.random(len(row)))
    recipes[row, gene] += rng.normal(size=len(row)) * sizes
    which = rng.integers(layer_counts(recipes))
    scales = (rng.random(count) < 0.06) * (styles_of(stack[rows, which]) != _NUMBER["tiles"])
    stack[rows, which, _GENE["across"] : _GENE["down"] + 1] += (
        scales * rng.normal(0, 0.06, count)
    )[:, np.newaxis]
    recipes.clip(0, 1, out=recipes)
    stack[:] = _held(stack)


def _insert(recipes: Recipes, layers: Recipes, rng: np.random.Generator) -> None:
    """Adds each layer or, now and then and when full, replaces one. The first is never replaced."""
    counts, rows = layer_counts(recipes), np.arange(len(recipes))
    grows = (counts < MAX_LAYERS) & ((rng.random(len(recipes)) < 0.6) | (counts == 1))
    layers_of(recipes)[rows, np.where(grows, counts, rng.integers(1, counts.clip(2)))] = layers
    _set_counts(recipes, rows, counts + grows)


def grow(recipes: Recipes, hints: Hints, rng: np.random.Generator) -> None:
    _insert(recipes, new_layers(rng.choice(_TEXTURES, len(recipes)), 0.7, hints, rng), rng)


def prune(recipes: Recipes, rng: np.random.Generator) -> None:
    counts, stack, rows = layer_counts(recipes), layers_of(recipes), np.arange(len(recipes))
    order = np.arange(MAX_LAYERS)
    sources = order + (order >= rng.integers(1, counts.clip(2))[:, np.newaxis])
    stack[:] = stack[rows[:, np.newaxis], sources.clip(0, MAX_LAYERS - 1)]
    _set_counts(recipes, rows, np.maximum(counts - 1, 1))


def borrow(recipes: Recipes, donors: Recipes, rng: np.random.Generator) -> None:
    """Takes one of the donor's layers, or else its grain."""
    count = len(recipes)
    layers = layers_of(donors)[np.arange(count), rng.integers(layer_counts(donors))]
    grained = recipes.copy()
    grain = slice(place("grain_shape"), place("warp_cells"))
    grained[:, grain] = donors[:, grain]
    _insert(recipes, layers, rng)
    keeps_layers = (rng.random(count) < 0.25) | IS_STRUCTURE[styles_of(layers)]
    recipes[keeps_layers] = grained[keeps_layers]


def combine(recipes: Recipes, donors: Recipes, rng: np.random.Generator) -> None:
    """Where the parents' layers are of one kind, takes each gene from either."""
    taken = rng.random(recipes.shape) < 0.5
    taken[:, 0] = False
    alike = layers_of(recipes)[:, :, 0] == layers_of(donors)[:, :, 0]
    alike &= np.arange(MAX_LAYERS) < layer_counts(donors)[:, np.newaxis]
    layers_of(taken)[:] &= alike[:, :, np.newaxis]  # type: ignore[arg-type]
    recipes[taken] = donors[taken]
