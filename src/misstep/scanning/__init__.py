"""Reading the letters that students marked on paper, from scans and photos. It needs the `scan` extra.

    pictures ─► qr_codes ─► darkness ─► perspective ─► flattening ─► shading ─► ink ─► answers

`reader.py` takes one picture through those steps. No model is asked, and no picture leaves the computer.
"""

from collections.abc import Iterator, Sequence
from functools import partial

from misstep.formats.sources import File, head_of, suffix_of
from misstep.parallel import in_batches, on_threads
from misstep.quizzes.handout import Handout
from misstep.quizzes.scanned_pages import PageFinder, PictureResult
from misstep.records.errors import missing_extra

SUFFIXES = (".pdf", ".jpg", ".jpeg", ".png", ".heic", ".heif", ".tif", ".tiff", ".webp")
_SIGNATURES = (b"%PDF-", b"\xff\xd8\xff", b"\x89PNG")
_AT_ONCE = 16
"""Pictures are handed to the threads this many at a time, so that an interrupted run soon stops."""


def is_scan(file: File) -> bool:
    """Whether a file is named as a PDF or a picture, or starts as one."""
    return suffix_of(file) in SUFFIXES or head_of(file, 8).startswith(_SIGNATURES)


class Pile:
    """The pictures in some files. Making one checks every file, so that a bad one is refused before any is read."""

    def __init__(self, files: Sequence[File]) -> None:
        try:
            from misstep.scanning import pictures, reader
        except ModuleNotFoundError:
            raise missing_extra("Marking from scans and photos", "scan") from None
        self._read_picture = reader.read_picture
        self._pictures = [picture for file in files for picture in pictures.pictures_in(file)]

    def __len__(self) -> int:
        return len(self._pictures)

    def read(self, handouts: Sequence[Handout]) -> Iterator[list[PictureResult]]:
        """For each picture in turn, what became of the pages in it."""
        read = partial(self._read_picture, finder=PageFinder(handouts))
        for pictures in in_batches(self._pictures, _AT_ONCE):
            yield from on_threads(read, pictures)
