"""Draws the README's gallery, from scikit-image's CC0 photos and texgen's own sample."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from skimage import data

import texgen
from texgen.imaging import images
from texgen.runs.evolving import SAMPLE

SIDE, GAP, TAKES = 192, 4, 3


def row(target, **options):
    with TemporaryDirectory() as folder:
        run = texgen.evolve(target, out=folder, seed=1, **options)
    takes = {}
    for elite in sorted(run.elites, key=lambda elite: elite.fitness):
        if elite.island == 1:
            takes.setdefault(elite.cell // 7, elite.texture)  # the best of each column
    textures = [run.best, *list(takes.values())[1 : 1 + TAKES]]
    return [images.read(target), *(texgen.render(texture, 2 * SIDE) for texture in textures)]


rows = [row(photo, evals=100_000) for photo in (data.gravel()[:256, :256], data.grass())]
rows.append(row(SAMPLE, fitness="wavelet"))
step = SIDE + GAP
page = Image.new("RGB", ((2 + TAKES) * step - GAP, len(rows) * step - GAP), "white")
for y, pictures in enumerate(rows):
    for x, picture in enumerate(pictures):
        page.paste(images.to_image(images.resized(picture, SIDE, SIDE)), (x * step, y * step))
page.save(Path(__file__).with_name("gallery.png"), optimize=True)
