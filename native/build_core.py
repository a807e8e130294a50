"""Builds the C library. `setup.py` runs this from the project's root."""

from pathlib import Path

from cffi import FFI

SOURCE = Path("native/src")
RUNTIME = Path("compiler/include")

builder = FFI()
builder.cdef((SOURCE / "api.h").read_text(encoding="utf-8"))
builder.set_source(
    "texgen.native._core",
    '#include "internal.h"',
    sources=sorted(map(str, SOURCE.rglob("*.c"))),
    depends=[str(RUNTIME / "program.h"), *sorted(map(str, SOURCE.rglob("*.h")))],
    include_dirs=[str(SOURCE), str(RUNTIME)],
    libraries=["m"],
    # Contraction would make a score depend on the instruction set.
    extra_compile_args=["-std=gnu11", "-O3", "-ffp-contract=off", "-fno-math-errno", "-pthread"],
    extra_link_args=["-pthread"],
    py_limited_api=True,
)
