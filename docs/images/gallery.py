"""Draws the README's gallery, from scikit-image's CC0 photos and texgen's own sample."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from skimage import data

import texgen

SIDE, GAP, TAKES = 192, 4, 3


def row(target, **options):
    with TemporaryDirectory() as folder:
        run = texgen.evolve(target, out=folder, seed=1, **options)
        wanted = Image.open(run.folder / "target.png").convert("RGB")
    takes = {}
    for elite in sorted(run.elites, key=lambda elite: elite.fitness):
        if elite.island == 1:
            takes.setdefault(elite.cell // 7, elite.texture)  # the best of each column
    textures = [run.best, *list(takes.values())[1 : 1 + TAKES]]
    return [wanted, *(Image.fromarray(texgen.render(at, 3 * SIDE).squeeze()) for at in textures)]


rows = [
    row(data.coffee(), crop=(470, 270, 600, 400), evals=100_000),
    row(data.brick(), crop=(98, 0, 402, 0, 478, 512, 17, 512), evals=100_000),
    row(data.gravel(), crop=(0, 0, 256, 256), evals=100_000),
    row(None, fitness="wavelet"),
]
step = SIDE + GAP
page = Image.new("RGB", ((2 + TAKES) * step - GAP, len(rows) * step - GAP), "white")
for y, pictures in enumerate(rows):
    for x, picture in enumerate(pictures):
        page.paste(picture.resize((SIDE, SIDE), Image.Resampling.LANCZOS), (x * step, y * step))
page.save(Path(__file__).with_name("gallery.png"), optimize=True)
