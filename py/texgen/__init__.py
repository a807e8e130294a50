"""Evolve procedural textures: formulas of x and y that draw something like a picture."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .directing.knob import Knob as Knob
    from .directing.panel import adjust as adjust
    from .directing.panel import knobs as knobs
    from .drawing.rendering import emit_c as emit_c
    from .drawing.rendering import render as render
    from .drawing.rendering import render_many as render_many
    from .drawing.saving import save_image as save_image
    from .errors import TexgenError as TexgenError
    from .experiments.running import experiment as experiment
    from .exports.formats import EXPORT_FORMATS as EXPORT_FORMATS
    from .exports.formats import export as export
    from .exports.formats import export_text as export_text
    from .eye.breeding import between as between
    from .eye.breeding import breed as breed
    from .eye.breeding import mutate as mutate
    from .eye.breeding import random_textures as random_textures
    from .eye.favourites import Favourites as Favourites
    from .live.run import LiveRun as LiveRun
    from .live.run import start_run as start_run
    from .measuring.scoring import score as score
    from .native.align import Costs as Costs
    from .reports.building import report as report
    from .runs.evolving import evolve as evolve
    from .runs.evolving import resume as resume
    from .runs.results import Run as Run
    from .runs.series import Series as Series
    from .runs.series import SeriesInterrupted as SeriesInterrupted
    from .runs.series import evolve_many as evolve_many
    from .runs.series import resume_many as resume_many
    from .runs.session import Interrupted as Interrupted
    from .semantic.animation import save_morph as save_morph
    from .semantic.blending import align as align
    from .semantic.blending import blend as blend
    from .semantic.crossing import cross as cross
    from .semantic.crossing import cross_many as cross_many
    from .semantic.morphing import Morph as Morph
    from .semantic.morphing import morph as morph
    from .semantic.morphing import still as still
    from .semantic.sheet import crossover_sheet as crossover_sheet
    from .trees.texture import Texture as Texture
    from .trees.texture import parse as parse
    from .trees.treefile import load as load
    from .trees.treefile import save as save

# Names load on first use, so that a command pays only for what it runs.
_HOMES = {
    "TexgenError": "errors",
    "score": "measuring.scoring",
    "emit_c": "drawing.rendering",
    "render": "drawing.rendering",
    "render_many": "drawing.rendering",
    "save_image": "drawing.saving",
    "report": "reports.building",
    "experiment": "experiments.running",
    "Interrupted": "runs.session",
    "evolve": "runs.evolving",
    "resume": "runs.evolving",
    "Run": "runs.results",
    "evolve_many": "runs.series",
    "resume_many": "runs.series",
    "Series": "runs.series",
    "SeriesInterrupted": "runs.series",
    "LiveRun": "live.run",
    "start_run": "live.run",
    "Favourites": "eye.favourites",
    "between": "eye.breeding",
    "breed": "eye.breeding",
    "mutate": "eye.breeding",
    "random_textures": "eye.breeding",
    "Texture": "trees.texture",
    "parse": "trees.texture",
    "load": "trees.treefile",
    "save": "trees.treefile",
    "Knob": "directing.knob",
    "knobs": "directing.panel",
    "adjust": "directing.panel",
    "EXPORT_FORMATS": "exports.formats",
    "export": "exports.formats",
    "export_text": "exports.formats",
    "Costs": "native.align",
    "align": "semantic.blending",
    "blend": "semantic.blending",
    "cross": "semantic.crossing",
    "cross_many": "semantic.crossing",
    "crossover_sheet": "semantic.sheet",
    "Morph": "semantic.morphing",
    "morph": "semantic.morphing",
    "still": "semantic.morphing",
    "save_morph": "semantic.animation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'texgen' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
