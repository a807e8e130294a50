"""Prints steps as C functions over the vectors of include/vector.h."""

from collections.abc import Iterable
from pathlib import Path

from .ops import TABLE
from .portable import SERIES
from .scalar_dialects import C
from .trace import PRIMITIVES, Formula

SPELLINGS = {name: f"v_{name}" for name in PRIMITIVES}

_INCLUDE = Path(__file__).parent / "include"


def _function(name: str, formula: Formula) -> str:
    own = [f"a_{parameter}" for parameter in formula.parameters]  # clear of C's own names
    formula = Formula(tuple(own), formula.lines)
    names = [*own, *(f"v{number}" for number in range(len(formula.lines)))]
    parameters = ", ".join(f"vf {parameter}" for parameter in formula.parameters)
    is_costly = TABLE.is_costly(name)
    text = [f"INLINE vf {'body' if is_costly else 'step'}_{name}({parameters}) {{"]
    for result, line in zip(names[len(formula.parameters) :], formula.lines, strict=True):
        operands = ", ".join(
            names[a] if isinstance(a, int) else f"v_splat({C.literal(a)})" for a in line.operands
        )
        kind = "vmask" if line.name == "less" else "vf"
        text.append(f"    {kind} {result} = {SPELLINGS[line.name]}({operands});")
    text += [f"    return {names[-1]};", "}\n"]
    return "\n".join(text + (_one_vector_at_a_time(name, formula) if is_costly else []))


def _one_vector_at_a_time(name: str, formula: Formula) -> list[str]:
    """A long step has work enough to overlap, and a whole group would not fit the registers."""

    def listed(pattern: str) -> str:
        return ", ".join(pattern.format(parameter) for parameter in formula.parameters)

    parts = (f"one_{name}({listed(f'{{}}.part[{k}]')})" for k in range(4))
    return [
        f"OUT_OF_LINE lanes one_{name}({listed('lanes {}')}) {{",
        f"    return body_{name}({listed('v_load(&{}, 0)')}).part[0];\n}}\n",
        f"INLINE vf step_{name}({listed('vf {}')}) {{",
        f"    return (vf){{{{{', '.join(parts)}}}}};\n}}\n",
    ]


def translation_unit(steps: Iterable[str], body: str, kernels: Iterable[str]) -> str:
    """Self-contained C: the runtime, the steps, `body`, and the table of its kernels."""
    headers = ("program.h", "vector.h", "maths.h", "frame.h")
    return "\n".join(
        [
            *(
                f"static const float {name}[] = {{{', '.join(map(C.literal, series))}}};"
                for name, series in SERIES.items()
            ),
            *((_INCLUDE / header).read_text(encoding="utf-8") for header in headers),
            *(_function(name, TABLE.steps[name]) for name in steps),
            body,
            f"tg_kernel *const tg_kernels[] = {{{', '.join(kernels)}}};\n",
        ]
    )
