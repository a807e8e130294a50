"""Image files to and from 8-bit sRGB pixels."""

import io
import warnings
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, TypeAlias

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from . import files
from .errors import TexgenError
from .files import PathLike
from .rendering import Pixels, fit_within

ImageSource: TypeAlias = PathLike | Pixels

MAX_MEGAPIXELS = 120
MAX_SIDE = 65_535

_READABLE = ("PNG", "JPEG", "WEBP", "TIFF", "GIF", "BMP")
_WRITABLE = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}
_WRITABLE |= {".tif": "TIFF", ".tiff": "TIFF"}
# Higher PNG levels take several times as long for a few percent.
_OPTIONS = {"PNG": {"compress_level": 2}, "JPEG": {"quality": 95}, "WEBP": {"quality": 95}}
_PROFILE_MODES = {"GRAY": "L", "RGB ": "RGB", "CMYK": "CMYK"}


def _to_eight_bits(image: Image.Image) -> Image.Image:
    """Pillow's own conversion clips deep grey at 255 instead of scaling it."""
    if image.mode != "F" and not image.mode.startswith("I"):
        return image
    values = np.nan_to_num(np.asarray(image))
    levels = np.rint(values.astype(np.float32) * (255 if image.mode == "F" else 1 / 257))
    shallow = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    if "transparency" in image.info:
        shallow.putalpha(Image.fromarray(values != image.info["transparency"]))
    return shallow


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        from PIL import ImageCms

        # Viewers ignore a profile that is damaged or does not fit the pixels, and so do we.
        with suppress(OSError, KeyError, ImageCms.PyCMSError):
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            mode = _PROFILE_MODES[source.profile.xcolor_space]
            if mode == image.mode or (mode, image.mode) == ("RGB", "L"):
                srgb = ImageCms.createProfile("sRGB")
                transform = ImageCms.buildTransform(source, srgb, mode, "RGB")
                return transform.apply(image.convert(mode))
    return image.convert("RGB")


def _decode(path: PathLike, longest: int | None) -> Image.Image:
    too_large = TexgenError(
        f"{path} is too large; the limit is {MAX_MEGAPIXELS} megapixels and {MAX_SIDE:,} a side"
    )
    with files.explained("read", path), Path(path).open("rb") as file:
        try:
            with warnings.catch_warnings(action="ignore"):
                image = Image.open(file, formats=_READABLE)
                if image.width * image.height > MAX_MEGAPIXELS * 1e6 or max(image.size) > MAX_SIDE:
                    raise too_large
                if longest:
                    image.draft(None, (4 * longest, 4 * longest))
                ImageOps.exif_transpose(image, in_place=True)
        except TexgenError:
            raise
        except Image.DecompressionBombError:
            raise too_large from None
        except UnidentifiedImageError:
            raise TexgenError(
                f"{path} is damaged or is not a PNG, JPEG, WebP, TIFF, GIF or BMP image"
            ) from None
        except Exception as error:  # decoders raise many kinds
            raise TexgenError(f"{path} is truncated or damaged ({error})") from None
    return image


def to_image(pixels: Pixels) -> Image.Image:
    channels = pixels.shape[2:]
    if pixels.dtype != np.uint8 or pixels.ndim < 2 or channels not in ((), (1,), (3,), (4,)):
        raise TexgenError(
            "a picture array must be uint8, [height, width] or with 1, 3 or 4 channels"
        )
    if not pixels.size or max(pixels.shape) > MAX_SIDE:
        raise TexgenError(f"a picture must have 1 to {MAX_SIDE:,} pixels a side")
    return Image.fromarray(pixels[..., 0] if channels == (1,) else pixels)


def read(source: ImageSource, longest: int | None = None, *, drop_alpha: bool = False) -> Pixels:
    """A picture as `[height, width, 3]`, reduced if a side exceeds `longest`.

    Transparent pixels are laid over white, unless `drop_alpha` shows the colours stored there.
    """
    image = to_image(source) if isinstance(source, np.ndarray) else _decode(source, longest)
    profile = image.info.get("icc_profile")
    image = _to_eight_bits(image)
    alpha = None
    if image.has_transparency_data:
        grey = Image.getmodebase(image.mode) == "L" and image.mode != "P"
        image = image.convert("RGBA")
        alpha = None if drop_alpha else image.getchannel("A")
        image = image.convert("L" if grey else "RGB")
    image = _to_srgb(image if image.mode in ("L", "CMYK") else image.convert("RGB"), profile)
    if alpha is not None:
        image = Image.composite(image, Image.new("RGB", image.size, "white"), alpha)
    pixels = image if not longest or max(image.size) <= longest else _reduced(image, longest)
    return np.asarray(pixels)


def _reduced(image: Image.Image, longest: int) -> Image.Image:
    return image.resize(fit_within(longest, *image.size), Image.Resampling.LANCZOS, reducing_gap=4)


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    return np.asarray(to_image(pixels).resize((width, height), Image.Resampling.LANCZOS))


def fingerprint(pixels: Pixels) -> str:
    return sha256(repr(pixels.shape).encode() + pixels.tobytes()).hexdigest()


def format_of(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _WRITABLE:
        raise TexgenError(f"cannot tell what to write to {path}; end it in {', '.join(_WRITABLE)}")
    return _WRITABLE[suffix]


def encode(pixels: Pixels, file: BinaryIO, image_format: str) -> None:
    try:
        to_image(pixels).save(file, image_format, **_OPTIONS.get(image_format, {}))
    except ValueError as error:
        raise TexgenError(f"cannot write this picture as {image_format} ({error})") from error


def write(path: PathLike, pixels: Pixels) -> None:
    image_format = format_of(path)
    with files.replacing(path) as file:
        encode(pixels, file, image_format)
