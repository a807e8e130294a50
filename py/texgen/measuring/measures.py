"""The fitness measures and behaviours by name, and `score`. docs/measures.md defines them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..drawing.backends import workers_for
from ..drawing.rendering import Pixels, render
from ..errors import TexgenError, unknown
from ..imaging import images
from ..imaging.images import ImageSource
from ..materials.recipe import MAX_LAYERS
from ..materials.styles import STYLES
from ..native.measure import Kernel, Scorer
from ..native.planes import Pictures
from ..native.workers import Workers
from ..trees import treefile
from ..trees.texture import Texture

Values: TypeAlias = NDArray[np.float64]
Fitness: TypeAlias = str | dict[str, float]  # a measure, or weights for a sum of measures


@dataclass(frozen=True)
class Measure:
    """Lower is better. Without a `function`, it is the C kernel of its name."""

    worst: float  # the offset of the QD score
    sees_colour: bool = True
    largest: int | None = None  # `score` reduces a longer side to this
    by_position: bool = False  # it compares colours pixel by pixel
    published_worst: Callable[[int], float] | None = None  # given the count of pixels
    function: Callable[[Pixels, Pixels], Values] | None = None


@dataclass(frozen=True)
class Behaviour:
    """Without a `function`, it is the C kernel of its name, or a property of the genome."""

    low: float
    high: float
    edges: tuple[float, ...] | None = None  # the default intervals, if not seven equal ones
    function: Callable[[Pixels], Values] | None = None


MEASURES = {
    "direct": Measure(255, by_position=True, published_worst=lambda pixels: 255 * pixels),
    "wavelet": Measure(4, sees_colour=False, published_worst=lambda pixels: pixels * 3200 / 16384),
    "ssim": Measure(2**0.5, sees_colour=False),
    "ssim-gaussian": Measure(2**0.5, sees_colour=False),
    "texture": Measure(16, largest=128),
    "chistq": Measure(2, published_worst=lambda _: 4),
}

_LEVELS = Behaviour(0, 255, (0, 36, 72, 108, 144, 180, 216, 255))  # Table 4.4
BEHAVIOURS = {
    "red": _LEVELS,
    "green": _LEVELS,
    "blue": _LEVELS,
    "luminosity": _LEVELS,
    "entropy": Behaviour(0, 8, (0, 1.14, 2.28, 3.42, 4.56, 5.7, 6.84, 8)),  # Table 4.13
    "colourfulness": Behaviour(0, 300, (0, 15, 33, 59, 82, 109, 160, 300)),
    "edges": Behaviour(0, 1, (0, 0.02, 0.05, 0.1, 0.2, 0.35, 0.6, 1)),
    "scale": Behaviour(0, 1, (0, 0.015, 0.03, 0.06, 0.12, 0.25, 0.4, 1)),
    "direction": Behaviour(0, 180, (0, 25, 50, 75, 105, 130, 155, 180)),
    "symmetry": Behaviour(0, 1, (0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1)),
    "size": Behaviour(0, 1000, (0, 8, 16, 32, 64, 128, 256, 1000)),
    "depth": Behaviour(1, 18, (1, 4, 6, 8, 10, 12, 15, 18)),
    "style": Behaviour(0, len(STYLES), tuple(range(len(STYLES) + 1))),
    "layers": Behaviour(1, MAX_LAYERS + 1, tuple(range(1, MAX_LAYERS + 2))),
    "cells": Behaviour(1, 64, (1, 3, 6, 10, 16, 24, 40, 64)),
}
COLOUR_BEHAVIOURS = ("red", "green", "blue", "colourfulness")
TREE_BEHAVIOURS = ("size", "depth")
RECIPE_BEHAVIOURS = ("style", "layers", "cells")
GENOME_BEHAVIOURS = TREE_BEHAVIOURS + RECIPE_BEHAVIOURS

_WITH_LAYOUT = 2  # the variant of the texture kernel


def weights_of(fitness: Fitness) -> Mapping[str, float]:
    weights = {fitness: 1.0} if isinstance(fitness, str) else fitness
    for name in weights:
        if name not in MEASURES:
            raise unknown("fitness", name, MEASURES)
    if not weights or not all(0 < weight < 1e12 for weight in weights.values()):
        raise TexgenError("a sum of measures needs at least one, each with a positive weight")
    return weights


def parse_fitness(text: str) -> Fitness:
    """From `wavelet`, or from a sum such as `wavelet=1,direct=0.01`."""
    if "=" not in text and "," not in text:
        return text.strip().lower()
    terms = [term.partition("=") for term in text.lower().split(",")]
    if len({name.strip() for name, _, _ in terms}) < len(terms):
        raise TexgenError(f"{text!r} names a measure twice; give each one weight")
    try:
        return {name.strip(): float(weight or 1) for name, _, weight in terms}
    except ValueError:
        raise TexgenError(
            f"write a sum of measures as wavelet=1,direct=0.01, not {text!r}"
        ) from None


def describe(fitness: Fitness) -> str:
    if isinstance(fitness, str):
        return fitness
    return ",".join(f"{name}={weight:g}" for name, weight in fitness.items())


def sees_colour(fitness: Fitness) -> bool:
    return any(MEASURES[name].sees_colour for name in weights_of(fitness))


def worst_of(fitness: Fitness, published: bool, pixels: int) -> float:
    def worst(measure: Measure) -> float:
        special = measure.published_worst
        return max(special(pixels), 1) if published and special else measure.worst

    return sum(weight * worst(MEASURES[name]) for name, weight in weights_of(fitness).items())


class Objective:
    """A fitness and some behaviours of pictures, ready for one target."""

    def __init__(
        self,
        fitness: Fitness,
        behaviours: list[str],
        target: Pixels,
        published: bool,
        workers: Workers,
        *,
        with_layout: bool = False,
    ) -> None:
        self._target = target
        self._weights = weights_of(fitness)
        self._behaviours = behaviours
        forms = {
            name: _WITH_LAYOUT if with_layout and name == "texture" else published
            for name in self._weights
        }
        kernels = [Kernel(n, form) for n, form in forms.items() if not MEASURES[n].function]
        kernels += [Kernel(name) for name in behaviours if not BEHAVIOURS[name].function]
        self._scorer = Scorer(kernels, target, workers)
        self._needs_pixels = len(kernels) < len(self._weights) + len(behaviours)

    def __call__(self, pictures: Pictures) -> tuple[Values, dict[str, Values]]:
        """Each picture's fitness, and its behaviours by name."""
        columns = iter(self._scorer(pictures).T)
        pixels = self._target[np.newaxis]
        if self._needs_pixels:
            pixels = pictures.pixels()
            pixels = np.broadcast_to(pixels, (*pixels.shape[:3], 3))
        fitness = np.zeros(len(pictures.planes))
        for name, weight in self._weights.items():
            measure = MEASURES[name].function
            fitness += weight * (measure(pixels, self._target) if measure else next(columns))
        described = {}
        for name in self._behaviours:
            behaviour = BEHAVIOURS[name].function
            described[name] = behaviour(pixels) if behaviour else next(columns)
        return fitness, described

    def over(self, chunks: Iterable[Pictures]) -> tuple[Values, dict[str, Values]]:
        """The same for several batches. Where any value is not finite, the fitness is +inf."""
        parts = list(map(self, chunks))
        values = np.concatenate([part for part, _ in parts])
        described = {n: np.concatenate([part[n] for _, part in parts]) for n in self._behaviours}
        values[~np.isfinite(sum(described.values(), values))] = np.inf
        return values, described


