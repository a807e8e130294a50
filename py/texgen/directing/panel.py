"""A texture's knobs: its seed, its colours and its most influential numbers."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ..errors import TexgenError
from ..texture import LUMA, Texture
from . import probing, wiring
from .candidates import Candidate, candidates, named
from .survey import SEED
from .terms import Graph

Setting: TypeAlias = float | str

SWATCHES = ("dark", "mid", "light")

_MEASURED_NOTES = ("fitness", "behaviours")  # they do not hold for an adjusted texture


def levels_of(colour: object) -> tuple[float, ...]:
    """Red, green and blue from 0 to 1, or nothing if that is not `#rrggbb` or `#rgb`."""
    found = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", str(colour).strip().lower())
    digits = found[1] if found else ""
    whole = bytes.fromhex(digits if len(digits) == 6 else "".join(2 * each for each in digits))
    return tuple(level / 255 for level in whole)


@dataclass(frozen=True)
class Knob:
    name: str
    label: str
    kind: Literal["whole", "number", "colour"]
    value: Setting  # a colour is "#rrggbb"
    low: float | None  # a colour has no range
    high: float | None
    uniform: str  # in exported GLSL, where it takes `offset(value)`

    def offset(self, value: Setting) -> tuple[float, ...]:
        """How far a setting is from the present one: one number, or three for a colour."""
        if self.low is None or self.high is None:
            if not (levels := levels_of(value)):
                raise TexgenError(f"{self.name} takes a colour as #rrggbb, not {str(value)[:40]!r}")
            return tuple(a - b for a, b in zip(levels, levels_of(self.value), strict=True))
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not self.low <= number <= self.high or (self.kind == "whole" and number % 1):
            wanted = "a whole number" if self.kind == "whole" else "a number"
            raise TexgenError(
                f"{self.name} takes {wanted} from {self.low:g} to {self.high:g}, "
                f"not {str(value)[:40]!r}"
            )
        return (number - float(self.value),)


class Panel(NamedTuple):
    """A formula with every knob at rest, and how far each is turned."""

    genome: bytes
    numbers: dict[str, Candidate]  # their sites are terms of `genome`, read into a new graph
    swatches: tuple[float, ...]  # red, green and blue of each in turn, from 0 to 1
    offsets: tuple[float, ...]  # of the numbers, and then of the swatches

    def knobs(self) -> tuple[Knob, ...]:
        """The seed, the colours, and the other numbers from the most influential down."""
        numbers = list(map(_number_knob, self.numbers, self.numbers.values(), self.offsets))
        levels = np.rint(255 * np.add(self.swatches, self.offsets[len(numbers) :])).clip(0, 255)
        colours = map(_colour_knob, SWATCHES, levels.astype(np.uint8).reshape(3, 3).tolist())
        seeds = int(SEED in self.numbers)
        return (*numbers[:seeds], *colours, *numbers[seeds:])

    def places(self, name: str) -> range:
        """Where a knob's offsets are."""
        if name in SWATCHES:
            start = len(self.numbers) + 3 * SWATCHES.index(name)
            return range(start, start + 3)
        start = list(self.numbers).index(name)
        return range(start, start + 1)

    def turned(self) -> bytes:
        """The formula with the knobs where they stand."""
        graph = Graph()
        roots, count = graph.read(self.genome), len(self.numbers)
        terms = list(map(graph.constant, self.offsets))
        pairs = zip(self.numbers.values(), terms, strict=False)
        roots = wiring.moved(graph, roots, (pair for pair in pairs if graph[pair[1]].value))
        if any(self.offsets[count:]):
            roots = wiring.shifted(graph, roots, self.tones(), terms[count:])
        return _canonical(graph, roots)

    def tones(self) -> list[float]:
        return [round(float(np.dot(rgb, LUMA)), 4) for rgb in np.reshape(self.swatches, (3, 3))]


def _colour_knob(name: str, levels: list[int]) -> Knob:
    value = f"#{bytes(levels).hex()}"
    return Knob(name, f"{name} colour", "colour", value, None, None, f"texgen_{name}")


def _number_knob(name: str, number: Candidate, offset: float) -> Knob:
    label = re.sub(r"(?<=[a-z])(?=[0-9])|_", " ", name)
    # Rounded, because an offset is stored as a float32 and comes back a little different.
    digits = 5 - math.ceil(math.log10(number.high - number.low) - 1)
    exact = number.value + offset, number.low, number.high
    value, low, high = (round(each, digits) + 0.0 for each in exact)
    if number.is_whole:
        value, low, high = round(value), round(low), round(high)
    kind: Literal["whole", "number"] = "whole" if number.is_whole else "number"
    return Knob(name, label, kind, value, low, high, f"texgen_{name}")


@lru_cache(maxsize=16)
def _at_rest(genome: bytes, aspect: tuple[int, int]) -> Panel:
    graph, probe = Graph(), probing.Probe(aspect)
    roots = graph.read(genome)
    seeds, others = candidates(graph, roots)
    numbers = named([*seeds, *probing.most_influential(graph, roots, others, probe)])
    swatches = tuple((probe.swatches(genome) / 255).ravel().tolist())
    return Panel(genome, numbers, swatches, (0.0,) * (len(numbers) + len(swatches)))


def _canonical(graph: Graph, roots: Sequence[int]) -> bytes:
    return graph.genome(roots[:1] if len(set(roots)) == 1 else roots)


def panel_of(texture: Texture) -> Panel:
    graph = Graph()
    roots = graph.read(texture.baked)
    unshifted, shifts = wiring.unshifted(graph, roots)
    plain, moves = wiring.unmoved(graph, unshifted)
    genome = _canonical(graph, roots)
    if plain != roots:
        panel, own = _at_rest(_canonical(graph, plain), texture.aspect), Graph()
        own.read(panel.genome)
        theirs = graph.adopt(own)
        firsts = (number.sites[0] for number in panel.numbers.values())
        offsets = (moves.get((theirs[term], argument), 0.0) for term, argument, _ in firsts)
        panel = panel._replace(offsets=(*offsets, *shifts))
        if panel.turned() == genome:  # or it only looked like the work of `adjust`
            return panel
    return _at_rest(genome, texture.aspect)


def knobs(texture: Texture) -> tuple[Knob, ...]:
    """A texture's seed, if it has one, its three colours, and up to eight other numbers."""
    return panel_of(texture).knobs()


def adjust(texture: Texture, settings: Mapping[str, Setting]) -> Texture:
    """A copy with some knobs set, by name. It has the same knobs, and tiles if the texture does."""
    if not settings:
        return texture
    panel = panel_of(texture)
    by_name = {knob.name: knob for knob in panel.knobs()}
    offsets = list(panel.offsets)
    for given, value in settings.items():
        name = re.sub(r"[\s_-]+", "_", given.strip().lower())
        if name not in by_name:
            raise TexgenError(f"unknown knob {given[:40]!r}; this texture has {', '.join(by_name)}")
        for place, offset in zip(panel.places(name), by_name[name].offset(value), strict=True):
            offsets[place] += offset
    notes = {key: note for key, note in texture.notes.items() if key not in _MEASURED_NOTES}
    return Texture(panel._replace(offsets=tuple(offsets)).turned(), None, texture.aspect, notes)
