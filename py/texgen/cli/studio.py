"""`studio`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Plugins, Threads, load_plugins


def studio(
    folder: Annotated[
        Path | None,
        Argument(
            metavar="[DIR]", help="A run, or a folder for runs. Default: texgen-studio, here."
        ),
    ] = None,
    port: Annotated[
        int | None, Option(metavar="N", min=0, max=65535, help="Default: 8347, or any free one.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    threads: Threads = None,
    plugin: Plugins = None,
) -> None:
    """Watch a search, pick favourites and breed them, in a browser. Prints the page's address."""
    import threading
    import webbrowser

    from ..studio.serving import serve

    def announce(address: str) -> None:
        print(address, flush=True)
        print("The studio is open. Ctrl-C saves any search and closes it.", file=sys.stderr)
        if not no_browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    load_plugins(plugin)
    serve(folder, port, threads, announce)