def is_thesis(preset: str | None) -> bool:
    if preset not in (None, "thesis"):
        raise unknown("preset", str(preset), ["thesis"])
    return preset is not None


def _candidate(image: ImageSource | Texture, width: int, height: int, published: bool) -> Pixels:
    if not isinstance(image, Texture | np.ndarray) and Path(image).suffix.lower() == ".json":
        image = treefile.load(image)
    if isinstance(image, Texture):
        return render(image, (width, height))
    pixels = images.read(image, drop_alpha=published)
    rows, columns = pixels.shape[:2]
    if (columns, rows) == (width, height):
        return pixels
    # Either picture's short side may have been rounded by half a pixel.
    if abs(columns * height - rows * width) > (max(width, height) + max(columns, rows)) / 2:
        raise TexgenError(
            f"the image ({columns}x{rows}) and the target ({width}x{height}) differ in shape; "
            "crop one to match"
        )
    return images.resized(pixels, width, height)


def score(
    target: ImageSource,
    image: ImageSource | Texture,
    fitness: Fitness = "wavelet",
    preset: str | None = None,
) -> float:
    """How far an image or a texture is from the target, at the target's size. Lower is better.

    A behaviour's name in place of a measure gives that behaviour of the image.
    """
    published = is_thesis(preset)
    named = parse_fitness(fitness) if isinstance(fitness, str) else fitness
    visible = [name for name in BEHAVIOURS if name not in GENOME_BEHAVIOURS]
    if isinstance(named, str) and named not in (choices := [*MEASURES, *visible]):
        raise unknown("fitness", named, choices)
    behaviours = [name for name in visible if name == named]
    weights_of(named := "direct" if behaviours else named)
    longest = min(
        filter(None, (MEASURES[name].largest for name in weights_of(named))), default=None
    )
    wanted = images.read(target, longest, drop_alpha=published)
    pixels = _candidate(image, wanted.shape[1], wanted.shape[0], published)
    objective = Objective(named, behaviours, wanted, published, workers_for(1))
    values, described = objective(Pictures.of(pixels[np.newaxis]))
    return float((described[behaviours[0]] if behaviours else values)[0])
