"""A recipe's fields and the palette, as one ordinary texture."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .. import expressions
from ..native.paint import Palette
from ..texture import Texture, parse


def _curve(field: int, values: Iterable[float]) -> str:
    first, *rest = values
    text = f"{first:g}"
    for k, value in enumerate(rest):
        text = f"mix({text}, {value:g}, step{field}_{k})"
    return text


def coloured(genome: bytes, knots: NDArray[np.float32], palette: Palette) -> Texture:
    """What `Painter` does to pixels, as ops."""
    fields, shared = expressions.write(genome)
    for field, text in enumerate(fields):
        shared[f"field{field}"] = text
        for k, (low, high) in enumerate(pairwise(knots[field] / 255)):
            shared[f"step{field}_{k}"] = f"linstep(field{field}, {low:.4f}, {high:.4f})"
    channels = [_curve(0, colours) for colours in palette.base.T]
    tints = zip(palette.spreads, palette.curves, palette.directions, strict=True)
    for field, (spread, curve, direction) in enumerate(tints, 1):
        if spread.max() > 1 / 255:
            shared[f"tint{field}"] = f"mul({_curve(0, spread)}, {_curve(field, curve)})"
            channels = [
                f"layer({c}, tint{field}, {d:g})" for c, d in zip(channels, direction, strict=True)
            ]
    return parse(channels[:1] if len(set(channels)) == 1 else channels, shared)
