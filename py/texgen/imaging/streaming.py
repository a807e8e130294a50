"""Writes a JPEG or a TIFF a band at a time. Pillow would hold the whole picture."""

import struct
from collections.abc import Iterable
from io import BytesIO
from typing import BinaryIO

from PIL.ExifTags import Base as Tag

from . import images, png
from .pixels import Pixels

# Markers of ITU-T T.81, table B.1.
_FRAME, _FIRST_RESTART, _END, _SCAN, _RESTART_INTERVAL = 0xFFC0, 0xFFD0, 0xFFD9, 0xFFDA, 0xFFDD
_BLOCK = 8


def jpeg_band(pixels: Pixels, quality: int) -> bytes:
    with BytesIO() as file:
        images.encode_with_pillow(images.to_image(pixels), file, "JPEG", quality)
        return file.getvalue()


def _segment(jpeg: bytes, wanted: int) -> slice:
    start = 2
    while True:
        marker, length = struct.unpack_from(">HH", jpeg, start)
        if marker == wanted:
            return slice(start, start + 2 + length)
        start += 2 + length


def write_jpeg(file: BinaryIO, bands: Iterable[bytes], height: int) -> None:
    """Each band is a JPEG with the same tables, and becomes one restart interval of the file.

    All but the last must have the same height, a multiple of 8.
    """
    for number, band in enumerate(bands):
        scan = _segment(band, _SCAN)
        if number:
            file.write(struct.pack(">H", _FIRST_RESTART + (number - 1) % 8))
        else:
            head, size_at = bytearray(band[: scan.start]), _segment(band, _FRAME).start + 5
            rows, columns = struct.unpack_from(">HH", head, size_at)
            struct.pack_into(">H", head, size_at, height)
            blocks = -(-rows // _BLOCK) * -(-columns // _BLOCK)
            file.writelines([head, struct.pack(">HHH", _RESTART_INTERVAL, 4, blocks), band[scan]])
        file.write(band[scan.stop : -2])
    file.write(struct.pack(">H", _END))


def write_tiff(
    file: BinaryIO, bands: Iterable[Pixels], size: tuple[int, int], channels: int
) -> None:
    """Uncompressed, as one strip."""
    from PIL.TiffImagePlugin import ImageFileDirectory_v2

    tags = ImageFileDirectory_v2()
    tags[Tag.ImageWidth], tags[Tag.ImageLength] = size
    tags[Tag.SamplesPerPixel], tags[Tag.BitsPerSample] = channels, (8,) * channels
    tags[Tag.Compression], tags[Tag.PhotometricInterpretation] = 1, {1: 1, 3: 2}[channels]
    tags[Tag.RowsPerStrip], tags[Tag.StripByteCounts] = size[1], size[0] * size[1] * channels
    tags[Tag.StripOffsets] = 0  # Pillow counts it from the end of the tags
    tags[Tag.Software] = png.SOFTWARE
    tags.save(file)
    file.writelines(band.data for band in bands)
