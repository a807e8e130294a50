"""Finds the numbers of a formula that could be knobs, and names each for what it does.

Names come from the ops' parameters and from where a term's result goes, so they hold for any tree.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ..compiler.generators import MAX_CELLS
from ..compiler.ops import TABLE
from .terms import Graph

SEED = "seed"
_LAST_SEED = 999

_OFFSETS, _COUNTS = ("dx", "dy"), {"across": "columns", "down": "rows"}
_NOUNS = {"bricks": "brick", "cells": "cell", "waves": "wave", "scatter": "shape"}
# Numbers that the colour knobs cover, or that only shuffle or shift what is there.
_DULL = {"mix.a", "mix.b", "coat.shuffle", "coat.under", "layer.under", "layer.field"}
_DULL |= {"light.surface", "light.height", "light.nearer"}
_WORDS = {
    "relief.low": "gap",
    "relief.width": "bevel",
    "coat.level": "amount",
    "coat.slope": "shading",
    "coat.tone": "variation",
    "oval.centre_a": "x",
    "oval.centre_b": "y",
    "edge.at": "position",
    "stripes.at": "position",
    "mirror.at": "axis",
    "along.angle": "angle",
}
_FRACTIONS = {"relief.low", "relief.width", "coat.cover", "mix.amount"}
_ARITHMETIC = {"add": "offset", "sub": "offset", "mul": "scale", "div": "divisor", "pow": "power"}
_IN_A_WAVE = {"add": "phase", "sub": "phase", "mul": "frequency", "div": "period"}
_CHANNELS = ("red", "green", "blue")


class Site(NamedTuple):
    """An argument that a knob moves, by `weight` times its own change."""

    term: int
    argument: int
    weight: float


class Candidate(NamedTuple):
    name: str
    is_whole: bool
    value: float
    low: float
    high: float
    sites: tuple[Site, ...]
    appeal: float = 1.0  # scales its measured influence


class _Role(NamedTuple):
    """Arguments with equal roles are copies of one number, or move in proportion."""

    noun: str
    owner: Hashable  # the pattern or shape, of several that share the noun
    word: str
    span: str = "free"  # or "count" or "fraction"
    copy: Hashable = None  # tells apart numbers that only share a name
    appeal: float = 1.0


def _parameters(op: str) -> tuple[str, ...]:
    return TABLE.ops[op].expansion.parameters if op in TABLE.ops else ()


def _is_generator(op: str) -> bool:
    return SEED in _parameters(op)


class _Survey:
    def __init__(self, graph: Graph, roots: Sequence[int]) -> None:
        self.terms = graph.terms[: max(roots) + 1]
        self.fixed: list[float | None] = []  # the number that a term stands for, if any
        self.pattern: list[int | None] = []  # the generator that it shows
        self.is_lit: list[bool] = []
        self.consumer: dict[int, tuple[int, str]] = {}  # the first term to use it, and as what
        for number, (op, arguments, _) in enumerate(self.terms):
            self.fixed.append(self._fixed(number))
            self.pattern.append(self._pattern(number))
            self.is_lit.append(op == "light" or any(self.is_lit[each] for each in arguments))
            for each, parameter in zip(arguments, _parameters(op), strict=True):
                self.consumer.setdefault(each, (number, f"{op}.{parameter}"))
        self.channels: dict[int, set[int]] = defaultdict(set)
        for channel, root in enumerate(roots):
            self.channels[root].add(channel)
        self.is_coloured = len(set(roots)) > 1
        self.tints: set[int] = set()  # the terms of a material's unlit fields
        for number in reversed(range(len(self.terms))):
            for each in self.terms[number].arguments:
                self.channels[each] |= self.channels[number]
            if number in self.consumer and self.is_lit[-1]:
                user, use = self.consumer[number]
                if user in self.tints or (use == "squash.a" and not self.is_lit[number]):
                    self.tints.add(number)

    def _fixed(self, number: int) -> float | None:
        op, arguments, value = self.terms[number]
        match op, [self.fixed[each] for each in arguments]:
            case "layer", [float(under), float(field), float(amount)]:  # a knob that was turned
                return under + field * amount
            case "mix", [float(first), float(), _] if not self._is_curve(arguments[2]):
                return first  # a blend of two parents' numbers
        return value if op == "constant" else None

    def value(self, number: int, parameter: str) -> float | None:
        """An argument's number. A threshold has one even when noise is laid over it."""
        wrappers = ("layer", "mix") if parameter == "low" else ()
        while self.fixed[number] is None and self.terms[number].op in wrappers:
            number = self.terms[number].arguments[0]
        return self.fixed[number]

    def _pattern(self, number: int) -> int | None:
        op, arguments, _ = self.terms[number]
        if _is_generator(op):
            return number
        given = dict(zip(_parameters(op), arguments, strict=True))
        shown = given.get("pattern", given.get("a") if op in ("mix", "fract") else None)
        return None if shown is None else self.pattern[shown]

    def _about(self, generator: int, word: str) -> _Role:
        """A generator's copies differ only in where they are sampled."""
        op, arguments, _ = self.terms[generator]
        given = zip(arguments, _parameters(op), strict=True)
        owner = tuple(each for each, parameter in given if parameter in TABLE.ops[op].whole)
        return _Role(_NOUNS.get(op, op), owner, word)

    def _layer_role(self, number: int) -> _Role:
        field = self.terms[number].arguments[1]
        user, use = self.consumer.get(number, (number, ""))
        tint = "tint_" * (number in self.tints)
        if use == "squash.a":
            return _Role("", None, f"{tint}contrast", copy=None if tint else number, appeal=0.7)
        while use == "layer.under" and user in self.consumer:
            user, use = self.consumer[user]
        if use.partition(".")[2] in _OFFSETS:
            return self._about(user, "warp")._replace(appeal=0.7)
        if use == "relief.low" and (pattern := self.pattern[user]) is not None:
            return self._about(pattern, "raggedness")
        if (pattern := self.pattern[field]) is None:
            return _Role("layer", number, "amount", appeal=0.3)
        if self.terms[pattern].op == "noise":
            return _Role("", None, f"{tint}grain", appeal=1.5)
        return self._about(pattern, "relief" if use.startswith("light.") else "amount")

    def role(self, number: int, parameter: str) -> _Role | None:
        op = self.terms[number].op
        key, use = f"{op}.{parameter}", self.consumer.get(number, (0, ""))[1]
        if key in _DULL or parameter in _OFFSETS or use.endswith(f".{SEED}"):
            return None
        if op == "layer":
            return self._layer_role(number)
        word = _WORDS.get(key, _COUNTS.get(parameter, parameter))
        span = "fraction" if key in _FRACTIONS else "free"
        if _is_generator(op):
            # Any change of count redraws a pattern, which overstates what it does to plain noise.
            appeal = 0.1 if op == "noise" else 1.0 if parameter in _COUNTS else 0.7
            span = "count" if parameter in _COUNTS else "fraction"
            return self._about(number, word)._replace(span=span, appeal=appeal)
        if "pattern" in _parameters(op) and (pattern := self.pattern[number]) is not None:
            word = "softness" if key == "relief.width" and use == "coat.mask" else word
            if op == "coat" and number in self.tints and span == "free":
                word = f"tint_{word}"
            appeal = 2.0 if word == "gap" else 1.0
            return self._about(pattern, word)._replace(span=span, appeal=appeal)
        if op == "linstep" and use == "mix.amount":
            return None
        if op not in _ARITHMETIC and len(parameter) > 1:
            return _Role(op, number, word, span)
        words = _IN_A_WAVE if use in ("sin.a", "cos.a") and op in _IN_A_WAVE else _ARITHMETIC
        channels = self.channels[number]
        noun = _CHANNELS[min(channels)] if self.is_coloured and len(channels) == 1 else ""
        return _Role(noun, None, words.get(op, f"{op}_input"), copy=(number, parameter))

    def _is_curve(self, amount: int) -> bool:
        """Whether a mix by this amount is a stretch of a curve, such as a colour ramp."""
        op, arguments, _ = self.terms[amount]
        return op == "linstep" and self.terms[arguments[0]].op != "t"


