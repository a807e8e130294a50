from setuptools import setup

setup(
    cffi_modules=["native/build_core.py:builder", "compiler/build_loader.py:builder"],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
