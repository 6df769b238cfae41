"""Running Typst on our own templates. Users' text reaches it only as data, so none of it can be run."""

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from misstep.records import InputError, Picture
from misstep.reports.formulas.parts import COLOURS
from misstep.reports.options import TypesetOption
from misstep.reports.text_segments import Blank, Formula, Tabular, TextSegment, text_segments

_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH")
_CACHE_LIFETIME = 10  # compilations


class Texts:
    """Numbers each distinct text, so that a template typesets it once."""

    def __init__(self) -> None:
        self._places: dict[tuple[TextSegment, ...], int] = {}

    def __call__(self, text: str | TypesetOption) -> int:
        segments = text_segments(text) if isinstance(text, str) else text.segments
        return self._places.setdefault(segments, len(self._places))

    def as_data(self) -> list[list[object]]:
        """Each text's segments, in the shape that print.typ reads."""
        return [[_segment_data(segment) for segment in segments] for segments in self._places]


def _segment_data(segment: TextSegment) -> object:
    match segment:
        case Formula(tree=tree, display=display):
            return {"formula": tree, "display": display}
        case Tabular(rows):
            return {"rows": [[[*map(_segment_data, cell)] for cell in row] for row in rows]}
        case Blank():
            return {"blank": True}
        case str():
            return segment


def pdf(template: str, data: Mapping[str, object], texts: Texts, files: Mapping[str, bytes]) -> bytes:
    """A template from this folder, filled in. A character that no installed font has is an error, not an empty box."""
    with _filled(template, data, texts, files) as compiler:
        made = _as_pdf(compiler)
    empty_cache()
    return made


def evaluate(template: str, data: Mapping[str, object], texts: Texts, files: Mapping[str, bytes], code: str) -> Any:
    """The value of some Typst code of our own, which can query the filled template.

    Typst keeps the layout, for a `pdf` of the same data to reuse. If none follows, call `empty_cache`.
    """
    with _filled(template, data, texts, files) as compiler:
        return json.loads(compiler.eval(code, format="json"))


def can_print(picture: Picture) -> bool:
    """Whether Typst can read a picture: a sound PNG, JPEG, GIF, WebP or SVG."""
    return _compiles({"main.typ": b'#image(read("picture", encoding: none))', "picture": picture.data})


def can_print_text(text: str) -> bool:
    """Whether this computer's fonts have every character of a text."""
    source = b'#import "print.typ": *\n#show: house-style\n#data.text #strong(data.text)'
    return _compiles(_sources({"title": "", "paper": "a4", "text": text}, Texts()) | {"main.typ": source})


def _compiles(files: Mapping[str, bytes]) -> bool:
    try:
        with _compiler(files) as compiler:
            _as_pdf(compiler)
    except typst.TypstError:
        return False
    return True


def _sources(data: Mapping[str, object], texts: Texts) -> dict[str, bytes]:
    """Our templates, and the data that fills them."""
    templates = {file.name: file.read_bytes() for file in Path(__file__).parent.glob("*.typ")}
    return templates | {"data.json": json.dumps({**data, "texts": texts.as_data(), "colours": COLOURS}).encode()}


@contextmanager
def _filled(
    template: str, data: Mapping[str, object], texts: Texts, files: Mapping[str, bytes]
) -> Iterator[typst.Compiler]:
    sources = _sources(data, texts)
    try:
        with _compiler({**sources, "main.typ": sources[template], **files}) as compiler:
            yield compiler
    except typst.TypstError as error:
        if missing := re.search(r'the text `"(.+?)"` (could not be displayed|contains)', error.message):
            raise InputError(_font_advice(missing[1])) from error
        raise InputError(f"The quiz cannot be typeset ({error.message}). Simplify its longest formula.") from error


def empty_cache() -> None:
    """Frees the memory of the last document.

    Typst caches every layout, and drops it only once later compilations have not used it. The library has no call for
    this, so empty documents are compiled.
    """
    for _ in range(_CACHE_LIFETIME + 1):
        typst.Compiler(b"", font_paths=_fonts()).compile()


@contextmanager
def _compiler(files: Mapping[str, bytes]) -> Iterator[typst.Compiler]:
    try:
        with TemporaryDirectory() as name:  # Typst can read nothing outside its root, whatever an SVG links to
            root = Path(name)
            for file, content in files.items():
                (root / file).write_bytes(content)
            yield typst.Compiler(root / "main.typ", root=root, font_paths=_fonts())
    except OSError as error:
        raise InputError(
            f"The quiz cannot be typeset, since its temporary files cannot be written ({error.strerror or error}). "
            "Free some disk space, and export again."
        ) from error


def _as_pdf(compiler: typst.Compiler) -> bytes:
    # PDF/A is what makes Typst refuse a missing glyph. The fixed date keeps the bytes the same.
    made = compiler.compile(pdf_standards="a-2b", timestamp=946_684_800, pdf_tags=False)
    assert isinstance(made, bytes)
    return made


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()


def _font_advice(text: str) -> str:
    if escaped := re.match(r"\\u\{(\w+)\}", text):
        text = chr(int(escaped[1], 16))
    return (
        f"No font on this computer can print {text!r} (U+{ord(text[0]):04X}), which is in the title or a question. "
        f"Install the font {font_for(text[0])}, or take the character out, and export again."
    )


def font_for(character: str) -> str:
    """The name of a free font that should have a character."""
    script = unicodedata.name(character, "").partition(" ")[0]
    if script in _EAST_ASIAN:
        return "Noto Sans CJK"
    if unicodedata.category(character)[0] in "LM":
        return f"Noto Sans {script.title()}"
    return "Noto Sans Symbols 2 or Noto Emoji"
