"""What a photo says about where to start: its periods, joints and directions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..rendering import Pixels

_Floats = NDArray[np.float64]


class Hints(NamedTuple):
    across: _Floats  # how likely each count of cells is, from 1
    down: _Floats
    lefts: _Floats  # for each count, where its joints lie, as a share of a cell
    tops: _Floats
    spectrum: _Floats  # [vertical, horizontal] frequency: the chance of being drawn
    upright: float  # how far straight lines stand out from chance
    level: float


def _joints(changes: _Floats) -> tuple[_Floats, _Floats, float]:
    """From `[across the joints, along them]`: each count's chance and place, and how far the
    changes stand out in straight lines, where noise gives about 1."""
    profile = changes.mean(axis=1)
    counts, centres = np.arange(1, 65), (np.arange(len(profile)) + 0.5) / len(profile)
    waves = np.exp(2j * np.pi * np.outer(counts, centres)) @ (profile - profile.mean())
    strength = np.abs(waves).round(6) ** 3 / np.sqrt(counts) + 1e-12
    places = (-np.angle(waves) / (2 * np.pi)).round(4) % 1
    slants = (
        np.array([np.roll(line, k * way // 3) for k, line in enumerate(changes.T)])
        for way in (1, -1)
    )
    chance = np.mean([np.diff(slanted.mean(axis=0)[2:-2], 2).std() for slanted in slants])
    return (
        strength / strength.sum(),
        places,
        float(np.diff(profile[2:-2], 2).std() / (chance + 1e-9)),
    )


def find(target: Pixels) -> Hints:
    colours = np.pad(target.astype(float), ((1, 1), (1, 1), (0, 0)), "edge")
    across, lefts, upright = _joints(np.abs(colours[1:-1, 2:] - colours[1:-1, :-2]).mean(axis=2).T)
    down, tops, level = _joints(np.abs(colours[2:, 1:-1] - colours[:-2, 1:-1]).mean(axis=2))
    grey = target.mean(axis=2)
    window = np.outer(*map(np.hanning, grey.shape))
    power = np.abs(np.fft.fft2((grey - grey.mean()) * window)) ** 2
    fy, fx = (np.fft.fftfreq(side, 1 / side) for side in grey.shape)
    spectrum = (power * np.hypot(fy[:, np.newaxis], fx) ** 0.5).round(3) + 1e-9
    return Hints(across, down, lefts, tops, spectrum / spectrum.sum(), upright, level)
