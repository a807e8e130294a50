"""Gives a texture its target's colours, through a ramp fitted by least squares."""

import numpy as np
from numpy.typing import NDArray

from .rendering import Pixels
from .texture import LUMA, Ramp

KNOTS = 12

_Floats = NDArray[np.float64]


def _luma(pixels: Pixels) -> _Floats:
    red, green, blue = pixels.reshape(-1, 3).T
    return np.asarray(LUMA[0] * red + LUMA[1] * green + LUMA[2] * blue)


def _knot_values(counts: _Floats, sums: _Floats, knots: NDArray[np.intp]) -> _Floats:
    """The line through `knots` that best gives, at each level, the mean `sums / counts`."""
    hats = np.array([np.interp(np.arange(256), knots, unit) for unit in np.eye(len(knots))])
    # A slight pull between neighbours settles knots that no pixel is near.
    slopes = np.diff(np.eye(len(knots)), axis=0)
    normal = (hats * counts) @ hats.T + 1e-4 * counts.sum() * slopes.T @ slopes
    return np.linalg.solve(normal, hats @ sums).astype(np.float64).clip(0, 255)


class RampFitter:
    """Pairs a picture's pixels with the target's, by position or else by rank.

    By rank, the picture's darkest tenth gets the colours of the target's darkest tenth, and so on:
    it ends with the target's palette wherever its shapes lie. With `luma`, one curve serves a
    colour picture; without, each channel has its own.
    """

    def __init__(self, target: Pixels, *, by_position: bool, luma: bool) -> None:
        self._by_position, self._luma = by_position, luma
        self._colours = target.reshape(-1, 3).astype(np.float64)
        ranked = self._colours[_luma(target).argsort(kind="stable")]
        ranked = ranked if luma else np.sort(self._colours, axis=0)
        self._running = np.vstack([np.zeros(3), ranked.cumsum(axis=0)])

    def __call__(self, picture: Pixels) -> Ramp:
        merges = self._luma and picture.shape[2] == 3
        planes = picture.reshape(-1, picture.shape[2]).T
        if merges:
            planes = np.rint(_luma(picture)).astype(np.uint8)[np.newaxis]
        counts = np.array([np.bincount(plane, minlength=256) for plane in planes])
        reached = counts.sum(axis=0).cumsum()
        knots = np.unique(reached.searchsorted(np.linspace(1, reached[-1], KNOTS)))
        values = []
        for channel in range(3):
            plane, count = planes[channel % len(planes)], counts[channel % len(planes)]
            if self._by_position:
                sums = np.bincount(plane, self._colours[:, channel], 256)
            else:
                sums = np.diff(self._running[count.cumsum(), channel], prepend=0)
            values.append(_knot_values(count, sums.astype(np.float64), knots))
        colours = (np.transpose(values) / 255).round(4).tolist()
        return Ramp(tuple((knots / 255).round(5).tolist()), tuple(map(tuple, colours)), merges)