def _span(kind: str, value: float) -> tuple[float, float]:
    if kind == "count":
        return 1, min(MAX_CELLS, max(32, 4 * value))
    if kind == "fraction":
        return min(0, value), max(1, value)
    reach = float(f"{3 * abs(value):.2g}") or 1.0
    return -reach, reach


def _names(roles: Sequence[_Role]) -> Iterator[str]:
    """The second owner of a noun is `brick2`, and the second use of a name ends in `_2`."""
    owners: dict[str, dict[Hashable, int]] = defaultdict(dict)
    taken: Counter[str] = Counter()
    for noun, owner, word, *_ in roles:
        ordinal = owners[noun].setdefault(owner, len(owners[noun]) + 1)
        name = f"{noun}{ordinal if ordinal > 1 else ''}_{word}".lstrip("_")
        taken[name] += 1
        yield name if taken[name] == 1 else f"{name}_{taken[name]}"


def candidates(graph: Graph, roots: Sequence[int]) -> list[Candidate]:
    """The seed, if there is one, and then every other number. `graph` holds just this formula."""
    survey = _Survey(graph, roots)
    seeds: list[Site] = []
    places: dict[_Role, list[tuple[int, int, float]]] = defaultdict(list)
    for number, (op, arguments, _) in enumerate(survey.terms):
        for argument, parameter in enumerate(_parameters(op)):
            value = survey.value(arguments[argument], parameter)
            if parameter == SEED:
                seeds.append(Site(number, argument, 1.0))
            elif value is not None and (role := survey.role(number, parameter)):
                places[role].append((number, argument, value))
    # A material's leading layer comes last, and should have the plainest names.
    roles = list(reversed(places) if seeds else places)
    found = [Candidate(SEED, True, 0, 0, _LAST_SEED, tuple(seeds))] if seeds else []
    for name, role in zip(_names(roles), roles, strict=True):
        value = max((value for *_, value in places[role]), key=abs)
        in_proportion = role.span == "free" and value != 0
        sites = (Site(n, k, own / value if in_proportion else 1.0) for n, k, own in places[role])
        if is_whole := role.span == "count":
            value = min(max(1, (value + 0.5) // 1), MAX_CELLS)
        moving = tuple(site for site in sites if site.weight)
        found.append(
            Candidate(name, is_whole, value, *_span(role.span, value), moving, role.appeal)
        )
    return found
