"""`render` and `score`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Backend, Json, Plugins, Preset, Settings, Threads, load_adjusted, load_plugins


def render(
    tree: Annotated[Path, Argument(metavar="TREE.json", help="A tree file.")],
    size: Annotated[
        str, Option(metavar="N|WxH", help="The longer side, or width and height.")
    ] = "1024",
    out: Annotated[
        Path | None, Option("--out", "-o", help="Default: TREE.png in the current folder.")
    ] = None,
    settings: Settings = None,
    backend: Backend = None,
    threads: Threads = None,
    emit_c: Annotated[
        bool, Option("--emit-c", help="Print the tree's generated C instead of drawing.")
    ] = False,
) -> None:
    """Draw a tree file at any size."""
    from .. import files, images, rendering

    texture = load_adjusted(tree, settings)
    if emit_c:
        if out is None:
            print(rendering.emit_c(texture), end="")
        else:
            files.write(out, rendering.emit_c(texture))
        return
    out = out or Path(f"{tree.stem}.png")
    image_format = images.format_of(out)
    with files.replacing(out) as file:  # opened first, so that a bad path fails before the work
        images.encode(
            rendering.render(texture, size, threads, backend or "auto"), file, image_format
        )
    print(out)


def score(
    target: Annotated[Path, Argument(help="The picture to match.")],
    image: Annotated[Path, Argument(help="A picture of the same shape, or a tree file.")],
    fitness: Annotated[
        str, Option(metavar="NAME", help="A measure, a sum such as a=1,b=2, or a behaviour.")
    ] = "wavelet",
    preset: Preset = None,
    plugin: Plugins = None,
    as_json: Json = False,
) -> None:
    """Measure how far a picture is from a target. Lower is better."""
    from .. import measures

    load_plugins(plugin)
    value = measures.score(target, image, fitness, preset)
    print(json.dumps({"value": value, "fitness": fitness, "preset": preset}) if as_json else value)
