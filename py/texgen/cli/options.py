"""Options that several commands take."""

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
