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
        return _as_pdf(compiler)


def evaluate(template: str, data: Mapping[str, object], texts: Texts, files: Mapping[str, bytes], code: str) -> Any:
    """The value of some Typst code of our own, which can query the filled template."""
    with _filled(template, data, texts, files) as compiler:
        return json.loads(compiler.eval(code, format="json"))


def can_print(picture: Picture) -> bool:
    """Whether Typst can read a picture: a sound PNG, JPEG, GIF, WebP or SVG."""
    try:
        with _compiler({"main.typ": b'#image(read("picture", encoding: none))', "picture": picture.data}) as compiler:
            _as_pdf(compiler)
    except typst.TypstError:
        return False
    return True


@contextmanager
def _filled(
    template: str, data: Mapping[str, object], texts: Texts, files: Mapping[str, bytes]
) -> Iterator[typst.Compiler]:
    sources = {file.name: file.read_bytes() for file in Path(__file__).parent.glob("*.typ")}
    filling = json.dumps({**data, "texts": texts.as_data(), "colours": COLOURS}).encode()
    try:
        with _compiler({**sources, "main.typ": sources[template], **files, "data.json": filling}) as compiler:
            yield compiler
    except typst.TypstError as error:
        if missing := re.search(r'the text `"(.+?)"` (could not be displayed|contains)', error.message):
            raise InputError(_font_advice(missing[1])) from error
        raise InputError(f"The quiz cannot be typeset ({error.message}). Simplify its longest formula.") from error


@contextmanager
def _compiler(files: Mapping[str, bytes]) -> Iterator[typst.Compiler]:
    with TemporaryDirectory() as name:  # Typst can read nothing outside its root, whatever an SVG links to
        root = Path(name)
        for file, content in files.items():
            (root / file).write_bytes(content)
        yield typst.Compiler(root / "main.typ", root=root, font_paths=_fonts())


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
    script = unicodedata.name(text[0], "").partition(" ")[0]
    if script in _EAST_ASIAN:
        font = "Noto Sans CJK"
    elif unicodedata.category(text[0])[0] in "LM":
        font = f"Noto Sans {script.title()}"
    else:
        font = "Noto Sans Symbols 2 or Noto Emoji"
    return (
        f"No font on this computer can print {text!r} (U+{ord(text[0]):04X}), which is in a name or a question. "
        f"Install the font {font}, or take the character out, and export again."
    )
