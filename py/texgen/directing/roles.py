"""Says what a number does, from its op's parameter and from where the op's result goes."""

from collections.abc import Hashable
from typing import Literal, NamedTuple, TypeAlias

from ..compiler.ops import TABLE
from .survey import SEED, Survey, is_generator, parameters

Measure: TypeAlias = Literal["count", "fraction", "size", "place", "angle", "weight"]

_OFFSETS, _COUNTS = ("dx", "dy"), {"across": "columns", "down": "rows"}
_NOUNS = {"bricks": "brick", "cells": "cell", "waves": "wave", "scatter": "shape"}
_NOUNS |= {"linstep": "step", "smoothstep": "step"}
_CHANNELS = ("red", "green", "blue")

# Numbers that the colour knobs cover, or that only shuffle what is there.
_DULL = {"mix.a", "mix.b", "coat.shuffle", "coat.under", "layer.under", "layer.field"}
_DULL |= {"light.surface", "light.height", "light.nearer"}

# By parameter. Any other keeps its own name, as a weight.
_WORDS: dict[str, tuple[str, Measure]] = {
    "cover": ("cover", "fraction"),
    "level": ("amount", "weight"),
    "slope": ("shading", "weight"),
    "tone": ("variation", "weight"),
    "centre_a": ("x", "place"),
    "centre_b": ("y", "place"),
    "at": ("position", "place"),
    "low": ("start", "place"),
    "high": ("end", "place"),
    "angle": ("angle", "angle"),
    "amount": ("amount", "fraction"),
    **{size: (size, "size") for size in ("length", "width", "blur", "period")},
}
# By op, for those whose parameters are only `a` and `b`.
_ARITHMETIC: dict[str, tuple[str, Measure]] = {
    "add": ("offset", "place"),
    "sub": ("offset", "place"),
    "mul": ("scale", "weight"),
    "div": ("ratio", "weight"),
    "pow": ("power", "weight"),
    "min": ("ceiling", "place"),
    "max": ("floor", "place"),
}
_IN_A_WAVE: dict[str, tuple[str, Measure]] = {
    **_ARITHMETIC,
    "add": ("phase", "angle"),
    "sub": ("phase", "angle"),
    "mul": ("frequency", "size"),
    "div": ("period", "size"),
}


class Role(NamedTuple):
    """Arguments with equal roles are copies of one number, or move together."""

    noun: str
    owner: Hashable  # the pattern or shape, of several that share the noun
    word: str
    measure: Measure
    appeal: float = 1.0  # scales its measured influence
    copy: Hashable = None  # tells apart numbers that only share a name


def _of_pattern(
    survey: Survey, generator: int, word: str, measure: Measure, appeal: float = 1.0
) -> Role:
    """A generator's copies differ in where they are sampled, and never in their whole numbers."""
    op, arguments, _ = survey.terms[generator]
    given = zip(arguments, parameters(op), strict=True)
    owner = tuple(each for each, parameter in given if parameter in TABLE.ops[op].whole)
    return Role(_NOUNS.get(op, op), owner, word, measure, appeal)


def _of_generator(survey: Survey, number: int, parameter: str) -> Role:
    # Any change of count redraws a pattern, which overstates what it does to plain noise.
    appeal = 0.1 if survey.terms[number].op == "noise" else 1.0
    if parameter in _COUNTS:
        return _of_pattern(survey, number, _COUNTS[parameter], "count", appeal)
    return _of_pattern(survey, number, parameter, "fraction", 0.7)


def _of_layer(survey: Survey, number: int) -> Role:
    user, use = survey.use(number)
    tint, appeal = ("tint_", 0.8) if number in survey.tints else ("", 1.5)
    if use == "squash.a":
        return Role("", None, f"{tint}contrast", "size", appeal)
    while use == "layer.under":
        user, use = survey.use(user)
    if use.partition(".")[2] in _OFFSETS:
        return _of_pattern(survey, user, "warp", "size")
    if use == "relief.low" and (pattern := survey.pattern[user]) is not None:
        return _of_pattern(survey, pattern, "raggedness", "size")
    if (pattern := survey.pattern[survey.terms[number].arguments[1]]) is None:
        return Role("layer", number, "amount", "weight", 0.3)
    if survey.terms[pattern].op == "noise":
        return Role("", None, f"{tint}grain", "size", appeal)
    return _of_pattern(
        survey, pattern, "relief" if use.startswith("light.") else "amount", "weight"
    )


def _of_finish(survey: Survey, number: int, parameter: str, pattern: int) -> Role:
    """For the ops that turn a pattern into a layer."""
    if parameter == "low":
        return _of_pattern(survey, pattern, "gap", "fraction", 1.5)
    if parameter == "width":
        is_mask = survey.use(number)[1] == "coat.mask"
        return _of_pattern(survey, pattern, "softness" if is_mask else "bevel", "fraction")
    word, measure = _WORDS.get(parameter, (parameter, "weight"))
    if number in survey.tints and measure == "weight":  # but all fields have one cover
        return _of_pattern(survey, pattern, f"tint_{word}", measure, 0.6)
    return _of_pattern(survey, pattern, word, measure)


def role_of(survey: Survey, number: int, parameter: str) -> Role | None:
    """The role of one argument of a term, unless it would make a poor knob."""
    op, use = survey.terms[number].op, survey.use(number)[1]
    if f"{op}.{parameter}" in _DULL or parameter in _OFFSETS or use.endswith(f".{SEED}"):
        return None
    if op == "linstep" and not survey.is_edge(number):
        return None
    if op == "layer":
        return _of_layer(survey, number)
    if is_generator(op):
        return _of_generator(survey, number, parameter)
    if "pattern" in parameters(op) and (pattern := survey.pattern[number]) is not None:
        return _of_finish(survey, number, parameter, pattern)
    appeal = 0.3 if survey.has_patterns else 1.0  # a material is best directed by its patterns
    if len(parameter) > 1:
        word, measure = _WORDS.get(parameter, (parameter, "weight"))
        return Role(_NOUNS.get(op, op), number, word, measure, appeal)
    words = _IN_A_WAVE if use in ("sin.a", "cos.a") else _ARITHMETIC
    channels = survey.channels[number]
    noun = _CHANNELS[min(channels)] if len(channels) == 1 else ""
    word, measure = words.get(op, (f"{op}_input", "weight"))
    return Role(noun, None, word, measure, appeal, (number, parameter))
