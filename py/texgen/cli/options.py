"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

from typer import Option

Threads = Annotated[
    int | None, Option(metavar="N", help="Threads. Default: one for each CPU available.")
]
Backend = Annotated[
    str | None, Option(metavar="auto|tape|jit|numpy", help="What draws the pixels. Default: auto.")
]
Preset = Annotated[
    str | None, Option(metavar="thesis", help="The thesis's parameters and published measures.")
]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Do the work on the Dask cluster at this address.")
]
Plugins = Annotated[
    list[Path] | None,
    Option(metavar="FILE.py", help="Run this file for its measures and operators. Repeatable."),
]


def load_plugins(paths: list[Path] | None) -> None:
    for path in paths or ():
        from .. import plugins

        plugins.load(path)
