"""What each term of a formula is, and where its result goes."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ..compiler.ops import TABLE
from .terms import Graph

SEED = "seed"
_FEWEST_KNOTS = 3


def parameters(op: str) -> tuple[str, ...]:
    return TABLE.ops[op].expansion.parameters if op in TABLE.ops else ()


def is_generator(op: str) -> bool:
    return SEED in parameters(op)


class Survey:
    """The graph must hold just this formula."""

    def __init__(self, graph: Graph, roots: Sequence[int]) -> None:
        self.terms = list(graph.terms)
        self.pattern: list[int | None] = []  # the generator that a term shows
        self._fixed: list[float | None] = []  # the number that it stands for
        self._uses: dict[int, tuple[int, str]] = {}
        lit: set[int] = set()
        for number, (op, arguments, _) in enumerate(self.terms):
            self._fixed.append(self._number_of(number))
            self.pattern.append(self._pattern_of(number))
            if op == "light" or lit.intersection(arguments):
                lit.add(number)
            for each, parameter in zip(arguments, parameters(op), strict=True):
                self._uses.setdefault(each, (number, f"{op}.{parameter}"))

        self.has_patterns = any(is_generator(term.op) for term in self.terms)
        self._steps = Counter(term.arguments[0] for term in self.terms if term.op == "linstep")
        self.channels: dict[int, set[int]] = defaultdict(set)  # that it reaches, if they differ
        for channel, root in enumerate(roots if len(roots) > 1 else ()):
            self.channels[root].add(channel)
        self.tints: set[int] = set()  # the terms of the fields that a lit material leaves unlit
        for number in reversed(range(len(self.terms))):
            for each in self.terms[number].arguments:
                self.channels[each] |= self.channels[number]
            user, use = self.use(number)
            if user in self.tints or (use == "squash.a" and lit and number not in lit):
                self.tints.add(number)

    def use(self, number: int) -> tuple[int, str]:
        """The first term to use this one, and as what: "coat.mask", say, or "" for a root."""
        return self._uses.get(number, (number, ""))

    def value(self, number: int, parameter: str) -> float | None:
        """An argument's number, if it has one. A threshold does even with noise laid over it."""
        wrappers = ("layer", "mix") if parameter == "low" else ()
        while self._fixed[number] is None and self.terms[number].op in wrappers:
            number = self.terms[number].arguments[0]
        return self._fixed[number]

    def is_edge(self, step: int) -> bool:
        """Whether a `linstep` draws something, and is no clamp, timer or knot of a colour ramp."""
        source, *ends = self.terms[step].arguments
        is_knot = self._steps[source] >= _FEWEST_KNOTS and bool(self.terms[source].arguments)
        is_clamp = [self._fixed[end] for end in ends] == [0, 1]
        return not (is_knot or is_clamp or self.terms[source].op == "t")

    def _is_blend(self, amount: int) -> bool:
        """Whether a mix by this amount joins two parents, and is no stretch of a curve."""
        op, arguments, _ = self.terms[amount]
        return op != "linstep" or self.terms[arguments[0]].op == "t"

    def _number_of(self, number: int) -> float | None:
        op, arguments, value = self.terms[number]
        match op, [self._fixed[each] for each in arguments]:
            case "layer", [float(under), float(field), float(amount)]:  # a knob that was turned
                return under + field * amount
            case "mix", [float(first), float(), _] if self._is_blend(arguments[2]):
                return first
        return value if op == "constant" else None

    def _pattern_of(self, number: int) -> int | None:
        op, arguments, _ = self.terms[number]
        if is_generator(op):
            return number
        given = dict(zip(parameters(op), arguments, strict=True))
        shown = given.get("pattern", given.get("a") if op in ("mix", "fract") else None)
        return None if shown is None else self.pattern[shown]
