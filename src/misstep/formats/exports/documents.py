"""What every format is given, and what it gives back."""

from dataclasses import dataclass
from typing import Literal

from misstep.quizzes.page_maps import PageMap
from misstep.records import InputError, Notice


@dataclass(frozen=True, slots=True, kw_only=True)
class Style:
    """How an export looks. Unless it is `single_sided`, a printed paper is padded to end on the back of a sheet."""

    title: str = "Quiz"
    paper: Literal["a4", "letter"] = "a4"
    single_sided: bool = False
    room_for_working: bool = False

    def __post_init__(self) -> None:
        if self.paper not in ("a4", "letter"):
            raise InputError(f"There is no paper size {self.paper!r}. Choose a4 or letter.")


@dataclass(frozen=True, slots=True)
class Document:
    """A file's content. Its name is the user's chosen stem, then `ending`: `.pdf` or `-key.pdf`."""

    ending: str
    purpose: str
    media_type: str
    data: bytes


@dataclass(frozen=True, slots=True)
class Pack:
    """A format's documents, the main one first, and what could not be carried into them.

    The `page_maps` of printed papers must be stored with the handout, or scans of those papers cannot be read.
    """

    documents: tuple[Document, ...]
    notices: tuple[Notice, ...] = ()
    page_maps: tuple[PageMap, ...] = ()
