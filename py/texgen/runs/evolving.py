"""`evolve` and `resume`: a search, kept safe in a folder."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from msgspec.structs import replace

from .. import backends, files, images
from .. import config as configs
from ..errors import TexgenError, within
from ..files import PathLike
from ..images import ImageSource
from ..rendering import Pixels
from ..search.epoch import Archipelago
from ..search.loop import Row, Search, SearchState, comparable_islands
from ..settings import Settings
from . import checkpoint, results
from . import folder as folders
from .results import Run

SAMPLE = Path(__file__).parents[1] / "data" / "sample.png"

CHECKPOINT_SECONDS = 3.0
_CHECKPOINT_SHARE = 0.02  # of the run's time, at most; a slow disk gets fewer


@dataclass(frozen=True)
class Progress:
    folder: Path
    settings: Settings
    state: SearchState
    seconds: float  # of searching, before any resume too

    @property
    def latest(self) -> tuple[Row, ...]:
        """Each island's last line of the history."""
        return self.state.history[-1][-len(self.state.islands) :] if self.state.history else ()

    @property
    def best_fitness(self) -> float:
        islands = (self.state.islands[number] for number in comparable_islands(self.settings))
        return min(float(island.champion.fitness.min(initial=np.inf)) for island in islands)


Watcher: TypeAlias = Callable[[Progress], object]


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped the search. `run` is what it had found, which has been saved."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"the run so far is in {run.folder}")
        self.run = run


def _store_config(folder: Path, settings: Settings) -> None:
    stored = replace(settings, target=folders.TARGET, threads=None)
    files.write(folder / folders.CONFIG, configs.dumps(stored), durable=True)


def _search(
    folder: Path,
    settings: Settings,
    target: Pixels,
    state: SearchState,
    earlier_seconds: float,
    progress: Watcher | None,
) -> Run:
    start, end = time.monotonic(), "evaluations"
    pixels = target.shape[0] * target.shape[1]
    search = Search(settings, pixels, Archipelago(settings, target))

    def seconds() -> float:
        return earlier_seconds + time.monotonic() - start

    def save() -> None:
        checkpoint.save(folder / folders.CHECKPOINT, settings, state, seconds())

    try:
        due = start + CHECKPOINT_SECONDS
        for state in search.generations(state, settings.evaluations):  # noqa: B020
            now = time.monotonic()
            if progress:
                progress(Progress(folder, settings, state, seconds()))
            if settings.time is not None and seconds() >= settings.time:
                end = "time"
                break
            if now >= due:
                save()
                due = now + max(CHECKPOINT_SECONDS, (time.monotonic() - now) / _CHECKPOINT_SHARE)
        spent = settings.evaluations if end == "evaluations" else None
        final = search.conclude(state, spent or state.evaluations)
    except KeyboardInterrupt:
        if not state.evaluations:
            raise
        end, final = "interrupt", search.conclude(state, state.evaluations)
    save()
    if end == "time":  # the count, unlike the time, repeats the run
        _store_config(folder, replace(settings, evaluations=final.evaluations, time=None))
    if progress:
        progress(Progress(folder, settings, final, seconds()))
    run = results.collect(folder, settings, target, final, seconds(), end)
    results.write(run, target)
    if end == "interrupt":
        raise Interrupted(run)
    return run


def _with_backend(settings: Settings) -> Settings:
    return replace(settings, backend=backends.usable(settings.backend))


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in options.items() if value is not None}
    if "evals" in given:
        given["evaluations"] = given.pop("evals")
    return {key: v.item() if isinstance(v, np.generic) else v for key, v in given.items()}


def evolve(
    target: ImageSource | None = None,
    *,
    config: PathLike | Mapping[str, Any] | None = None,
    out: PathLike | None = None,
    progress: Watcher | None = None,
    **options: Any,
) -> Run:
    """Search for textures like `target`, a file or an array, and write the run to a new folder.

    `options` are keys of the config (`engine`, `fitness`, `preset`, `evals`, `time`, `seed`,
    `threads`, `backend` and the rest), and they override `config`. `progress` is called after
    each generation. Ctrl-C saves the run and raises `Interrupted`.
    """
    return evolve_with(target, config, options, out, progress)


def evolve_with(
    target: ImageSource | None,
    config: PathLike | Mapping[str, Any] | None,
    options: Mapping[str, Any],
    out: PathLike | None,
    progress: Watcher | None = None,
) -> Run:
    """`evolve`, for options that come from outside and may have any name."""
    base = dict(config or {}) if isinstance(config, Mapping | None) else configs.read(config)
    given = _given(options)
    if given.keys() & {"evaluations", "time"}:  # a new budget replaces the old one whole
        base = {key: value for key, value in base.items() if key not in ("evaluations", "time")}
    settings = configs.resolve(configs.overridden(base, given))
    source = (settings.target or SAMPLE) if target is None else target
    pixels = images.read(source, settings.size, drop_alpha=settings.published)
    settings = _with_backend(settings)
    folder = folders.create(out, "run" if isinstance(source, np.ndarray) else Path(source).stem)
    with folders.held(folder):
        folders.require_empty(folder)
        images.write(folder / folders.TARGET, pixels)
        _store_config(folder, settings)
        return _search(folder, settings, pixels, SearchState.empty(settings), 0.0, progress)


def resume(
    folder: PathLike,
    *,
    evals: int | None = None,
    time: float | None = None,
    threads: int | None = None,
    backend: str | None = None,
    progress: Watcher | None = None,
) -> Run:
    """Finish a run, or extend it to `evals` evaluations in all or by `time` seconds.

    The result is that of an unbroken run of the same evaluations.
    """
    folder = Path(folder)
    if not (folder / folders.CONFIG).is_file():
        raise TexgenError(f"{folder} is not a run: it has no {folders.CONFIG}")
    with folders.held(folder):
        stored = configs.read(folder / folders.CONFIG)
        if evals is not None or time is not None:
            stored = {key: v for key, v in stored.items() if key not in ("evaluations", "time")}
        given = _given({"evals": evals, "time": time, "threads": threads, "backend": backend})
        with within(folder / folders.CONFIG):
            settings = configs.resolve(stored | given)
        target = images.read(folder / folders.TARGET, settings.size)
        state, seconds = SearchState.empty(settings), 0.0
        if (folder / folders.CHECKPOINT).exists():
            state, seconds = checkpoint.load(folder / folders.CHECKPOINT, settings)
        done = max(state.evaluations, results.evaluations_in(folder))
        if settings.evaluations is not None and settings.evaluations < done:
            raise TexgenError(f"{folder} has made {done:,} evaluations already; ask for more")
        if time is not None:
            settings = replace(settings, time=seconds + time)
        settings = _with_backend(settings)
        _store_config(folder, settings)
        for draft in folder.rglob(".*.part"):
            draft.unlink()
        return _search(folder, settings, target, state, seconds, progress)
