"""Prints lowered programs as plain functions of one pixel, in any of `scalar_dialects`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .guards import SAME, guarded_steps
from .portable import ROUTINES
from .program import Level, Program, Register
from .scalar_dialects import Code, Dialect
from .trace import Formula, Line

_LONGEST_INLINE = 44  # characters; a longer expression gets a line and a name of its own
_MAKE_BITS = ("scramble", "xor", "stir")
_HELPER = re.compile(r"\btg_(\w+)\(")

_Operand = int | float


class Function(NamedTuple):
    """Its lines name steps. It returns one float, or three."""

    formula: Formula
    results: tuple[_Operand, ...]


def function_of(program: Program, inputs: Sequence[str], marks: Sequence[float]) -> Function:
    """`inputs` name x, y, t, and then the constants in `marks`, which become parameters too."""
    marked = {mark: number for number, mark in enumerate(marks, 3)}
    values: dict[Register, _Operand] = {
        Register(level, 0): number
        for number, level in enumerate((Level.X, Level.Y, Level.CONSTANT))
    }
    for number, constant in enumerate(program.constants, 1):
        values[Register(Level.CONSTANT, number)] = marked.get(constant, constant)
    lines: list[Line] = []
    for step, result, operands in program.structure.instructions:
        lines.append(Line(step, tuple(values[operand] for operand in operands)))
        values[result] = len(inputs) + len(lines) - 1
    results = tuple(values[output] for output in program.structure.outputs)
    return Function(Formula(tuple(inputs), tuple(lines)), results)


def _uses(formula: Formula, results: Sequence[_Operand]) -> Counter[int]:
    operands = [*results, *(operand for line in formula.lines for operand in line.operands)]
    return Counter(operand for operand in operands if isinstance(operand, int))


def used_inputs(function: Function) -> list[str]:
    """The parameters that the printed function takes."""
    uses = _uses(*function)
    return [name for number, name in enumerate(function.formula.parameters) if uses[number]]


def _operator(step: Formula) -> str | None:
    """The primitive that a step amounts to, if it is only that."""
    first, *rest = step.lines
    is_plain = repr(first.operands) == repr(tuple(range(len(step.parameters))))
    is_plain &= all(line.name == SAME for line in rest)
    return first.name if is_plain and first.name != "fma" else None


class _Printer:
    def __init__(self, dialect: Dialect, steps: Mapping[str, Formula]) -> None:
        self._dialect, self._steps = dialect, steps
        self._formulas = ROUTINES | {f"op_{name}": step for name, step in steps.items()}
        self.helpers: dict[str, str] = {}  # each after those that it calls

    def _spelt(self, name: str, operands: Sequence[Code]) -> Code:
        if name == SAME:
            return operands[0]
        if name not in self._dialect.spellings:
            return Code(f"tg_{name}({', '.join(operand.text for operand in operands)})")
        spelling = self._dialect.spellings[name]
        return Code(spelling.text.format(*operands), spelling.binding)

    def _body(self, formula: Formula, results: Sequence[_Operand], of_steps: bool) -> list[str]:
        values = [Code(name) for name in formula.parameters]
        kinds = ["float"] * len(values)
        uses, bits = _uses(formula, results), self._dialect.bits
        body: list[str] = []

        def read(operand: _Operand) -> Code:
            is_value = isinstance(operand, int)
            return values[int(operand)] if is_value else Code(self._dialect.literal(operand))

        for line in formula.lines:
            name, operands = line.name, list(map(read, line.operands))
            given = [kinds[a] if isinstance(a, int) else "float" for a in line.operands]
            kind = "bool" if name == "less" else "float"
            if of_steps:
                name, kind = _operator(self._steps[name]) or f"op_{name}", "float"
            elif name in _MAKE_BITS or (name == "select" and bits in given):
                kind = bits
            if name == "stir" and given != [bits]:
                operands = [self._spelt("bits_of", operands)]
            code = self._spelt(name, operands)
            is_simple = code.text.isidentifier() or len(values) in results
            is_short = is_simple or len(code.text) <= _LONGEST_INLINE
            if not code.text.isidentifier() and (uses[len(values)] > 1 or not is_short):
                variable = f"{line.name}_{len(body) + 1}" if of_steps else f"v{len(body) + 1}"
                body.append(f"{kind} {variable} = {code.text};")
                code = Code(variable)
            values.append(code)
            kinds.append(kind)
        result = "{0}" if len(results) == 1 else self._dialect.new_triple
        return [*body, f"return {result.format(*map(read, results))};"]

    def definition(self, name: str, function: Function, *, of_steps: bool) -> str:
        """A function's text. The helpers that it calls are noted."""
        kind = "float" if len(function.results) == 1 else self._dialect.triple
        inputs = used_inputs(function) if of_steps else function.formula.parameters
        listed = ", ".join(f"float {parameter}" for parameter in inputs)
        body = "".join(f"    {line}\n" for line in self._body(*function, of_steps))
        self._note_helpers(body)
        return f"{self._dialect.qualifier}{kind} tg_{name}({listed}) {{\n{body}}}"

    def _note_helpers(self, body: str) -> None:
        for name in _HELPER.findall(body):
            if name in self.helpers:
                continue
            if name in self._dialect.helpers:
                self._note_helpers(self._dialect.helpers[name].partition("{")[2])
                self.helpers[name] = self._dialect.qualifier + self._dialect.helpers[name]
            else:
                formula = self._formulas[name]
                own = tuple(f"p_{word}" for word in formula.parameters)  # clear of built-in names
                function = Function(
                    Formula(own, formula.lines), (len(own) + len(formula.lines) - 1,)
                )
                self.helpers[name] = self.definition(name, function, of_steps=False)


def source(dialect: Dialect, functions: Mapping[str, Function]) -> str:
    """The functions, each as `tg_` and its name, after the helpers that they use."""
    printer = _Printer(dialect, guarded_steps(formula for formula, _ in functions.values()))
    texts = [printer.definition(name, each, of_steps=True) for name, each in functions.items()]
    return "\n\n".join([*printer.helpers.values(), *texts])
