"""Recipes as ordinary textures: coloured, sharp, and with the grain that the search cannot see."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .. import expressions
from ..backends import Backend
from ..compiler.table import CONSTANT
from ..native.paint import Palette
from ..native.trees import NODE
from ..native.workers import Workers
from ..rendering import Pixels
from ..texture import Texture, parse
from . import recipe
from .formula import express
from .searching import Easel

_SOFTNESS = 0.3  # of the search's edges; reducing the picture gives the rest back
_DETAIL_CELLS = 200  # across, for the first octave beyond the search's


def _curve(field: int, values: Iterable[float]) -> str:
    first, *rest = values
    text = f"{first:g}"
    for k, value in enumerate(rest):
        text = f"mix({text}, {value:g}, step{field}_{k})"
    return text


def _rounded(genome: bytes) -> bytes:
    """To five digits, which no eye can tell and which keeps the file small."""
    nodes = np.frombuffer(bytearray(genome), NODE)
    is_constant = nodes["code"] == CONSTANT
    nodes["value"][is_constant] = [float(f"{value:.5g}") for value in nodes["value"][is_constant]]
    return nodes.tobytes()


def _coloured(
    genome: bytes, knots: NDArray[np.float32], palette: Palette, detail: Sequence[float]
) -> bytes:
    """What `Painter` does to pixels, as ops."""
    fields, shared = expressions.write(_rounded(genome))
    for field, text in enumerate(fields):
        shared[f"field{field}"] = text
        for k, (low, high) in enumerate(pairwise(knots[field] / 255)):
            shared[f"step{field}_{k}"] = f"linstep(field{field}, {low:.4f}, {high:.4f})"
    channels = [_curve(0, colours) for colours in palette.base.T]
    tints = zip(palette.spreads, palette.curves, palette.directions, strict=True)
    for field, (spread, curve, direction) in enumerate(tints, 1):
        if spread.max() > 1 / 255:
            shared[f"tint{field}"] = f"mul({_curve(0, spread)}, {_curve(field, curve)})"
            shares = zip(channels, direction, strict=True)
            channels = [f"layer({text}, tint{field}, {share:g})" for text, share in shares]
    if any(detail):
        shared["detail"] = "1"
        for octave, amount in enumerate(detail):
            cells = _DETAIL_CELLS << octave
            band = f"noise(0, 0, {cells}, {cells}, {900 + octave})"
            shared["detail"] = f"layer({shared['detail']}, {band}, {amount:g})"
        channels = [f"mul({text}, detail)" for text in channels]
    return parse(channels[:1] if len(set(channels)) == 1 else channels, shared).genome


def textures_of(
    genomes: Iterable[bytes],
    target: Pixels,
    detail: Sequence[float],
    backend: Backend,
    workers: Workers,
) -> list[Texture]:
    """Each one's notes hold its recipe, from which a search can go on."""
    recipes, easel = recipe.unpack(genomes), Easel(target, backend, workers)
    knots = [row for _, some in easel.draw(express(recipes)) for row in some]
    return [
        Texture(
            _coloured(fields, own_knots, easel.painter.palette, detail),
            notes={"seamless": True, "recipe": recipe.to_text(genes)},
        )
        for genes, fields, own_knots in zip(
            recipes, express(recipes, _SOFTNESS).genomes(), knots, strict=True
        )
    ]
