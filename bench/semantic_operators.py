"""Compares each variant of an experiment with its first, as a row of docs/crossover.md's tables.

Usage: python bench/semantic_operators.py EXPERIMENT_FOLDER
"""

import json
import sys
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import wilcoxon

import texgen
from texgen.experiments import manifest


def outcomes(folder: Path, plan: manifest.Manifest, variant: str) -> NDArray[np.float64]:
    """Best fitness, QD score, the best's nodes and seconds, each by target and seed."""
    rows = []
    for target, seed in product(plan.targets, plan.seeds):
        run = manifest.run_folder(folder, variant, target, seed)
        summary = json.loads((run / "summary.json").read_text())
        nodes = len(texgen.load(run / "best.json"))
        rows.append((summary["best_fitness"], summary["qd_score"], nodes, summary["seconds"]))
    return np.array(rows).T


def main(folder: Path) -> None:
    plan = manifest.load(folder)
    base = outcomes(folder, plan, plan.variants[0])
    print("| variant | best fitness | runs better | p | QD score | nodes | time |")
    print("|---|---|---|---|---|---|---|")
    print(f"| {plan.variants[0]} | | | | | {np.median(base[2]):.0f} | |")
    for variant in plan.variants[1:]:
        own = outcomes(folder, plan, variant)
        fitness, qd_score, _, seconds = own / base
        print(
            f"| {variant} | {np.median(fitness) - 1:+.1%} | {sum(fitness < 1)} of {len(fitness)} "
            f"| {wilcoxon(np.log(fitness)).pvalue:.1g} | {np.median(qd_score) - 1:+.1%} "
            f"| {np.median(own[2]):.0f} | {np.median(seconds):.1f}x |"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
