"""The parts of a texture that may stand in relief: its layers, its grain, and whatever is left."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

from ..compiler.ops import TABLE
from ..compiler.table import Relief
from ..trees.graph import Graph

_Sides: TypeAlias = frozenset[tuple[str, int]]  # weights of blends, each with 0 or 1

_MAX_FEATURES = 128  # each takes two small drawings to measure
_MAX_BLENDS = 32  # within one another
_COLOURING = {"coat": 1, "relief": 0, "noise": 0}  # how many arguments do more than shape
_DOME = 2  # the rise to the middle of a stone, where its bevel rises by 1
_UNEVENNESS, _SHUFFLE = 0.3, 0.618034  # of the cells' own heights


class Feature(NamedTuple):
    shape: str
    absent: (
        dict[str, str] | None
    )  # what takes it out of the picture, unless it is brightness itself
    is_raised: bool = False  # whatever its colour
    is_solid: bool = False  # it is made of things, such as stones or bricks, and not of marks


def _relief(graph: Graph, pattern: str) -> Relief | None:
    """A crossover mixes patterns, and then the first speaks for all."""
    while pattern in graph.calls and graph.calls[pattern].op == "mix":
        pattern = graph.calls[pattern].arguments[0]
    return TABLE.ops[graph.calls[pattern].op].relief if pattern in graph.calls else None


def _layers(
    graph: Graph, flat: str, heights: list[str], mean: Callable[[str], float]
) -> Iterator[Feature]:
    """One for each pattern. It rises as the light's height does, or else as its mask does."""
    coats: dict[str, dict[str, tuple[str, ...]]] = {}
    for name, (op, arguments) in graph.beneath([flat]).items():
        if op == "coat":
            coats.setdefault(arguments[1], {})[name] = arguments
    bevels = {
        at.arguments[0]: name for name, at in graph.beneath(heights).items() if at.op == "relief"
    }
    for pattern, uses in coats.items():
        _, _, mask, cover, *_ = next(iter(uses.values()))
        relief, is_solid = _relief(graph, pattern), mean(cover) > 0.05
        if pattern not in graph.beneath([mask]):
            mask = graph.call("relief", pattern, 0, 1)
        rise, dome = bevels.get(pattern, mask), _DOME * (is_solid and relief != "flat-topped")
        shape = graph.call("coat", 0, pattern, rise, 0, 1, dome, _UNEVENNESS, _SHUFFLE)
        absent = {name: arguments[0] for name, arguments in uses.items()}
        yield Feature(shape, absent, is_solid or relief is not None, is_solid)


def _exposures(graph: Graph, flat: str) -> dict[str, _Sides]:
    """The calls that colour the surface, less those that only shape a pattern or weigh a blend.

    A crossover shows each parent in patches, so each call comes with the sides that it lies on.
    """
    calls = graph.beneath([flat])
    painted: set[str] = set()  # a mix by one of these is a step of a colour ramp, not a blend
    for name, (op, arguments) in calls.items():
        if op == "coat" or not painted.isdisjoint(arguments):
            painted.add(name)
    found: dict[str, _Sides] = {flat: frozenset()}
    for name, (op, arguments) in reversed(calls.items()):
        if name not in found:
            continue
        is_blend = op == "mix" and arguments[2] not in painted and len(found[name]) < _MAX_BLENDS
        for side, argument in enumerate(arguments[: 2 if is_blend else _COLOURING.get(op)]):
            sides = found[name] | {(arguments[2], side)} if is_blend else found[name]
            found[argument] = found.get(argument, sides) & sides
    return {name: found[name] for name in calls if name in found}


def _where_shown(graph: Graph, feature: Feature, exposures: dict[str, _Sides]) -> Feature:
    shape, uses = feature.shape, [exposures.get(name, frozenset()) for name in feature.absent or ()]
    for weight, side in sorted(frozenset.intersection(*uses)):
        shape = graph.call("mix", *((0, shape) if side else (shape, 0)), weight)
    return feature._replace(shape=shape)


def features(graph: Graph, lit: str, flat: str, mean: Callable[[str], float]) -> list[Feature]:
    """Of a brightness with and without its light. The last is what the others leave of it."""
    calls = graph.beneath([lit]).values()
    heights = list(dict.fromkeys(call.arguments[1] for call in calls if call.op == "light"))
    patterns = {call.arguments[1] for call in calls if call.op == "coat"}
    exposures = _exposures(graph, flat) if patterns else {}
    grain = [Feature(name, {name: "0"}) for name in exposures if graph.calls[name].op == "noise"]
    if patterns and len(patterns) + len(grain) <= _MAX_FEATURES:
        parts = [*_layers(graph, flat, heights, mean), *grain]
        found = [_where_shown(graph, part, exposures) for part in parts]
    else:
        found = [Feature(height, {}) for height in heights[:_MAX_FEATURES]]
    absent = {
        name: instead for feature in found for name, instead in (feature.absent or {}).items()
    }
    (rest,) = graph.substituted([flat], absent)
    return [*found, Feature(rest, None, is_raised=True)]
