"""Stand-ins for the primitives that GPUs compute loosely, or leave undefined outside a range.

They are written over the other primitives, so every scalar dialect prints them alike.
"""

import math
from collections.abc import Sequence

from . import trace as p
from .ops import LARGEST, LARGEST_ANGLE
from .trace import Value, fma, trace

# A product stops here. Adding any value to it still saturates, and still fits a float.
LARGEST_PRODUCT = 2.5 * LARGEST
SMALLEST = 1 / LARGEST  # the least normal float

# The float nearest pi, in two parts so short that their multiples are exact, and its excess.
_PI_PARTS, _PI_EXCESS = (3.140625, 4059 * 2.0**-22), 8.742278e-08

# Minimax coefficients, from the highest power. include/maths.h uses them too, and gives the errors.
SERIES = {
    "SINE": (2.601946386e-06, -1.980794243e-04, 8.333044775e-03, -1.666665877e-01),
    "EXP2": (1.32647369e-03, 9.67151657e-03, 5.550733756e-02, 2.402224203e-01, 6.931469776e-01, 1),
    "LOG2": (
        *(-1.458125585e-01, 2.340439619e-01, -2.488772210e-01, 2.870985366e-01),
        *(-3.602396013e-01, 4.809232465e-01, -7.213527887e-01, 1.442694962e00),
    ),
}


def polynomial(a: Value, coefficients: Sequence[float]) -> Value:
    total = fma(a, *coefficients[:2])
    for coefficient in coefficients[2:]:
        total = fma(total, a, coefficient)
    return total


def _nearest(a: Value) -> Value:
    return p.floor(a + 0.5)


def sine_after(angle: Value, half_turns: Value) -> Value:
    """sin(angle - half_turns * pi), where that is within about pi / 2 of zero."""
    many = _nearest(half_turns * 2.0**-10) * 2.0**10
    for share in (many, half_turns - many):
        for part in _PI_PARTS:
            angle = angle - share * part
    angle = fma(half_turns, _PI_EXCESS, angle)
    square = angle * angle
    return fma(polynomial(square, SERIES["SINE"]), square * angle, angle)


def _wave(angle: Value, lead: float) -> Value:
    angle = p.limit(angle, LARGEST_ANGLE)
    whole = p.floor(fma(angle, 1 / math.pi, lead + 0.5))
    sign = (whole - p.floor(whole * 0.5) * 2.0) * -2.0 + 1.0
    return Value("sine_after", (angle, whole - lead if lead else whole)) * sign


def sine(angle: Value) -> Value:
    return _wave(angle, 0.0)


def cosine(angle: Value) -> Value:
    return _wave(angle, 0.5)


def exponential(a: Value) -> Value:
    whole = _nearest(a)
    return polynomial(a - whole, SERIES["EXP2"]) * Value("two_to", (whole,))


def logarithm(a: Value) -> Value:
    whole = _nearest(Value("rough_log2", (a,)))
    excess = a * Value("two_to", (0.0 - whole,)) - 1.0
    return fma(polynomial(excess, SERIES["LOG2"]), excess, whole)


def _held_factor(a: Value, b: Value) -> Value:
    return p.limit(b, LARGEST_PRODUCT / p.maximum(abs(a), 1.0))


def safe_mul(a: Value, b: Value) -> Value:
    return a * _held_factor(a, b)


def safe_fma(a: Value, b: Value, c: Value) -> Value:
    return fma(a, _held_factor(a, b), c)


def safe_div(a: Value, b: Value) -> Value:
    size = p.maximum(abs(b), p.maximum(abs(a), 1.0) * SMALLEST)
    return a / p.select(b < 0.0, 0.0 - size, size)


def safe_sqrt(a: Value) -> Value:
    return p.sqrt(p.maximum(a, 0.0))


def safe_log2(a: Value) -> Value:
    return p.log2(p.maximum(a, SMALLEST))


ROUTINES = {
    routine.__name__: trace(routine)
    for routine in (
        *(sine_after, sine, cosine, exponential, logarithm),
        *(safe_mul, safe_fma, safe_div, safe_sqrt, safe_log2),
    )
}
