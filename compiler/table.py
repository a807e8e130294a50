"""The op table: the language as data, for the parser, the lowering and the dialects.

A *step* is one instruction of the machine. An op is usually one step. An op that is written as
calls to steps lowers to several, and each is shared and hoisted on its own.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from .trace import Formula, Line, Value, trace

Definition = Callable[..., Value]

# Node codes, as in include/program.h. The codes of ops follow them.
CONSTANT, REFERENCE, X, Y, TIME, FIRST_OP = range(6)
INPUTS = {"x": X, "y": Y, "t": TIME}

_STEP_CALL = "step:"
_COSTLY_LINES = 40


@dataclass(frozen=True)
class Op:
    name: str
    code: int
    expansion: Formula  # its lines name steps
    commutative: bool
    whole: tuple[str, ...] = ()  # parameters that are whole numbers, which blends never interpolate

    @cached_property
    def arity(self) -> int:
        return len(self.expansion.parameters)


@dataclass
class Table:
    steps: dict[str, Formula] = field(default_factory=dict)
    ops: dict[str, Op] = field(default_factory=dict)

    def is_costly(self, step: str) -> bool:
        """Such a step is compiled out of line, and a search keeps its results."""
        return len(self.steps[step].lines) >= _COSTLY_LINES

    def step(self, definition: Definition) -> Definition:
        """Register a machine instruction that several ops, or one op in stages, can call."""
        self.steps[definition.__name__] = trace(definition)
        return lambda *operands: Value(_STEP_CALL + definition.__name__, operands)

    def op(
        self, *, commutative: bool = False, whole: tuple[str, ...] = ()
    ) -> Callable[[Definition], Definition]:
        """Register an op of the language, written either in primitives or in steps."""

        def register(definition: Definition) -> Definition:
            name, formula = definition.__name__, trace(definition)
            if not formula.lines[-1].name.startswith(_STEP_CALL):
                self.steps[name] = formula
                line = Line(name, tuple(range(len(formula.parameters))))
                formula = Formula(formula.parameters, (line,))
            lines = (Line(at.name.removeprefix(_STEP_CALL), at.operands) for at in formula.lines)
            expansion = Formula(formula.parameters, tuple(lines))
            self.ops[name] = Op(name, FIRST_OP + len(self.ops), expansion, commutative, whole)
            return definition

        return register
