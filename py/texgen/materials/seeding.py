"""New layers and recipes, at the sizes, periods and directions that the photo has."""

import numpy as np
from numpy.typing import NDArray

from .hints import MAX_COUNT, Hints
from .recipe import COMMON, GENE, LAYER, LENGTH, Recipes, layers_of, place, set_layer_counts
from .styles import HIGHS, LOWS, NUMBER, STYLES, held

_Floats = NDArray[np.float64]

_SIGNED = [GENE[name] for name in LAYER if name.startswith(("level", "slope", "relief"))]
_SIGNED += [GENE["tone1"], GENE["tone2"]]
_STRAIGHT = 2.5  # a grid needs lines that stand out this far from chance

# Bond, disorder and joints; then which joints the photo's columns count.
_TILES, _BRICKS, _RUBBLE, _LEVEL_PLANKS, _UPRIGHT_PLANKS = range(5)
_LAYINGS = np.array([[0, 0, 0.5], [0.5, 0, 0.5], [0, 1, 0.5], [0, 0, 1], [0, 0, 0]])


def _set_cells(layers: _Floats, chosen: NDArray[np.bool_], across: _Floats, down: _Floats) -> None:
    for name, cells in (("across", across), ("down", down)):
        layers[chosen, GENE[name]] = np.log(cells[chosen].clip(1)) / np.log(LAYER[name].high)


def _follow_spectrum(
    layers: _Floats, styles: NDArray[np.intp], hints: Hints, rng: np.random.Generator
) -> None:
    count = len(layers)
    fx, fy = hints.frequencies[hints.chances.searchsorted(rng.random(count))].T
    size = np.hypot(fx, fy) * 2 ** rng.uniform(-2, 0.5, count)
    stretch = rng.random(count) * (rng.random(count) < 0.6) / 2
    shape = ((np.abs(fx) + 2) / (np.abs(fy) + 2)) ** stretch
    is_wave = styles == NUMBER["stripes"]
    _set_cells(layers, ~is_wave, size * shape, size / shape)
    cells = np.hypot(fx, fy) / (0.5 + 4 * layers[:, GENE["a"]])
    _set_cells(layers, is_wave, cells, cells)
    layers[is_wave, GENE["b"]] = (np.arctan2(fy, fx) / np.pi % 1)[is_wave]


def _follow_joints(
    layers: _Floats, styles: NDArray[np.intp], hints: Hints, rng: np.random.Generator
) -> None:
    count, is_tiled = len(layers), styles == NUMBER["tiles"]
    columns, rows = (1 + rng.choice(MAX_COUNT, count, p=at.chances) for at in hints.joints)
    laying = rng.integers(-1, len(_LAYINGS), size=count).clip(_TILES) * is_tiled
    layers[is_tiled, GENE["a"] : GENE["c"] + 1] = _LAYINGS[laying[is_tiled]]
    for name, joints, cells in zip(("left", "top"), hints.joints, (columns, rows), strict=True):
        layers[is_tiled, GENE[name]] = joints.places[cells[is_tiled] - 1]
    # Joints in a running bond come twice a brick, so they leave open which row starts whole.
    is_bonded = laying == _BRICKS
    layers[is_bonded, GENE["left"]] += rng.integers(2, size=is_bonded.sum())
    layers[is_bonded, GENE["left"]] /= 2
    across = np.select(
        [laying == _BRICKS, laying == _RUBBLE, laying == _LEVEL_PLANKS],
        [columns // 2, rng.integers(1, 9, count), 1],
        columns,
    )
    down = np.where(laying == _UPRIGHT_PLANKS, 1.0, rows)
    _set_cells(layers, is_tiled | (styles == NUMBER["cloth"]), across, down)


def new_layers(
    styles: NDArray[np.intp], strengths: _Floats, hints: Hints | None, rng: np.random.Generator
) -> Recipes:
    count = len(styles)
    layers = LOWS[styles] + (HIGHS - LOWS)[styles] * rng.random((count, len(LAYER)))
    layers[:, _SIGNED] = 0.5 + (layers[:, _SIGNED] - 0.5) * strengths[:, np.newaxis]
    layers[:, GENE["tone"]] *= strengths
    layers[rng.random(count) < 0.3, GENE["relief"]] = 0.5  # unlit
    if hints:
        _follow_spectrum(layers, styles, hints, rng)
        _follow_joints(layers, styles, hints, rng)
    return held(layers.astype(np.float32))


def new_recipes(count: int, hints: Hints | None, rng: np.random.Generator) -> Recipes:
    """Each has one layer."""
    recipes = np.zeros((count, LENGTH), np.float32)
    recipes[:, : len(COMMON)] = rng.random((count, len(COMMON)))
    grain = slice(place("grain0"), place("tint1_0"))
    recipes[:, grain] = (0.5 + 0.5 * recipes[:, grain]) * rng.uniform(0.1, 0.6, (count, 1))
    recipes[:, place("tint1_0") : place("warp_cells")] *= 0.5
    # A batch shares the noises that all layers use, so they are drawn once.
    recipes[:, place("seed")] = 0.5
    recipes[:, place("grain_shape")] = np.clip(rng.normal(0.5, 0.12), 0, 1)
    shared = slice(place("warp_cells"), place("light_angle"))
    recipes[:, shared] = recipes[0, shared]

    chances = np.ones(len(STYLES))
    if hints:
        has_grid = max(joints.prominence for joints in hints.joints) > _STRAIGHT
        chances[[NUMBER["tiles"], NUMBER["cloth"]]] = 6 * has_grid, has_grid
    styles = rng.choice(len(STYLES), count, p=chances / chances.sum())
    set_layer_counts(recipes, np.ones(count, np.intp))
    layers_of(recipes)[:, 0] = new_layers(styles, np.ones(count), hints, rng)
    return recipes
