"""Declares what generated libraries export, ahead of time, so that no C is parsed at start-up."""

from cffi import FFI

builder = FFI()
builder.cdef("extern const uintptr_t tg_kernels[];")
builder.set_source("texgen.compiler._loader", None)
