"""Opening scans and photos as grey pictures, one page at a time, so that memory does not grow with the pile."""

import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import TypeAlias, TypeVar

import cv2
import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError
from pillow_heif import register_heif_opener

from misstep.formats.sources import File, Upload, head_of
from misstep.records import InputError

Grey: TypeAlias = NDArray[np.uint8]
"""A picture, [rows, columns]."""
Pixel = TypeVar("Pixel", bound=np.generic)

MOST_PAGES = 1000
MOST_PIXELS = 80_000_000
_FORMATS = ("JPEG", "PNG", "HEIF", "TIFF", "WEBP")
_PDFIUM = threading.Lock()  # PDFium is not thread-safe, even across documents.

register_heif_opener(thumbnails=False)


@dataclass(frozen=True, slots=True)
class PictureInFile:
    """One of a file's `count` pictures, counted from 0."""

    file: File
    index: int
    count: int

    @property
    def name(self) -> str:
        return f"{self.file.name}, page {self.index + 1}" if self.count > 1 else self.file.name

    def load(self, long_side: int) -> Grey:
        """The picture, with no more than about `long_side` pixels along its longer side."""
        if _is_pdf(self.file):
            with _open_pdf(self.file, self.name) as document, closing(document[self.index]) as page:
                bitmap = page.render(scale=long_side / max(page.get_size()), grayscale=True)
                with closing(bitmap):
                    return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)
        with _open_image(self.file, self.name) as image:
            image.seek(self.index)
            scale = 0.9 * long_side / max(image.size)
            image.draft("L", (math.ceil(image.width * scale), math.ceil(image.height * scale)))
            return shrunk(_as_grey(image), long_side / max(image.size))


def pictures_in(file: File) -> list[PictureInFile]:
    """A file's pictures. One that is damaged, locked or past the limits is refused before any of it is decoded."""
    if _is_pdf(file):
        with _open_pdf(file, file.name) as document:
            count = _checked_count(file, len(document))
        for index in range(count):
            _check_pdf_page(PictureInFile(file, index, count))
    else:
        with _open_image(file, file.name) as image:
            # The further frames of any other format are previews or depth maps.
            count = _checked_count(file, getattr(image, "n_frames", 1) if image.format == "TIFF" else 1)
            for index in range(count):
                image.seek(index)
                _check_size(file.name, *image.size)
    return [PictureInFile(file, index, count) for index in range(count)]


def shrunk(picture: Grey, scale: float) -> Grey:
    """The picture at a smaller scale. It is never enlarged."""
    if scale >= 1:
        return picture
    height, width = (max(1, round(side * scale)) for side in picture.shape)
    # Interpolating is several times quicker than averaging, and skips no pixel when the scale is near 1.
    interpolation = cv2.INTER_LINEAR if scale > 0.75 else cv2.INTER_AREA
    return np.asarray(cv2.resize(picture, (width, height), interpolation=interpolation))


def reduced(picture: NDArray[Pixel], times: int) -> NDArray[Pixel]:
    """The picture so many times smaller. Averaging whole blocks of pixels is far quicker than `shrunk`."""
    height, width = (max(1, side // times) for side in picture.shape)
    whole_blocks = np.asarray(picture[: height * times, : width * times])
    return np.asarray(cv2.resize(whole_blocks, (width, height), interpolation=cv2.INTER_AREA), picture.dtype)


def _is_pdf(file: File) -> bool:
    return b"%PDF-" in head_of(file, 1024)


def _as_grey(image: Image.Image) -> Grey:
    # Pillow would clip values of more than eight bits, rather than scale them.
    if image.mode.startswith("I;16"):
        return np.asarray(np.asarray(image) >> 8, np.uint8)
    if image.mode in ("I", "F"):  # These have no fixed range, so the lightest pixel is taken as white.
        values = np.asarray(image)
        return np.asarray(cv2.convertScaleAbs(values, alpha=255 / (float(values.max()) or 1)), np.uint8)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.asarray(image.convert("L"))


def _checked_count(file: File, count: int) -> int:
    if count > MOST_PAGES:
        raise InputError(f"{file.name}: it has {count:,} pages, and the limit is {MOST_PAGES:,}. Split it.")
    return count


def _check_pdf_page(picture: PictureInFile) -> None:
    with _open_pdf(picture.file, picture.name) as document, closing(document[picture.index]) as page:
        for image in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
            _check_size(picture.name, *image.get_px_size())


def _check_size(name: str, width: int, height: int) -> None:
    if width * height > MOST_PIXELS:
        raise _too_large(name)


def _too_large(name: str) -> InputError:
    return InputError(
        f"{name}: the picture has more than {MOST_PIXELS // 10**6} million pixels. "
        "Scan at 200 or 300 dpi, or use the camera's ordinary size."
    )


@contextmanager
def _open_pdf(file: File, name: str) -> Iterator[pdfium.PdfDocument]:
    """An open document keeps every picture that it has read, so it is opened afresh for each page."""
    try:
        with _PDFIUM, closing(pdfium.PdfDocument(file.data if isinstance(file, Upload) else file)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError(f"{name}: it is encrypted. Save or scan it again without a password.") from error
        raise InputError(f"{name}: this PDF is damaged or empty. Scan it again.") from error


@contextmanager
def _open_image(file: File, name: str) -> Iterator[Image.Image]:
    try:
        with Image.open(BytesIO(file.data) if isinstance(file, Upload) else file, formats=_FORMATS) as image:
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large(name) from error
    except UnidentifiedImageError as error:
        raise InputError(f"{name}: this is not a picture. Give a PDF, JPEG, PNG, HEIC, TIFF or WebP file.") from error
    except (OSError, ValueError, EOFError, SyntaxError, RuntimeError) as error:  # Each decoder has its own.
        raise InputError(f"{name}: this picture is damaged or cut short. Copy it or take it again.") from error
