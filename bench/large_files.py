"""Times `render` and the map exports as whole commands, with their CPU use and peak memory.

python bench/large_files.py TREE.json [--sizes 1024 4096 16384]
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

JOBS = {
    "PNG": "render -o a.png",
    "PNG, 16 bits": "render -o a.png --bits 16",
    "PNG, 2 x 2 samples": "render -o a.png --samples 2",
    "JPEG": "render -o a.jpg",
    "pbr": "export --to pbr -o maps",
    "glb": "export --to glb -o a.glb",
}
ENOUGH_SECONDS, MOST_ROUNDS = 3, 9


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(arguments: list[str], folder: str) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as child:
        _, status, usage = os.wait4(child.pid, 0)
        if status and child.stderr:
            sys.exit(child.stderr.read().decode())
    return Cost(
        time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def fastest(arguments: list[str]) -> Cost:
    with TemporaryDirectory() as folder:
        costs = [run(arguments, folder)]
        while len(costs) < MOST_ROUNDS and sum(at.seconds for at in costs) < ENOUGH_SECONDS:
            costs.append(run(arguments, folder))
    return min(costs)


def show(job: str, size: int | str, cost: Cost) -> None:
    cores = cost.cpu_seconds / cost.seconds
    print(
        f"| {job} | {size} | {cost.seconds:.2f} | {cores:.1f} | {cost.megabytes:.0f} |", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1024, 4096, 16384])
    given = parser.parse_args()
    texgen, tree = ["-m", "texgen"], str(given.tree.resolve())
    fastest([*texgen, "render", tree, "--size", "1"])  # compiles the tape
    print("| job | px | seconds | cores busy | peak MB |\n|---|---|---|---|---|")
    show("importing NumPy and Pillow", "", fastest(["-c", "import numpy, PIL.Image"]))
    for size in given.sizes:
        for job, arguments in JOBS.items():
            show(job, size, fastest([*texgen, *arguments.split(), tree, "--size", str(size)]))


if __name__ == "__main__":
    main()
