"""The C library, wrapped for NumPy. Its calls work on batches and release the GIL.

`src/api.h` is the interface; each module here wraps the C file of the same name.
"""
