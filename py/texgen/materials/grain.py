"""The grain that is finer than the search's pixels, fitted an octave at a time."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image

from .. import images, photos
from ..images import ImageSource
from ..rendering import Pixels, render
from ..settings import Settings
from ..texture import parse

FINER_OCTAVES = 3
_CELLS_A_PIXEL = 5 / 8  # of the noise that fills the finest octave of a picture
_MOST = 0.25


def _strength(pixels: Pixels, side: int) -> float:
    """Of the finest octave at that size, relative to the brightness. The median ignores edges."""
    grey = images.to_image(pixels).convert("L").convert("F")
    if grey.size != (side, side):
        grey = grey.resize((side, side), Image.Resampling.LANCZOS)
    values = np.pad(np.asarray(grey), 1, "edge")
    around = (values[:-2, 1:-1] + values[2:, 1:-1] + values[1:-1, :-2] + values[1:-1, 2:]) / 4
    return float(np.median(np.abs(values[1:-1, 1:-1] - around) / (np.abs(around) + 8)))


def noise_for(side: int, seed: int) -> str:
    cells = max(1, round(side * _CELLS_A_PIXEL))
    return f"noise(0, 0, {cells}, {cells}, {seed})"


@cache
def _unit_strength(backend: str) -> float:
    texture = parse(f"layer(0.5, {noise_for(64, 0)}, 0.05)")
    return _strength(render(texture, 256, 1, backend), 64) / 0.1


def finer_than_search(source: ImageSource, settings: Settings) -> tuple[float, ...]:
    """The photo's strengths at twice the search's size, four times and so on, while it has them."""
    pixels = photos.prepare(source, min(4096, settings.size << FINER_OCTAVES + 1), settings.crop)
    whole = min(pixels.shape[:2])
    top, left = ((length - whole) // 2 for length in pixels.shape[:2])
    square = pixels[top : top + whole, left : left + whole]
    sides = (settings.size << octave for octave in range(1, FINER_OCTAVES + 1))
    return tuple(round(min(_strength(square, side), 1), 4) for side in sides if side <= whole)


def amounts(wanted: Sequence[float], doubled: Pixels, backend: str) -> list[float]:
    """How much of each octave's noise a material lacks, given its picture at twice the size."""
    own = [_strength(doubled, len(doubled)), *[0.0] * len(wanted)]
    lacking = np.sqrt((np.square(wanted) - np.square(own[: len(wanted)])).clip(0))
    return list((lacking / _unit_strength(backend)).clip(0, _MOST).round(3).tolist())
