"""What a photo says about where to start: its periods, joints and directions."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.ImageFilter import GaussianBlur

from .. import images
from ..rendering import Pixels

MAX_COUNT = 64

_Floats = NDArray[np.float64]


class Joints(NamedTuple):
    """Of one direction. The arrays go by the count of cells, from 1."""

    chances: _Floats
    places: _Floats  # where the joints lie, as a share of a cell
    prominence: float  # how far straight lines stand out; noise gives about 1


class Hints(NamedTuple):
    joints: tuple[Joints, Joints]  # upright and level
    frequencies: _Floats  # [n, (across, down)]
    chances: _Floats  # of each frequency, accumulated


def _joints(changes: _Floats) -> Joints:
    """`changes` is `[across the joints, along them]`."""
    profile = changes.mean(axis=1)
    counts, centres = np.arange(1, MAX_COUNT + 1), (np.arange(len(profile)) + 0.5) / len(profile)
    waves = (np.exp(2j * np.pi * np.outer(counts, centres)) * (profile - profile.mean())).sum(1)
    strength = np.abs(waves).round(6) ** 3 / np.sqrt(counts) + 1e-12
    places = (-np.angle(waves) / (2 * np.pi)).round(4) % 1

    def roughness(slant: int) -> float:
        mean = np.mean([np.roll(line, k * slant // 3) for k, line in enumerate(changes.T)], axis=0)
        return float(np.sqrt(np.square(np.diff(mean[2:-2], 2)).sum()))

    prominence = 2 * roughness(0) / (roughness(1) + roughness(-1) + 1e-9)
    return Joints(strength / strength.sum(), places, prominence)


def find(target: Pixels) -> Hints:
    colours = np.pad(target.astype(float), ((1, 1), (1, 1), (0, 0)), "edge")
    upright = _joints(np.abs(colours[1:-1, 2:] - colours[1:-1, :-2]).mean(axis=2).T)
    level = _joints(np.abs(colours[2:, 1:-1] - colours[:-2, 1:-1]).mean(axis=2))
    grey = target.mean(axis=2)
    rows, columns = grey.shape
    power = np.abs(
        np.fft.fft2((grey - grey.mean()) * np.outer(np.hanning(rows), np.hanning(columns)))
    )
    fx, fy = np.meshgrid(np.fft.fftfreq(columns, 1 / columns), np.fft.fftfreq(rows, 1 / rows))
    chances = ((power**2 * np.sqrt(np.hypot(fx, fy))).round(3) + 1e-9).cumsum()
    return Hints((upright, level), np.dstack([fx, fy]).reshape(-1, 2), chances / chances[-1])


def shadowiness(target: Pixels) -> float:
    """From 0 to 1: how strongly the photo has the small shadows that lie between objects."""
    grey = images.to_image(target).convert("L")
    sharp, soft = (
        np.asarray(grey.filter(GaussianBlur(grey.width * r / 128)), float) for r in (1, 3)
    )
    return float(np.clip(((sharp - soft).std() / (soft.mean() + 1) - 0.07) / 0.04, 0, 1).round(2))
