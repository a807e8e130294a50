"""The user's C compiler, and the flags that keep pixels identical everywhere."""

import os
import platform
import shlex
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Contraction would fuse a multiply and an add on some CPUs only.
_FLAGS = ("-std=gnu11", "-O2", "-ffp-contract=off", "-fno-math-errno", "-fPIC")
_X86_LEVELS = {"baseline": "x86-64", "avx2": "x86-64-v3"}


class CompilerError(Exception):
    """There is no working C compiler. The message says what happened, as a clause."""


def _run(command: list[str], source: str) -> str:
    try:
        done = subprocess.run(
            command, input=source, capture_output=True, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise CompilerError(f"the C compiler {command[0]!r} cannot be run") from error
    if done.returncode:
        lines = done.stderr.splitlines() or [f"exit status {done.returncode}"]
        reason = next((line for line in lines if "error" in line), lines[0])
        raise CompilerError(f"the C compiler {command[0]!r} failed ({reason.strip()})")
    return done.stdout


@dataclass(frozen=True)
class Toolchain:
    command: tuple[str, ...]
    macros: str  # they name the compiler's version and the CPU's features

    def compile(self, source: str, library: Path) -> None:
        _run([*self.command, "-shared", "-o", str(library), "-x", "c", "-", "-lm"], source)


@cache
def _probe(compiler: str, instruction_set: str) -> Toolchain:
    try:
        command = [*(shlex.split(compiler) or ["cc"]), *_FLAGS]
    except ValueError as error:
        raise CompilerError(f"$CC is not a command ({error})") from error
    if platform.machine() in ("x86_64", "amd64"):
        command.append(f"-march={_X86_LEVELS.get(instruction_set, 'native')}")
    macros = _run([*command, "-dM", "-E", "-x", "c", "-"], "")
    if "__clang__" not in macros:  # GCC interleaves a group's vectors only when asked
        command += ["-fschedule-insns", "-fsched-pressure"]
    return Toolchain(tuple(command), macros)


def find() -> Toolchain:
    """The compiler that `$CC` names, set up for this CPU or for `$TEXGEN_ISA`."""
    return _probe(os.environ.get("CC", ""), os.environ.get("TEXGEN_ISA", ""))
