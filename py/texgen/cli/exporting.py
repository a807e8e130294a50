"""`export` and `info`."""

import json
from collections.abc import Callable
from dataclasses import asdict
from os.path import realpath
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import TexgenError
from .options import Json, Settings, load_adjusted

Tree = Annotated[Path, Argument(metavar="TREE.json", help="A tree file.")]


def export(
    tree: Tree,
    to: Annotated[
        str, Option(metavar="FORMAT", help="glsl, shadertoy, godot, hlsl or c.")
    ] = "glsl",
    out: Annotated[
        Path | None,
        Option(
            "--out",
            "-o",
            help="Default: named after the tree, in the current folder. - prints source code.",
        ),
    ] = None,
    settings: Settings = None,
    height: Annotated[
        bool | None, Option("--height", help="Source code: add the unlit colour and the height.")
    ] = None,
    name: Annotated[
        str | None,
        Option(metavar="WORD", help="Source code: the function's name. Default: texgen."),
    ] = None,
) -> None:
    """Write a texture for a game engine, a 3-D program or your own code."""
    from ..exports import formats

    given: dict[str, Any] = {"height": height, "name": name}
    options = {option: value for option, value in given.items() if value is not None}
    suffix = formats.format_named(to, options).suffix
    texture = load_adjusted(tree, settings)
    if out == Path("-"):
        print(formats.export_text(texture, to, **options), end="")
        return
    out = out or Path(tree.stem + suffix)
    if realpath(out) == realpath(tree):
        raise TexgenError(f"{out} is the tree file itself; name another file with -o")
    print(*formats.export(texture, to, out, **options), sep="\n")


def info(tree: Tree, settings: Settings = None, as_json: Json = False) -> None:
    """Describe a texture, and list the knobs that --set can turn."""
    from ..directing.panel import knobs

    texture = load_adjusted(tree, settings)
    found = knobs(texture)
    if as_json:
        facts = {"nodes": len(texture), "channels": texture.channels, "aspect": texture.aspect}
        print(json.dumps(facts | {"knobs": list(map(asdict, found))}, indent=2))
        return
    kind = "grey" if texture.channels == 1 else "colour"
    print(f"{len(texture):,} nodes, {kind}, {':'.join(map(str, texture.aspect))}\n")
    width = max(len(knob.name) for knob in found) + 2
    print(f"{'knob':{width}}{'value':12}range")
    for knob in found:
        span = "#rrggbb" if knob.kind == "colour" else f"{knob.low:g} to {knob.high:g}"
        print(f"{knob.name:{width}}{knob.value!s:12}{span}{', whole' * (knob.kind == 'whole')}")


COMMANDS: tuple[Callable[..., None], ...] = (export, info)
