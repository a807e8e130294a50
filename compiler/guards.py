"""Makes a program's steps safe for hardware that has no dependable infinity or NaN.

The native back ends let a result overflow and then hold it, or select it away. Here interval
arithmetic follows the whole program: a primitive that might leave its range becomes its `safe_`
stand-in, and a `limit` that can never act is dropped.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .ops import LARGEST, TABLE
from .portable import LARGEST_PRODUCT, SMALLEST
from .trace import Formula, Line

LARGEST_INPUT = 2.0**20  # of a coordinate, the time or a knob
SAME = "same"  # in place of a primitive: the first operand itself


class Span(NamedTuple):
    low: float
    high: float

    @property
    def size(self) -> float:
        return max(-self.low, self.high)


def _around(*values: float) -> Span:
    return Span(min(values), max(values))


def _held(a: Span, bound: float) -> Span:
    return Span(min(max(a.low, -bound), bound), min(max(a.high, -bound), bound))


def _sum(a: Span, b: Span) -> Span:
    return Span(a.low + b.low, a.high + b.high)


def _product(a: Span, b: Span) -> Span:
    return _held(_around(*(p * q for p in a for q in b)), LARGEST_PRODUCT)


def _magnitude(a: Span) -> Span:
    return Span(max(a.low, -a.high, 0), a.size)


def _quotient(a: Span, b: Span) -> Span:
    if _magnitude(b).low < SMALLEST:
        return Span(-LARGEST, LARGEST)
    return _held(_product(a, _around(1 / b.low, 1 / b.high)), LARGEST)


def _rising(function: Callable[[float], float], least: float = -math.inf) -> Callable[[Span], Span]:
    return lambda a: Span(function(max(a.low, least)), function(max(a.high, least)))


def _always(low: float, high: float) -> Callable[..., Span]:
    return lambda *_: Span(low, high)


SPANS: dict[str, Callable[..., Span]] = {
    "add": _sum,
    "sub": lambda a, b: Span(a.low - b.high, a.high - b.low),
    "mul": _product,
    "div": _quotient,
    "fma": lambda a, b, c: _sum(_product(a, b), c),
    "abs": _magnitude,
    "min": lambda a, b: Span(min(a.low, b.low), min(a.high, b.high)),
    "max": lambda a, b: Span(max(a.low, b.low), max(a.high, b.high)),
    "limit": lambda a, bound: _held(a, bound.high),
    "select": lambda _, a, b: _around(*a, *b),
    "floor": lambda a: Span(a.low // 1 - 1, a.high // 1 + 1),  # rounding may cross a whole number
    "sqrt": _rising(math.sqrt, 0),
    "exp2": lambda a: _rising(math.exp2)(_held(a, 127)),
    "log2": _rising(math.log2, SMALLEST),
    "unit": _always(1, 2),
    **dict.fromkeys(("sin", "cos"), _always(-1, 1)),
    **dict.fromkeys(("less", "scramble", "xor", "stir"), _always(0, 1)),  # not numbers
}

# Whether a primitive needs care, given its operands.
_AT_RISK: dict[str, Callable[..., bool]] = {
    "mul": lambda a, b: a.size * b.size > LARGEST,
    "fma": lambda a, b, _: a.size * b.size > LARGEST,
    "div": lambda a, b: _magnitude(b).low < max(a.size, 1) * SMALLEST,
    "sqrt": lambda a: a.low < 0,
    "log2": lambda a: a.low < SMALLEST,
    "limit": lambda a, bound: a.size > bound.low,
}


def _follow(formula: Formula, arguments: Iterable[Span], risks: set[int]) -> Span:
    """The span of a step's result. Its lines that need care are added to `risks`."""
    spans = list(arguments)
    floors: dict[int, int | float] = {}
    for number, line in enumerate(formula.lines):
        operands = [spans[a] if isinstance(a, int) else Span(a, a) for a in line.operands]
        if line.name in _AT_RISK and _AT_RISK[line.name](*operands):
            risks.add(number)
        first, last = line.operands[0], line.operands[-1]
        if line.name == "floor":
            floors[len(spans)] = first
        is_fraction = line.name == "sub" and isinstance(last, int) and floors.get(last) == first
        is_fraction &= isinstance(first, int)
        spans.append(Span(0, 1) if is_fraction else SPANS[line.name](*operands))
    return spans[-1]


def _guarded(line: Line, is_at_risk: bool) -> Line:
    if line.name == "limit":
        return line if is_at_risk else Line(SAME, line.operands[:1])
    return Line(f"safe_{line.name}", line.operands) if is_at_risk else line


def guarded_steps(programs: Iterable[Formula]) -> dict[str, Formula]:
    """The steps that the programs' lines call, each made safe for all of those calls."""
    risks: dict[str, set[int]] = defaultdict(set)
    known: dict[tuple[str, tuple[Span, ...]], Span] = {}
    for program in programs:
        spans = [Span(-LARGEST_INPUT, LARGEST_INPUT) for _ in program.parameters]
        for line in program.lines:
            given = tuple(spans[a] if isinstance(a, int) else Span(a, a) for a in line.operands)
            if (call := (line.name, given)) not in known:
                known[call] = _follow(TABLE.steps[line.name], given, risks[line.name])
            spans.append(known[call])
    return {
        name: Formula(
            TABLE.steps[name].parameters,
            tuple(_guarded(line, n in risky) for n, line in enumerate(TABLE.steps[name].lines)),
        )
        for name, risky in risks.items()
    }
