"""A texture's own colour and its height, each as a texture. docs/maps.md gives the method."""

from dataclasses import replace
from math import hypot
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..drawing.bands import values
from ..trees.graph import Graph
from ..trees.texture import LUMA, Texture
from .features import Feature, features

Floats: TypeAlias = NDArray[np.float64]

# Lengths are in widths of the texture.
_POINTS, _STEP = 96, 1 / 512  # a side, and the run over which a slope is taken
_STEEPNESS = 0.7  # the typical slope is this times the root of the picture's relative contrast
_SOLIDITY = 2.2  # how much higher things stand than marks of the same contrast
_GRAIN_SIZE = 1 / 160  # broader marks are mostly stains, so they are flattened
_LEAST_SHARE = 0.03  # of the contrast, for a feature to be worth drawing
_MARGIN = 0.04  # of the range of heights, for extremes that no point fell on


class _Sampled(NamedTuple):
    value: Floats
    across: Floats  # slopes
    down: Floats


class _Measured(NamedTuple):
    feature: Feature
    contrast: float  # that it gives the picture
    spread: float  # its shape's deviation, which is negative if the shape is upside down
    size: float  # the run over which it rises by that much


def _without_light(graph: Graph, roots: list[str]) -> list[str]:
    lit = {name: call.arguments[0] for name, call in graph.calls.items() if call.op == "light"}
    return graph.substituted(roots, lit)


def _luma(graph: Graph) -> str:
    total, channels = "0", graph.outputs
    for channel, weight in zip(channels, LUMA if len(channels) == 3 else (1,), strict=True):
        total = graph.call("layer", total, graph.call("linstep", channel, 0, 1), weight)
    return total


def _response(effect: Floats, cause: Floats) -> float:
    """How far the effect moves, and which way, with one deviation of the cause."""
    return float(np.mean((effect - effect.mean()) * (cause - cause.mean())) / (cause.std() + 1e-9))


class _Survey:
    """Measures parts of a texture at points that fall in step with no grid."""

    def __init__(self, graph: Graph, backend: str, time: float) -> None:
        self._graph, self._backend, self._time = graph, backend, time
        lit = _luma(graph)
        (self._flat,) = _without_light(graph, [lit])
        self.seen, self._colour = self.value(lit), self.value(self._flat)
        found = features(graph, lit, self._flat, lambda name: float(self.value(name).mean()))
        self.parts = [part for part in map(self._measured, found) if part]

    def _drawn(self, root: str, steps: list[float]) -> Floats:
        xs, ys = (
            np.add.outer(steps, np.arange(_POINTS) * turn % 1 * 2 - 1).ravel().astype(np.float32)
            for turn in (0.618034, 0.414214)
        )
        drawn = values(Texture(self._graph.genome([root])), xs, ys, self._backend, self._time)
        return np.asarray(drawn[0], np.float64)  # so that squares cannot overflow

    def value(self, root: str) -> Floats:
        return self._drawn(root, [0])

    def _with_slopes(self, root: str) -> _Sampled:
        quarters = self._drawn(root, [0, 2 * _STEP]).reshape(2, _POINTS, 2, _POINTS).swapaxes(1, 2)
        (here, right), (below, _) = quarters
        return _Sampled(here, (right - here) / _STEP, (below - here) / _STEP)

    def _measured(self, feature: Feature) -> _Measured | None:
        value, across, down = self._with_slopes(feature.shape)
        if (spread := float(value.std())) < 1e-4:
            return None
        if feature.absent is None:
            painted = spread
        else:
            (without,) = self._graph.substituted([self._flat], feature.absent)
            painted = float((self._colour - self.value(without)).std())
        from_left, from_above = (_response(self.seen - self._colour, at) for at in (across, down))
        # Where the form does not say which way is up, high is bright and light comes from above.
        is_raised = feature.is_raised or _response(self._colour, value) + from_above >= 0
        size = spread / max(float(np.sqrt(np.mean(across**2 + down**2))), spread)
        if not feature.is_solid:
            size = min(size, (size * _GRAIN_SIZE) ** 0.5)
        contrast = hypot(painted, from_left, from_above)
        return _Measured(feature, contrast, spread if is_raised else -spread, size)


def _amounts(survey: _Survey) -> dict[str, float]:
    """Of each shape. Contrast is read as slope, and no feature counts as larger than the main."""
    contrast = hypot(*(part.contrast for part in survey.parts))
    parts = [part for part in survey.parts if part.contrast > _LEAST_SHARE * contrast]
    if not parts:
        return {}
    slope = _STEEPNESS * float(survey.seen.std() / (survey.seen.mean() + 0.1)) ** 0.5
    slopes = [slope * at.contrast / contrast * _SOLIDITY**at.feature.is_solid for at in parts]
    largest = parts[np.argmax(slopes)].size
    return {
        part.feature.shape: own * min(part.size, largest) / part.spread
        for part, own in zip(parts, slopes, strict=True)
    }


def _height_at(graph: Graph, backend: str, time: float) -> tuple[str, float]:
    """Its root, scaled to 0..1, and its depth."""
    survey, total = _Survey(graph, backend, time), "0"
    for shape, amount in _amounts(survey).items():
        total = graph.call("layer", total, shape, f"{amount:.4g}")
    heights = survey.value(total)
    margin = _MARGIN * np.ptp(heights) + 1e-6
    low, high = (float(f"{end:.6g}") for end in (heights.min() - margin, heights.max() + margin))
    return graph.call("linstep", total, low, high), high - low


def unlit(texture: Texture) -> Texture:
    """The base colour: the texture without the shading of its `light` ops."""
    graph = Graph(texture.genome)
    return replace(texture, genome=graph.genome(_without_light(graph, graph.outputs)))


def height(texture: Texture, backend: str = "auto") -> Texture:
    """A grey texture from 0, the lowest, to 1. Its note `depth` is that range, in widths."""
    graph = Graph(texture.baked)
    is_morph = any("t" in call.arguments for call in graph.calls.values())
    root, depth = _height_at(graph, backend, 0)
    if is_morph:
        root = graph.call("mix", root, _height_at(graph, backend, 1)[0], "t")
    notes = {"depth": depth, "seamless": texture.is_seamless}
    return Texture(graph.genome([root]), None, texture.aspect, notes)
