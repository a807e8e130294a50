"""Writes recipes as genomes of three fields: the main one and two tints."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compiler.ops import TABLE
from ..compiler.table import CONSTANT
from ..native.trees import NODE, Batch
from ..texture import parse
from . import recipe
from .recipe import GRAIN, MAX_LAYERS, Numbers, Recipes
from .styles import STYLES

_CODES = np.array([TABLE.ops[style.generator].code for style in STYLES.values()], np.uint32)
_MARK = 1_000_000  # stands in for a number while a template is parsed
_TINT_CELLS = (3, 9, 30)
_FINEST = 80  # cells across the search's 128 pixels; finer noise would only alias


def _texts(layers: int) -> tuple[list[str], dict[str, str]]:
    """`{name}` is a number of the recipe's."""
    shared = {
        f"grain{k}": f"noise(0, 0, {{across{k}}}, {{down{k}}}, add({{seed}}, {k}))"
        for k in range(len(GRAIN))
    }
    shared["patches"] = "noise(0, 0, {patch_across}, {patch_down}, add({seed}, 7))"
    shared["roughness"] = "add(grain3, grain4)"
    for axis, seed in (("x", 10), ("y", 12)):
        coarse = f"noise(0, 0, {{warp_cells}}, {{warp_cells}}, add({{seed}}, {seed}))"
        fine = f"noise(0, 0, {{warp_fine}}, {{warp_fine}}, add({{seed}}, {seed + 1}))"
        shared[f"warp{axis}"] = f"layer({coarse}, {fine}, {{warp_detail}})"
    fields = ["0"] * 3
    for k in range(len(GRAIN)):
        fields[0] = f"layer({fields[0]}, grain{k}, {{grain{k}}})"
    for field in (1, 2):
        for k in range(len(_TINT_CELLS)):
            band = f"noise(0, 0, {{tint_across{k}}}, {{tint_down{k}}}, add({{seed}}, {10 * field + 10 + k}))"
            fields[field] = f"layer({fields[field]}, {band}, {{tint{field}_{k}}})"
    heights = ["0", "0"]
    for n in reversed(range(layers)):  # the first leads, and lies on top
        own = {
            "low": "layer(layer({low#}, patches, {patchy#}), roughness, {ragged#})",
            "mask": "relief(pattern#, low#, {width#})",
        }
        for side, name in enumerate(("pattern", "nearer")):
            own[name] = (
                f"fractal(layer({{left{side}#}}, warpx, {{warpx#}}), "
                f"layer({{top{side}#}}, warpy, {{warpy#}}), "
                "{across#}, {down#}, {seed#}, {a#}, {b#}, {c#})"
            )
            rise = f"relief({name}#, low#, {{bevel#}})"
            heights[side] = f"layer({heights[side]}, {rise}, {{relief#}})".replace("#", f"_{n}")
        shared |= {f"{name}_{n}": text.replace("#", f"_{n}") for name, text in own.items()}
        for f, (end, shuffle) in enumerate((("", 0.618034), ("1", 0.754878), ("2", 0.56984))):
            numbers = f"{{cover#}}, {{level{end}#}}, {{slope{end}#}}, {{tone{end}#}}, {shuffle}"
            fields[f] = f"coat({fields[f]}, pattern#, mask#, {numbers})".replace("#", f"_{n}")
    fields[0] = f"light({fields[0]}, {heights[0]}, {heights[1]})"
    return [
        f"squash(layer({{bias{f}}}, {text}, {{gain{f}}}))" for f, text in enumerate(fields)
    ], shared


class _Template(NamedTuple):
    nodes: NDArray[np.uint64]
    names: list[str]
    slots: NDArray[np.intp]  # the nodes that take numbers
    sources: NDArray[np.intp]  # and which of `names` each takes
    generators: NDArray[np.intp]  # the generators' nodes
    their_layers: NDArray[np.intp]


@cache
def _template(layers: int) -> _Template:
    trees, shared = _texts(layers)
    names = sorted(set(re.findall(r"{(\w+)}", "".join([*trees, *shared.values()]))))
    marks = {name: _MARK + number for number, name in enumerate(names)}
    genome = parse(
        [t.format(**marks) for t in trees], {k: t.format(**marks) for k, t in shared.items()}
    ).genome
    nodes = np.frombuffer(genome, NODE)
    slots = np.flatnonzero(nodes["code"] == CONSTANT)
    slots = slots[nodes["value"][slots] >= _MARK]
    generators = np.flatnonzero(nodes["code"] == _CODES[0])
    last_names = (names[int(value) - _MARK] for value in nodes["value"][generators - 1])
    their_layers = np.array([int(name.rpartition("_")[2]) for name in last_names])
    sources = nodes["value"][slots].astype(np.intp) - _MARK
    return _Template(
        np.frombuffer(genome, np.uint64), names, slots, sources, generators, their_layers
    )


