"""The kinds of layer. Each is a generator with its genes held to where it looks natural.

Left free, a search meets the statistics with shapes that no material has.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .recipe import LAYER, LENGTH, Recipes, layers_of, unpack

Ranges = dict[str, tuple[float, float] | float]


class Style(NamedTuple):
    generator: str
    ranges: Ranges
    is_structure: bool = False  # it can only be the first layer
    # Noise can imitate the statistics of objects but not their look, so objects that fit nearly
    # as well are preferred.
    head_start: float = 0
    casts_shadows: bool = False  # then it needs them in the photo, or has a handicap instead


_FLAT: Ranges = {"cover": 0, "tone": 0, "tone1": 0, "tone2": 0}
_SMOOTH: Ranges = _FLAT | {"low": 0, "width": 1, "bevel": 1, "patchy": 0, "ragged": 0}
_SMOOTH |= {"level": 0, "level1": 0, "level2": 0}
_LINES: Ranges = {"slope1": 0, "slope2": 0, "low": (0, 0.05), "width": (0.02, 0.5)}
_SOLID: Ranges = {"cover": (0.7, 1), "patchy": (0, 0.03), "ragged": (0, 0.02)}
_SOLID |= {"slope1": 0, "slope2": 0}


def _cells(least: int, most: int) -> Ranges:
    return {"across": (least, most), "down": (least, most)}


_FIXED_SLOPES: Ranges = {"slope": 0, "slope1": 0, "slope2": 0}

STYLES = {
    "rough": Style("fractal", _SMOOTH | {"a": (0.4, 0.95), "b": 0, "warp": (0, 0.5)}),
    "stains": Style("fractal", _FLAT | _cells(1, 32) | {
        "a": (0.5, 1), "b": 0, "low": (0.3, 0.8), "width": (0.05, 0.5), "bevel": (0.1, 0.6),
        "ragged": (0.01, 0.1), "warp": (0, 0.5), "relief": (-1, 1),
    }, head_start=-0.05),
    "veins": Style("fractal", _FLAT | _LINES | _cells(2, 24) | {
        "a": (0.2, 0.8), "b": 1, "c": 0, "patchy": (0, 0.1), "ragged": (0, 0.03),
    }, head_start=-0.1),
    "stripes": Style("waves", _SMOOTH | {"a": (0.05, 1), "c": (0, 0.6), "warp": (0, 0.4)}),
    "cracks": Style("cells", _FLAT | _LINES | _cells(2, 32) | {
        "a": (0.8, 1), "warp": (0.15, 0.9), "patchy": (0, 0.12), "ragged": (0, 0.04),
        "tone": (0, 0.5),
    }, head_start=0.1),
    "creases": Style("cells", _SMOOTH | _cells(2, 40) | {
        "a": 1, "b": (0, 0.3), "warp": (0.2, 0.9), "slope": (-0.3, 0.3),
    }),
    "flecks": Style("scatter", _FLAT | _FIXED_SLOPES | _cells(4, 64) | {
        "a": (0, 0.4), "b": (0, 0.5), "c": (0.7, 1), "low": (0.2, 0.8), "width": (0.3, 1),
        "bevel": (0.5, 1), "warp": (0.3, 1), "ragged": (0.03, 0.2),
    }, head_start=-0.1),
    "blades": Style("scatter", _cells(12, 40) | {
        "a": (0.8, 1), "b": (0.6, 1), "low": 0, "width": (0.1, 1), "cover": (0, 0.8),
        "warp": (0.1, 0.7), "patchy": 0, "ragged": 0,
    }, is_structure=True, casts_shadows=True),
    "stones": Style("cells", _SOLID | _cells(4, 24) | {
        "a": (0.8, 1), "b": (0.1, 1), "low": (0, 0.06), "width": (0.02, 0.3), "bevel": (0.1, 0.8),
        "warp": (0.05, 0.4), "slope": (0, 2), "tone": (0.3, 3), "level": (0.3, 2),
    }, is_structure=True, head_start=0.3, casts_shadows=True),
    "pebbles": Style("scatter", _SOLID | _cells(5, 32) | {
        "a": (0.7, 1), "b": (0.1, 0.4), "c": (0.2, 0.9), "low": (0, 0.1), "width": (0.1, 0.7),
        "bevel": (0.4, 1), "warp": (0.1, 0.5), "slope": (0.5, 2), "level": (0, 2), "tone": (0.3, 3),
    }, is_structure=True, head_start=0.35, casts_shadows=True),
    "tiles": Style("bricks", _SOLID | {
        "low": (0, 0.3), "width": (0.02, 0.1), "bevel": (0.03, 0.2), "warp": (0, 0.03),
        "patchy": (0, 0.01), "ragged": (0, 0.008), "slope": (-0.3, 0.5),
    }, is_structure=True),
    "cloth": Style("weave", _SOLID | _cells(8, 64) | {
        "low": 0, "width": (0.2, 1), "bevel": 1, "warp": (0, 0.15), "cover": (0, 1),
    }, is_structure=True),
}  # fmt: skip


def _bounds() -> Recipes:
    bounds = np.zeros((2, len(STYLES), len(LAYER)), np.float32)
    bounds[1] = 1
    for number, style in enumerate(STYLES.values()):
        for name, span in (style.ranges | {"style": number}).items():
            ends = span if isinstance(span, tuple) else (span, span)
            bounds[:, number, list(LAYER).index(name)] = [LAYER[name].encode(end) for end in ends]
    return bounds


LOWS, HIGHS = _bounds()  # as genes, by style
IS_STRUCTURE = np.array([style.is_structure for style in STYLES.values()])
NUMBER = {name: number for number, name in enumerate(STYLES)}


def styles_of(layers: Recipes) -> NDArray[np.intp]:
    return LAYER["style"].decode(layers[..., 0]).astype(np.intp)


def held(layers: Recipes) -> Recipes:
    """Within their styles' ranges."""
    styles = styles_of(layers)
    return layers.clip(LOWS[styles], HIGHS[styles])


def is_recipe(genome: bytes) -> bool:
    if len(genome) != 4 * LENGTH:
        return False
    genes = unpack([genome])
    is_in_range = bool(((genes >= 0) & (genes <= 1)).all())
    return is_in_range and bool(styles_of(layers_of(genes)).max() < len(STYLES))
