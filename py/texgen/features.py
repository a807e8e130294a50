"""The parts of a texture that may stand in relief: its layers, its grain, and whatever is left."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from .graph import Graph

_MAX_FEATURES = 64  # each takes two small drawings to measure
_ALWAYS_RAISED = ("cells", "bricks", "weave")
_MASKING = {"coat": 1, "relief": 0}  # ops, and the argument from which they only shape a pattern
_DOME = 2  # the rise to the middle of a stone, where its bevel rises by 1
_UNEVENNESS, _SHUFFLE = 0.3, 0.618034  # of the cells' own heights


class Feature(NamedTuple):
    shape: str
    absent: (
        dict[str, str] | None
    )  # what takes it out of the picture, unless it is brightness itself
    is_raised: bool = False  # whatever its colour
    is_solid: bool = False  # it is made of things, such as stones or bricks, and not of marks


def _generator(graph: Graph, pattern: str) -> str:
    """A crossover mixes patterns, and then the first speaks for all."""
    while pattern in graph.calls and graph.calls[pattern].op == "mix":
        pattern = graph.calls[pattern].arguments[0]
    return graph.calls[pattern].op if pattern in graph.calls else ""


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
        generator, is_solid = _generator(graph, pattern), mean(cover) > 0.05
        if pattern not in graph.beneath([mask]):
            mask = graph.call("relief", pattern, 0, 1)
        rise, dome = bevels.get(pattern, mask), _DOME * (is_solid and generator != "bricks")
        shape = graph.call("coat", 0, pattern, rise, 0, 1, dome, _UNEVENNESS, _SHUFFLE)
        absent = {name: arguments[0] for name, arguments in uses.items()}
        yield Feature(shape, absent, is_solid or generator in _ALWAYS_RAISED, is_solid)


def _grain(graph: Graph, flat: str) -> Iterator[Feature]:
    """The noises that colour the surface, and not those that only warp or fray its patterns."""
    needed = {flat}
    for name, (op, arguments) in reversed(graph.beneath([flat]).items()):
        if name in needed and op == "noise":
            yield Feature(name, {name: "0"})
        elif name in needed:
            needed.update(arguments[: _MASKING.get(op)])


def features(graph: Graph, lit: str, flat: str, mean: Callable[[str], float]) -> list[Feature]:
    """Of a brightness with and without its light. The last is what the others leave of it."""
    calls = graph.beneath([lit]).values()
    heights = list(dict.fromkeys(call.arguments[1] for call in calls if call.op == "light"))
    patterns = {call.arguments[1] for call in calls if call.op == "coat"}
    grain = list(_grain(graph, flat))
    if patterns and len(patterns) + len(grain) <= _MAX_FEATURES:
        found = [*_layers(graph, flat, heights, mean), *grain]
    else:
        found = [Feature(height, {}) for height in heights[:_MAX_FEATURES]]
    absent = {
        name: instead for feature in found for name, instead in (feature.absent or {}).items()
    }
    (rest,) = graph.substituted([flat], absent)
    return [*found, Feature(rest, None, is_raised=True)]
