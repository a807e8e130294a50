"""The source of per-tree kernels. Only step names and register numbers reach the text."""

from collections.abc import Sequence

from .c_dialect import translation_unit
from .ops import TABLE
from .program import Instruction, Level, Register, Structure
from .trace import Formula

# Compile time grows faster than a function's length, so longer programs stay on the tape.
MAX_INSTRUCTIONS = 1000

# Rough lengths of dependency chains, in operations.
_LATENCIES = {"sin": 10, "cos": 12, "exp2": 9, "log2": 11, "div": 4}
_STAGE_LATENCY = 16

_FILES = ("TG_CONSTANT", "TG_X", "TG_Y", "TG_PIXEL")

_KERNEL = """\
static void hoist_{number}(const tg_program *program, const frame *f, int level, int count) {{
    (void)program, (void)f, (void)level;
    for (int at = 0; at < count; at += GROUP) {{
{hoisted}
    }}
}}

static void strip_{number}(const tg_program *program, const frame *shared, const strip *given) {{
    const frame copy = *shared, *f = &copy; /* copies, which stores to pixels cannot alias */
    const strip place = *given, *s = &place;
    (void)program, (void)f;
{pixels}
}}

static void tree_{number}(const tg_program *program, const tg_tile *tile, void *memory) {{
    draw_tile(program, tile, memory, hoist_{number}, NULL, strip_{number});
}}
"""


def _address(register: Register) -> str:
    return f"file_at(f, {_FILES[register.level]}, {register.number})"


def _hoisted_lines(structure: Structure) -> list[str]:
    def address(register: Register) -> str:
        return _address(register) + (" + at" if register.level != Level.CONSTANT else "")

    lines = []
    for level in (Level.CONSTANT, Level.X, Level.Y):
        if section := structure.section(level):
            lines.append(f"if (level == {_FILES[level]}) {{")
            for step, result, operands in section:
                arguments = ", ".join(map(address, (result, *operands)))
                lines.append(f"    hoisted_{step}({arguments});")
            lines.append("}")
    return lines


def _latency(formula: Formula) -> int:
    ready = [0] * len(formula.parameters)
    for line in formula.lines:
        start = max((ready[a] for a in line.operands if isinstance(a, int)), default=0)
        ready.append(start + _LATENCIES.get(line.name, 1))
    return ready[-1]


def _stages(instructions: list[Instruction]) -> list[list[Instruction]]:
    """Split the pixel loop where a chain of steps gets too long for the CPU to overlap rows."""
    stages: list[list[Instruction]] = [[]]
    ready: dict[Register, int] = {}
    for at in instructions:
        latency = _latency(TABLE.steps[at.step])
        start = max(ready.get(operand, 0) for operand in at.operands)
        if start and start + latency > _STAGE_LATENCY:
            stages.append([])
            ready, start = {}, 0
        stages[-1].append(at)
        ready[at.result] = start + latency
    return stages


def _loop(stage: list[Instruction], kept: set[Register], outputs: Sequence[Register]) -> list[str]:
    names: dict[Register, str] = {}

    def read(register: Register) -> str:
        if register.level == Level.PIXEL:
            return names.get(register, f"v_load({_address(register)} + row, 1)")
        if register.level == Level.Y:
            return f"v_rows((const float *){_address(register)} + s->top + row)"
        column = " + s->index" if register.level == Level.X else ""
        return f"v_load({_address(register)}{column}, 0)"

    body = []
    for number, (step, result, operands) in enumerate(stage):
        body.append(f"vf p{number} = step_{step}({', '.join(map(read, operands))});")
        names[result] = f"p{number}"
    body += [f"v_store({_address(at)} + row, {name});" for at, name in names.items() if at in kept]
    body += [f"put_rows(s, {channel}, row, {read(at)});" for channel, at in enumerate(outputs)]
    return ["for (int row = 0; row < s->rows; row += GROUP) {", *(f"    {at}" for at in body), "}"]


def _pixel_lines(structure: Structure) -> list[str]:
    stages = _stages(structure.section(Level.PIXEL))
    lines: list[str] = []
    live = set(structure.outputs)
    for stage in reversed(stages):
        lines[:0] = _loop(stage, live, ()) if lines else _loop(stage, set(), structure.outputs)
        for at in reversed(stage):
            live = live - {at.result} | set(at.operands)
    return lines


def _hoisted_step(name: str) -> str:
    """Hoisted steps run rarely, so they are compiled once instead of at each use."""
    parameters = [f"a_{parameter}" for parameter in TABLE.steps[name].parameters]
    pointers = ", ".join(f"const lanes *{parameter}" for parameter in parameters)
    loads = ", ".join(f"v_load({parameter}, 1)" for parameter in parameters)
    return (
        f"OUT_OF_LINE void hoisted_{name}(lanes *out, {pointers}) {{\n"
        f"    v_store(out, step_{name}({loads}));\n}}\n"
    )


def _indented(lines: list[str], depth: int) -> str:
    return "\n".join("    " * depth + line for line in lines)


def source(structures: Sequence[Structure]) -> str:
    """One translation unit with a kernel for each structure."""
    used = [at for structure in structures for at in structure.instructions]
    hoisted = sorted({at.step for at in used if at.result.level != Level.PIXEL})
    kernels = (
        _KERNEL.format(
            number=number,
            hoisted=_indented(_hoisted_lines(structure), 2),
            pixels=_indented(_pixel_lines(structure), 1),
        )
        for number, structure in enumerate(structures)
    )
    return translation_unit(
        sorted({at.step for at in used}),
        "\n".join([*map(_hoisted_step, hoisted), *kernels]),
        (f"tree_{number}" for number in range(len(structures))),
    )
