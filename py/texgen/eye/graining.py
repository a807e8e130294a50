"""One fine grain for a whole sheet of materials. Fitting it to each would double the wait."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..compiler.ops import TABLE
from ..compiler.table import REFERENCE
from ..materials import grain
from ..native.language import ARITY
from ..native.trees import NODE
from ..rendering import render
from ..texture import Texture, parse


def _node(code: int, target: int = 0) -> bytes:
    return np.array([code, target], np.uint32).tobytes()


def multiplied(texture: Texture, factor: Texture) -> Texture:
    """Each tree times the factor, which is one call with no shared subtrees."""
    nodes = np.frombuffer(bytearray(texture.genome), NODE)
    heights = (1 - np.take(ARITY, nodes["code"])).cumsum()  # of the stack, after each node
    roots = np.array([np.flatnonzero(heights == k + 1)[-1] for k in range(texture.tree_count)])
    # The first tree is followed by the factor, and the others by a reference to it.
    reuse = _node(REFERENCE, roots[0] + len(factor))
    tails = [at + _node(TABLE.ops["mul"].code) for at in (factor.genome, reuse, reuse)]
    shifts = np.cumsum([0, *map(len, tails)], dtype=np.uint32) // NODE.itemsize
    targets, refers = nodes["target"], nodes["code"] == REFERENCE
    targets[refers] += shifts[roots.searchsorted(targets[refers])]
    trees = np.split(nodes.view(np.uint64), roots[:-1] + 1)
    parts = (tree.tobytes() + tail for tree, tail in zip(trees, tails, strict=False))
    return replace(texture, genome=b"".join(parts))


def grained(textures: Sequence[Texture], detail: Sequence[float], side: int) -> list[Texture]:
    """With the grain that the first lacks of `detail`, which starts at twice `side`."""
    factor = "1"
    for octave, amount in enumerate(
        grain.amounts(detail, render(textures[0], 2 * side, 1), "auto")
    ):
        factor = f"layer({factor}, {grain.noise_for(2 * side << octave, 900 + octave)}, {amount})"
    shared, noted = parse(factor), {"detail": list(detail)}
    return [replace(multiplied(at, shared), notes={**at.notes, **noted}) for at in textures]
