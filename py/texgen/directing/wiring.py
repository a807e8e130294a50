"""Connects knobs to a formula, and takes them out again.

A turned knob stays visible: each argument that it moves becomes `layer(argument, offset, weight)`,
and colours become a shift that is added to each channel. So an adjusted texture still holds the
one that it came from, and offers the same knobs. A shader has uniforms in place of the offsets.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, islice

import numpy as np

from ..texture import LUMA
from .candidates import Candidate
from .terms import Graph


def marks(graph: Graph, wanted: int) -> list[float]:
    """Offsets too small to show, by which a knob is found again among a formula's constants."""
    taken = {term.value for term in graph.terms}
    tiny = (float(np.float32(number * 2.0**-100)) for number in count(1))
    return list(islice((mark for mark in tiny if mark not in taken), wanted))


def moved(
    graph: Graph, roots: Sequence[int], offsets: Iterable[tuple[Candidate, int]]
) -> list[int]:
    """The formula with each knob's arguments moved by a term."""
    changes = defaultdict(list)
    for knob, offset in offsets:
        for term, argument, weight in knob.sites:
            changes[term].append((argument, offset, graph.constant(weight)))

    def rebuild(number: int, arguments: list[int]) -> int:
        for argument, *change in changes.get(number, ()):
            arguments[argument] = graph.call("layer", arguments[argument], *change)
        return graph.call(graph[number].op, *arguments)

    return graph.rebuilt(roots, rebuild)


def _is_move(graph: Graph, number: int) -> bool:
    op, arguments, _ = graph[number]
    return op == "layer" and all(graph[each].op == "constant" for each in arguments[1:])


def unmoved(graph: Graph, roots: Sequence[int]) -> tuple[list[int], dict[tuple[int, int], float]]:
    """Undoes `moved`. Also returns the offsets, by term and argument."""
    offsets = {}

    def rebuild(number: int, arguments: list[int]) -> int:
        if _is_move(graph, number):
            return arguments[0]
        plain = graph.call(graph[number].op, *arguments)
        for argument, each in enumerate(graph[number].arguments):
            if _is_move(graph, each):
                offsets[plain, argument] = graph[graph[each].arguments[1]].value
        return plain

    return graph.rebuilt(roots, rebuild), offsets


def shifted(
    graph: Graph, roots: Sequence[int], tones: Sequence[float], shifts: Sequence[int]
) -> list[int]:
    """Three channels, shifted by the colours of three swatches, each most at its own tone."""
    zero, one = graph.constant(0), graph.constant(1)
    shown = [graph.call("linstep", root, zero, one) for root in roots]
    tone = shown[0]
    if len(set(shown)) > 1:
        tone = zero
        for channel, weight in zip(shown, LUMA, strict=True):
            tone = graph.call("layer", tone, channel, graph.constant(weight))
    dark, mid, light = map(graph.constant, tones)
    lower, upper = graph.call("linstep", tone, dark, mid), graph.call("linstep", tone, mid, light)
    results = []
    for channel in range(3):
        first, second, third = shifts[channel::3]
        shift = graph.call("mix", graph.call("mix", first, second, lower), third, upper)
        results.append(graph.call("add", shown[channel % len(shown)], shift))
    return results


def unshifted(graph: Graph, roots: Sequence[int]) -> tuple[list[int], list[float]]:
    """Undoes `shifted`, if that could have made the roots. Also returns the nine shifts."""
    plain, shifts = [], []
    for root in roots:
        parts = [graph[each] for each in graph[root].arguments]
        if [graph[root].op, *(part.op for part in parts)] != ["add", "linstep", "mix"]:
            return list(roots), [0.0] * 9
        inner, third, _ = parts[1].arguments
        if graph[inner].op != "mix":
            return list(roots), [0.0] * 9
        plain.append(parts[0].arguments[0])
        shifts.append([graph[each].value for each in (*graph[inner].arguments[:2], third)])
    return plain, [
        shifts[channel % len(shifts)][swatch] for swatch in range(3) for channel in range(3)
    ]
