"""A progress bar that quick work never shows, nor pays to import."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic

_PATIENCE = 1.0  # seconds


@contextmanager
def bar_if_slow(jobs: int = 1) -> Iterator[Callable[[int, int], None]]:
    """For `progress(done, total)` from each job in turn."""
    due, finished = monotonic() + _PATIENCE, 0
    bars: list[Callable[[int, int], None]] = []

    with ExitStack() as showing:

        def progress(done: int, total: int) -> None:
            nonlocal finished
            share = (finished + done / total) / jobs
            finished += done == total
            if not bars and share < 1 and monotonic() > due:
                from .display import counting

                bars.append(showing.enter_context(counting()))
            for show in bars:
                show(int(1000 * share), 1000)

        yield progress
