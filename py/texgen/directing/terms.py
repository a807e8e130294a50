"""A formula as a graph in which equal subtrees are one term. Nothing here recurses."""

import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..compiler.ops import TABLE
from ..compiler.table import CONSTANT, INPUTS, REFERENCE
from ..native.trees import NODE

_CODES = INPUTS | {name: op.code for name, op in TABLE.ops.items()}
_NAMES = {code: name for name, code in _CODES.items()}
_FLOAT = struct.Struct("=f")


class Term(NamedTuple):
    op: str  # or x, y, t or "constant"
    arguments: tuple[int, ...] = ()  # earlier terms
    value: float = 0.0


class Graph:
    def __init__(self) -> None:
        self.terms: list[Term] = []
        self._numbers: dict[Term, int] = {}

    def __getitem__(self, number: int) -> Term:
        return self.terms[number]

    def _number(self, term: Term) -> int:
        number = self._numbers.setdefault(term, len(self.terms))
        if number == len(self.terms):
            self.terms.append(term)
        return number

    def constant(self, value: float) -> int:
        return self._number(Term("constant", (), _FLOAT.unpack(_FLOAT.pack(value))[0]))

    def call(self, op: str, *arguments: int) -> int:
        return self._number(Term(op, arguments))

    def read(self, genome: bytes) -> list[int]:
        """Adds a genome's terms, and returns its roots."""
        nodes = np.frombuffer(genome, NODE)
        values = iter(nodes["value"][nodes["code"] == CONSTANT].tolist())
        stack: list[int] = []
        numbers: list[int] = []
        for code, target in zip(nodes["code"].tolist(), nodes["target"].tolist(), strict=True):
            if code == CONSTANT:
                number = self._number(Term("constant", (), next(values)))
            elif code == REFERENCE:
                number = numbers[target]
            else:
                name = _NAMES[code]
                start = len(stack) - (TABLE.ops[name].arity if name in TABLE.ops else 0)
                number = self.call(name, *stack[start:])
                del stack[start:]
            stack.append(number)
            numbers.append(number)
        return stack

    def adopt(self, other: "Graph") -> list[int]:
        """Adds another graph's terms, and returns the number that each has here."""
        numbers: list[int] = []
        for op, arguments, value in other.terms:
            numbers.append(self._number(Term(op, tuple(numbers[n] for n in arguments), value)))
        return numbers

    def genome(self, roots: Sequence[int]) -> bytes:
        nodes: list[bytes] = []
        positions: dict[int, int] = {}
        pending = [(root, False) for root in reversed(roots)]
        while pending:
            number, is_ready = pending.pop()
            op, arguments, value = self.terms[number]
            if op == "constant":
                nodes.append(struct.pack("=If", CONSTANT, value))
            elif number in positions:
                nodes.append(struct.pack("=II", REFERENCE, positions[number]))
            elif arguments and not is_ready:
                pending += [(number, True), *((each, False) for each in reversed(arguments))]
            else:
                if arguments:
                    positions[number] = len(nodes)
                nodes.append(struct.pack("=II", _CODES[op], 0))
        return b"".join(nodes)

    def rebuilt(self, roots: Sequence[int], rebuild: Callable[[int, list[int]], int]) -> list[int]:
        """New roots. `rebuild` gets each op's term and its new arguments, from the leaves up."""
        new: list[int] = []
        for number in range(max(roots) + 1):
            arguments = [new[each] for each in self.terms[number].arguments]
            new.append(rebuild(number, arguments) if arguments else number)
        return [new[root] for root in roots]
