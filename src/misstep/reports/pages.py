"""The templates' environment: what every page of Misstep starts from."""

from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from jinja2 import BytecodeCache, ChoiceLoader, Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from misstep.compiled import bytecode_folder
from misstep.records import Picture, Source
from misstep.records.diagnoses import SUSPECTED, Status
from misstep.records.run import DIAGNOSED
from misstep.reports.options import TypesetOption, typeset_options
from misstep.reports.typeset import typeset
from misstep.reports.wording import (
    ASK_THEM,
    HOW_GROUPED,
    NO_KNOWN_CAUSE,
    SOURCES,
    count,
    day,
    how_personal,
    per_cent,
    question_numbers,
    said_and_calculated,
    sentence,
    whole_per_cent,
)

TEMPLATES = Path(__file__).parent / "templates"
STYLESHEET = TEMPLATES / "misstep.css"


@cache
def environment(*folders: Path) -> Environment:
    """Templates from `folders`, then the shared `base.html`, `macros.html` and `misstep.css`. Values are escaped."""
    pages = Environment(
        loader=ChoiceLoader([FileSystemLoader(folder) for folder in (*folders, TEMPLATES)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_compiled_templates(),
    )
    pages.filters.update(typeset=typeset, counted=count, per_cent=per_cent, sentence=sentence, data_url=data_url)
    pages.filters.update(step=step, in_one_style=in_one_style, day=day, whole_per_cent=whole_per_cent)
    pages.filters.update(status_words=status_words, status_look=status_look, question_numbers=question_numbers)
    pages.filters.update(how_personal=how_personal)
    pages.globals.update(Status=Status, DIAGNOSED=DIAGNOSED, SUSPECTED=SUSPECTED)
    pages.globals.update(HOW_GROUPED=HOW_GROUPED, NO_KNOWN_CAUSE=NO_KNOWN_CAUSE, ASK_THEM=ASK_THEM)
    pages.filters["source"] = lambda source: SOURCES[Source(source)]
    return pages


def _compiled_templates() -> BytecodeCache | None:
    """Compiling takes as long as rendering, so it is done once."""
    folder = bytecode_folder(__file__)
    return _OptionalCache(str(folder), "%s.jinja") if folder else None


class _OptionalCache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # The folder may have been cleared away, or the disk may be full.
            super().dump_bytecode(bucket)


def in_one_style(texts: Iterable[str], stem: str, *more_texts: str) -> dict[str, TypesetOption]:
    """`typeset_options` for a template, which passes a key or a response that stands beside the options apart."""
    return typeset_options((*texts, *more_texts), stem)


def status_words(status: str) -> str:
    """A status as it stands after a number of students."""
    return "newly diagnosed" if status == Status.NEW else str(status)


def status_look(status: str) -> str:
    """The CSS class of a status. The two that are diagnoses look alike."""
    return "diagnosed" if status in (Status.NEW, Status.PERSISTING) else str(status)


def step(text: str) -> Markup:
    """A step, typeset. Where it is words, a colon and a calculation, the calculation gets a line of its own."""
    if len(parts := said_and_calculated(text)) > 1:
        return Markup('<span class="said">{}</span> {}').format(*map(typeset, parts))
    return typeset(text)


def data_url(picture: Picture) -> str:
    """A picture as an address that needs no network. In an `<img>`, even an SVG runs no script."""
    return f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"
