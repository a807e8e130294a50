"""The outside judge of materials: how alike DINOv2 finds a photo and what texgen makes of it.

    pip install torch transformers
    python bench/likeness.py FOLDER [--time 60 | --evals N] [--set KEY=VALUE] [--out DIR]

A second call with the same --out judges the runs that are there.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import texgen
from texgen.imaging import images
from texgen.imaging.pixels import Pixels
from texgen.runs import config

SIDE = 128
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet


def reduced(pixels: Pixels) -> Image.Image:
    return images.to_image(pixels).convert("RGB").resize((SIDE, SIDE), Image.Resampling.LANCZOS)


def load_judge() -> Callable[[Image.Image], Any]:
    import torch
    from transformers import AutoModel

    model = AutoModel.from_pretrained("facebook/dinov2-small").eval()

    def class_token(image: Image.Image) -> Any:
        values = np.asarray(image.resize((224, 224), Image.Resampling.BICUBIC)) / 255
        batch = ((values - _MEAN) / _DEVIATION).astype(np.float32).transpose(2, 0, 1)[np.newaxis]
        with torch.no_grad():
            token = model(pixel_values=torch.from_numpy(batch)).last_hidden_state[0, 0].numpy()
        return token / np.linalg.norm(token)

    return class_token


def random_phase(image: Image.Image) -> Image.Image:
    """The baseline: the photo's own spectrum, under one random phase field for all channels."""
    phases = np.angle(np.fft.fft2(np.random.default_rng(0).normal(size=(SIDE, SIDE))))
    phases[0, 0] = 0
    spectrum = np.fft.fft2(np.asarray(image), axes=(0, 1)) * np.exp(1j * phases)[..., np.newaxis]
    return Image.fromarray(np.fft.ifft2(spectrum, axes=(0, 1)).real.clip(0, 255).astype(np.uint8))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--out", type=Path, default=Path("texgen-likeness"))
    parser.add_argument("--time", type=float)
    parser.add_argument("--evals", type=int)
    parser.add_argument("--set", action="append", default=[])
    given = parser.parse_args()
    options = {"seed": 1, "time": given.time, "evals": given.evals}
    photos = sorted(given.folder.glob("*.png"))
    for photo in photos:  # all first, so that the judge's threads never compete with a search
        if not (given.out / photo.stem).exists():
            own: dict[str, Any] = options | config.parse_assignments(given.set)
            texgen.evolve(photo, out=given.out / photo.stem, **own)

    judge, rows = load_judge(), []
    sheet = Image.new("RGB", (8 * SIDE, -(-len(photos) // 4) * SIDE), "white")
    print(f"{'':20}{'random phase':>14}{'texgen':>8}")
    for number, photo in enumerate(photos):
        target = reduced(images.read(photo))
        result = reduced(texgen.render(texgen.load(given.out / photo.stem / "best.json"), 512))
        wanted = judge(target)
        rows.append([wanted @ judge(other) for other in (random_phase(target), result)])
        print(f"{photo.stem:20}{rows[-1][0]:14.2f}{rows[-1][1]:8.2f}")
        for side, image in enumerate((target, result)):
            sheet.paste(image, ((2 * (number % 4) + side) * SIDE, number // 4 * SIDE))
    print("{:20}{:14.3f}{:8.3f}".format("mean", *np.mean(rows, axis=0)))
    sheet.save(given.out / "sheet.png")


if __name__ == "__main__":
    main()
