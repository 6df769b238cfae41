"""Long PDFs, made in parts. Typst holds a whole document in memory, at about half a megabyte for each question."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import TypeVar

from misstep.parallel import in_batches

T = TypeVar("T")

QUESTIONS_AT_ONCE = 400


def in_parts(items: Sequence[T], *, questions_each: int) -> list[Sequence[T]]:
    """Papers or sheets, in groups that are small enough to typeset at once."""
    return in_batches(items, max(1, QUESTIONS_AT_ONCE // max(1, questions_each)))


def joined(parts: Sequence[T], typeset: Callable[[T, int], bytes], *, on_new_sheets: bool = False) -> bytes:
    """One PDF of all the parts. `typeset` is given a part and the number of its first page.

    With `on_new_sheets`, a blank page is added where a part would otherwise start on the back of a sheet.
    """
    if len(parts) == 1:
        return typeset(parts[0], 1)
    from pypdf import PdfReader, PdfWriter

    writer = PdfWriter()
    for part in parts:
        if on_new_sheets and len(writer.pages) % 2:
            writer.add_blank_page()
        reader = PdfReader(BytesIO(typeset(part, len(writer.pages) + 1)))
        writer.append(reader, import_outline=False)
        writer.reset_translation(reader)  # Otherwise the writer keeps every reader.
        writer.metadata = reader.metadata
    writer.compress_identical_objects()  # Each part has its own copy of the pictures.
    writer.write(whole := BytesIO())
    return whole.getvalue()