def _numbers(recipes: Recipes) -> tuple[dict[str, Numbers], NDArray[np.intp]]:
    """What the templates' names stand for, and each layer's kind."""
    common, layers = recipe.decode(recipes)
    stretch = np.sqrt(common["grain_shape"])

    def stretched(prefix: str, cells: float | Numbers, suffix: object = "") -> None:
        common[f"{prefix}across{suffix}"] = np.rint(cells * stretch).clip(1, _FINEST)
        common[f"{prefix}down{suffix}"] = np.rint(cells / stretch).clip(1, _FINEST)

    for k, cells in enumerate(GRAIN):
        stretched("", cells, k)
    for k, cells in enumerate(_TINT_CELLS):
        stretched("tint_", cells, k)
    stretched("patch_", common["patch_cells"])
    common["warp_cells"] = np.rint(common["warp_cells"])
    common["warp_fine"] = common["warp_cells"] * 3 + 1

    kinds = layers["style"].astype(np.intp)
    across, down = layers["across"], layers["down"] = (
        np.rint(layers["across"]),
        np.rint(layers["down"]),
    )
    layers["across"] = across
    finest = np.maximum(across, down)
    # A warp moves a pattern by a share of its cells, and never so far that it folds.
    for axis, cells in (("x", across), ("y", down)):
        layers[f"warp{axis}"] = (
            0.25 * layers["warp"] / np.maximum(cells, common["warp_cells"][:, np.newaxis])
        )
    is_lit = np.abs(layers["relief"]) > 0.08
    layers["relief"] *= is_lit
    reach = (common["light_reach"] / 128)[:, np.newaxis] * is_lit
    for name, cells, turn in (("left", across, np.sin), ("top", down, np.cos)):
        layers[f"{name}0"] = layers[name] / cells
        way = turn(common["light_angle"].astype(float)).astype(np.float32)[:, np.newaxis]
        layers[f"{name}1"] = layers[f"{name}0"] - reach * way
    # Nothing may be finer than the search can see.
    is_fractal, is_wave = (_CODES[kinds] == TABLE.ops[name].code for name in ("fractal", "waves"))
    layers["a"] *= np.where(
        is_fractal,
        (22 / finest).clip(0, 1) ** 1.5,
        np.where(is_wave, ((50 / finest - 0.5) / 4).clip(0, 1), 1),
    )
    pixel = finest / 128 * np.where(is_wave, 1 + 8 * layers["a"], np.where(is_fractal, 0.6, 2))
    layers["width"] = np.hypot(layers["width"], pixel)
    layers["bevel"] = np.hypot(layers["bevel"], pixel)

    # The later layers are detail: together they stay weaker than the first.
    weights = ("level", "slope", "tone", "relief")
    strength = np.sqrt(
        sum(
            (layers[name] * share) ** 2
            for name, share in zip(weights, (1, 0.6, 0.5, 0.3), strict=True)
        )
    )
    restraint = (strength[:, :1] / (strength + 1e-6)).clip(0, 1)
    for name in weights:
        layers[name] = layers[name] * restraint

    active = np.arange(MAX_LAYERS) < common["layers"][:, np.newaxis]
    shown = (1 - layers["low"] - layers["width"] / 2).clip(0.05, 0.9) ** 2
    for f, end in enumerate(("", "1", "2")):
        level, slope, tone = (layers[name + end] * active for name in ("level", "slope", "tone"))
        bands = (
            [f"grain{k}" for k in range(len(GRAIN))]
            if not f
            else [f"tint{f}_{k}" for k in range(3)]
        )
        size = 0.3 * (level**2 + 0.5 * slope**2 + 0.5 * tone**2) + 0.05 * (
            layers["relief"] * active
        ) ** 2 * (not f)
        common[f"gain{f}"] = 1 / np.sqrt(
            size.sum(axis=1) + sum(common[b] ** 2 for b in bands) * 2 + 1e-4
        )
        common[f"bias{f}"] = -(level * shown + slope * 0.4).sum(axis=1) * common[f"gain{f}"]
    for name, values in layers.items():
        common |= {f"{name}_{n}": values[:, n] for n in range(MAX_LAYERS)}
    return common, kinds


def express(recipes: Recipes) -> Batch:
    numbers, kinds = _numbers(recipes)
    counts = recipe.layer_counts(recipes)
    batch = Batch(np.zeros(len(recipes), np.uintp), np.zeros(len(recipes), np.uint32), ())
    for count in np.unique(counts).tolist():
        template, chosen = _template(count), np.flatnonzero(counts == count)
        memory = np.tile(template.nodes, (len(chosen), 1))
        nodes = memory.view(NODE)
        values = np.array([numbers[name] for name in template.names], np.float32)[:, chosen]
        nodes["value"][:, template.slots] = values[template.sources].T
        nodes["code"][:, template.generators] = _CODES[kinds[chosen][:, template.their_layers]]
        lengths = np.full(len(chosen), len(template.nodes), np.uint32)
        batch = batch.replaced(chosen, Batch.over(memory, lengths))
    return batch
