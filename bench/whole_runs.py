"""Times `texgen evolve --preset thesis` as a whole process, for each picture named.

python bench/whole_runs.py TARGET|FOLDER ...
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any, NamedTuple

ROUNDS = 3
EVALUATIONS = 300_000


class Usage(NamedTuple):
    seconds: float
    megabytes: float
    spent: dict[str, float]  # seconds in C, in compiling and in checkpoints


def instrumented_cli() -> None:
    """The command itself, with clocks round the C library, the compiler and the checkpoints."""
    spent = {"native": 0.0, "compile": 0.0, "checkpoint": 0.0}

    def clocked(account: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            start = time.perf_counter()
            result = function(*arguments)
            spent[account] += time.perf_counter() - start
            return result

        return call

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does before NumPy loads
    from texgen.native import _core

    functions = {name: clocked("native", getattr(_core.lib, name)) for name in dir(_core.lib)}
    _core.lib = SimpleNamespace(**functions)
    from texgen import cli
    from texgen.compiler import toolchain
    from texgen.runs import checkpoint

    setattr(toolchain, "_run", clocked("compile", toolchain._run))  # noqa: B010
    checkpoint.save = clocked("checkpoint", checkpoint.save)
    try:
        cli.main()
    finally:
        print(json.dumps(spent))


def evolve(target: Path, *options: object, cold: bool = False) -> Usage:
    with TemporaryDirectory() as scratch:
        command = [sys.executable, __file__, "evolve", target, "--preset", "thesis", "--seed", 1]
        environment = os.environ | ({"XDG_CACHE_HOME": scratch} if cold else {})
        start = time.perf_counter()
        with subprocess.Popen(
            list(map(str, [*command, *options, "--out", Path(scratch, "run")])),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
        ) as process:
            assert process.stdout
            spent = json.loads(process.stdout.readlines()[-1])
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"texgen evolve failed on {target}")
        return Usage(time.perf_counter() - start, usage.ru_maxrss / 1024, spent)


def numpy_rate(target: Path) -> float:
    """In a process of its own, since a child's peak memory starts from its parent's."""
    return float(subprocess.check_output([sys.executable, __file__, "numpy", target]))


def print_numpy_rate(target: str) -> None:
    from texgen import config, images
    from texgen.bench.searching import numpy_seconds, search_and_sample

    settings = config.resolve({"preset": "thesis", "seed": 1})
    pixels = images.read(target, settings.size, drop_alpha=True)
    print(1 / numpy_seconds(settings, pixels, search_and_sample(settings, pixels, 1000)[1]))


def report(target: Path) -> None:
    first = evolve(target, "--evals", 1, cold=True)
    slow = numpy_rate(target)
    runs = [[evolve(target, "--threads", threads) for threads in (1, 2)] for _ in range(ROUNDS)]
    one, two = (min(column, key=lambda at: at.seconds) for column in zip(*runs, strict=True))
    rate = EVALUATIONS / two.seconds
    print(f"{target.name}: me, wavelet, {EVALUATIONS:,} evaluations")
    print(f"  two threads        {two.seconds:.2f} s, {rate:,.0f}/s, {two.megabytes:.0f} MB")
    print(f"  against NumPy      {rate / slow:.0f} times its {slow:,.0f}/s")
    print(f"  against one thread {one.seconds / two.seconds:.2f} times")
    print(f"  outside C          {1 - two.spent['native'] / two.seconds:.1%}, start-up included")
    print(f"  first compile      {first.spent['compile']:.2f} s")
    for engine in ("me", "gp"):
        short, long = (
            evolve(target, "--engine", engine, "--evals", count)
            for count in (EVALUATIONS, 10 * EVALUATIONS)
        )
        print(
            f"  {engine}, ten times as long: {long.seconds:.1f} s, {long.megabytes:.0f} MB against "
            f"{short.megabytes:.0f}; checkpoints {long.spent['checkpoint'] / long.seconds:.2%}"
        )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    elif sys.argv[1] == "evolve":
        instrumented_cli()
    elif sys.argv[1] == "numpy":
        print_numpy_rate(sys.argv[2])
    else:
        for place in map(Path, sys.argv[1:]):
            for picture in sorted(place.glob("*.png")) if place.is_dir() else [place]:
                report(picture)
