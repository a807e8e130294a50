"""sRGB levels to and from linear light, and other colour spaces to sRGB."""

from collections.abc import Callable
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ImageFilter

Floats: TypeAlias = NDArray[np.float64]

LUMINANCE = np.array([0.2126, 0.7152, 0.0722])

# Codes and constants are those of ITU-T H.273. Chromaticities of red, green and blue:
_SRGB = ((0.64, 0.33), (0.3, 0.6), (0.15, 0.06))
_WIDE_PRIMARIES = {
    9: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)),  # Display P3
}
_WHITE = (0.3127, 0.329)
_TABLE_SIDE = 65


def to_linear(levels: Floats) -> Floats:
    return np.where(levels <= 0.04045, levels / 12.92, ((levels + 0.055) / 1.055) ** 2.4)


def from_linear(light: Floats) -> Floats:
    """Clipped to 0..1."""
    light = light.clip(0, 1)
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def _from_pq(levels: Floats) -> Floats:
    power = levels ** (1 / 78.84375)
    ratio = np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)
    return np.asarray(ratio ** (1 / 0.1593017578125) * 10_000 / 203)


def _from_hlg(levels: Floats) -> Floats:
    bright = (np.exp((levels - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return np.where(levels <= 0.5, levels**2 / 3, bright) / 0.265


# HDR's reference white (203 nits, or 75% of HLG) becomes white. Other curves are shown as sRGB's.
_TRANSFERS: dict[int, Callable[[Floats], Floats]] = {8: np.asarray, 16: _from_pq, 18: _from_hlg}


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Floats:
    colours = np.array([(x / y, 1, (1 - x - y) / y) for x, y in (*primaries, _WHITE)]).T
    return np.asarray(colours[:, :3] * np.linalg.solve(colours[:, :3], colours[:, 3]))


@cache
def conversion(primaries: int, transfer: int) -> ImageFilter.Color3DLUT | None:
    """From the space that a HEIF file's `nclx` box names, unless that is shown as sRGB is."""
    if primaries not in _WIDE_PRIMARIES and transfer not in _TRANSFERS:
        return None
    ramp = _TRANSFERS.get(transfer, to_linear)(np.linspace(0, 1, _TABLE_SIDE))
    blue, green, red = np.meshgrid(ramp, ramp, ramp, indexing="ij")
    matrix = np.linalg.solve(_to_xyz(_SRGB), _to_xyz(_WIDE_PRIMARIES.get(primaries, _SRGB)))
    table = from_linear(np.stack([red, green, blue], axis=-1) @ matrix.T)
    return ImageFilter.Color3DLUT(_TABLE_SIDE, table.astype(np.float32))
