"""Print: a named paper for each student and, as a file of its own, the teacher's key."""

import json
from collections.abc import Container, Iterable, Mapping, Sequence
from operator import attrgetter
from textwrap import wrap

from misstep.formats.exports.documents import Document, Pack, Style
from misstep.formats.exports.page_mapping import MARGINS, PAGE_SIZES, map_sheets, qr_codes, scanning_marks
from misstep.formats.exports.pdf_parts import in_parts, joined
from misstep.formats.exports.platforms import distinct_pictures, file_name
from misstep.formats.exports.printed_names import PrintedNames
from misstep.formats.exports.typst import Texts, can_print, empty_cache, pdf
from misstep.quizzes.corrections import missing_keys
from misstep.quizzes.handout import LETTERS, Handout, Option, OptionRole, Seat, Sheet
from misstep.quizzes.page_maps import NO_STUDENT, PageMap
from misstep.records import Notice, Question, Source
from misstep.reports.options import TypesetOption, typeset_options
from misstep.reports.plain import plain
from misstep.reports.text_segments import printable
from misstep.reports.wording import cautions

SPELT_OUT = 8
"""Up to this many sheets, the key names the misconception under each option. Beyond, it refers to a numbered list."""
_LINE = 84  # characters of options that fit across a page
_UNEXPLAINED = {Source.TEACHER: "your option", Source.NEAR_MISS: "near miss", Source.CLASS: "given in class"}


def write(handout: Handout, style: Style) -> Pack:
    """The papers and the key. A picture that cannot be printed is listed, and its description stands in its place."""
    pictures = printable_pictures(handout.questions)
    notices = tuple(
        Notice(f"Question {number}", f"its picture ({picture.media_type}) cannot be printed. Save it as PNG or JPEG.")
        for number, question in enumerate(handout.questions, 1)
        for picture in question.pictures
        if file_name(picture) not in pictures
    )
    common = shared_data(style) | {"letters": LETTERS}
    sides = "one side" if style.single_sided else "both sides"
    names = PrintedNames(handout.seats)
    papers, page_maps = _papers(handout, common, style, pictures, names)
    return Pack(
        (
            Document(".pdf", f"the students' papers, to print on {sides}", "application/pdf", papers),
            Document("-key.pdf", "the teacher's key", "application/pdf", _key(handout, common, names)),
        ),
        (*notices, *names.notices),
        page_maps,
    )


def shared_data(style: Style) -> dict[str, object]:
    """What every template needs."""
    return {"title": printable(style.title), "paper": style.paper.replace("letter", "us-letter")}


def printable_pictures(questions: Iterable[Question]) -> dict[str, bytes]:
    """The questions' pictures that Typst can read, by file name."""
    return {name: picture.data for name, picture in distinct_pictures(questions).items() if can_print(picture)}


def stem_data(question: Question, texts: Texts, pictures: Container[str]) -> dict[str, object]:
    """A stem, with the files of its pictures that can be printed and the descriptions of those that are `missing`."""
    files = [(file_name(picture), picture) for picture in question.pictures]
    return {
        "stem": texts(question.stem),
        "pictures": [name for name, _ in files if name in pictures],
        "missing": [printable(picture.description) for name, picture in files if name not in pictures],
    }


def _papers(
    handout: Handout, common: Mapping[str, object], style: Style, pictures: dict[str, bytes], names: PrintedNames
) -> tuple[bytes, tuple[PageMap, ...]]:
    texts = Texts()
    questions = [
        {**stem_data(question, texts, pictures), "long": _may_pass_a_page(handout, number)}
        for number, question in enumerate(handout.questions)
    ]
    sheets = {
        code: [([*map(texts, options)], _across(options)) for options in _typeset(handout, sheet)]
        for code, sheet in handout.sheets.items()
    }
    size = PAGE_SIZES[style.paper]
    data = {**common, **scanning_marks(size), "room_for_working": style.room_for_working}
    data |= {"questions": questions, "single_sided": style.single_sided}
    maps: dict[str, PageMap] = {}
    seats = handout.with_paper_codes().seats or [Seat("", "", "", handout.code, paper=NO_STUDENT)]
    # Where each student has a sheet of their own, a batch of papers is printed from the layout that measured it.
    are_own = len({seat.sheet for seat in seats}) == len(seats)

    def papers_data(codes: list[str], *, landmarks: bool) -> dict[str, object]:
        return data | {"papers": codes, "sheets": {code: sheets[code] for code in codes}, "landmarks": landmarks}

    def measure(codes: list[str]) -> None:
        maps.update(map_sheets(papers_data(codes, landmarks=True), size, texts, pictures))

    def typeset(seats: Sequence[Seat], _first_page: int) -> bytes:
        codes = [seat.sheet for seat in seats]
        if are_own:
            measure(codes)
        margins = [
            {
                "name": names.of_student(seat),
                "group": names.of_class(seat),
                "code": seat.sheet,
                "qr_codes": qr_codes(maps[seat.sheet], seat.paper),
            }
            for seat in seats
        ]
        files = pictures | {MARGINS: json.dumps(margins).encode()}
        return pdf("papers.typ", papers_data(codes, landmarks=are_own), texts, files)

    own_sheets = {seat.sheet for seat in seats} if are_own else set()
    for codes in in_parts([code for code in sheets if code not in own_sheets], questions_each=len(questions)):
        measure(list(codes))
        empty_cache()
    papers = joined(in_parts(seats, questions_each=len(questions)), typeset, on_new_sheets=not style.single_sided)
    return papers, tuple(maps[code] for code in sheets)


def _may_pass_a_page(handout: Handout, number: int) -> bool:
    """A question is kept on one page, unless it is so long that its end might then be cut off."""
    question = handout.questions[number]
    text = "\n".join(map(plain, (question.stem, question.key, *question.distractors)))
    return text.count("\n") + len(text) / _LINE + 12 * len(question.pictures) > 24


def _typeset(handout: Handout, sheet: Sheet) -> list[list[TypesetOption]]:
    """Each question's options on a sheet, in one style."""
    questions = []
    for question, options in zip(handout.questions, sheet.options, strict=True):
        typeset = typeset_options((option.text for option in options), question.stem)
        questions.append([typeset[option.text] for option in options])
    return questions


def _across(options: Sequence[TypesetOption]) -> int:
    """How many options share a line."""
    widest = max(len(option.plain) for option in options) + 5
    return next(
        across
        for across in (max(len(options), 4), 3 if len(options) != 4 else 2, 2, 1)
        if widest * across <= _LINE or across == 1
    )


def _key(handout: Handout, common: Mapping[str, object], names: PrintedNames) -> bytes:
    texts = Texts()
    spelt_out = len(handout.sheets) <= SPELT_OUT
    options = [option for sheet in handout.sheets.values() for offered in sheet.options for option in offered]
    used = [handout.misconceptions[id_] for id_ in {id_ for option in options for id_ in option.misconceptions}]
    used.sort(key=attrgetter("slip", "concept", "name", "id"))
    labels = {misconception.id: f"M{number}" for number, misconception in enumerate(used, 1)}

    def described(option: Option, typeset: TypesetOption) -> dict[str, object]:
        reason = handout.mistake(option) if spelt_out else " ".join(labels[id_] for id_ in option.misconceptions)
        reason = reason or (_UNEXPLAINED.get(option.source, "") if option.source else "")
        return {
            "text": texts("none" if option.role is OptionRole.ABSTAIN else typeset),
            "role": option.role,
            "reason": texts(reason),
        }

    first_sheet = handout.sheets[handout.code]
    owners = {seat.sheet: names.of_student(seat) for seat in reversed(handout.seats)}
    widest = max(len(plain(option.text)) for option in options if option.role is not OptionRole.ABSTAIN)
    notes = cautions(handout)
    data = {
        **common,
        "notes": [*notes, *map(str, (*handout.left_out, *missing_keys(handout).values()))],
        "spelt_out": spelt_out,
        "versions": handout.settings.versions is not None,
        "columns": 2 if widest < 16 else 1,
        "questions": [
            {"stem": texts(question.stem), "key": texts(_typeset_key(question, options))}
            for question, options in zip(handout.questions, first_sheet.options, strict=True)
        ],
        "misconceptions": [
            (labels[misconception.id], texts(misconception.name), texts(misconception.hint)) for misconception in used
        ],
    }
    seats = [
        {
            "name": names.of_student(seat),
            "group": names.of_class(seat),
            "code": seat.sheet,
            **_keys(handout.sheets[seat.sheet]),
        }
        for seat in handout.seats or [Seat("", "Everyone", "", handout.code)]
    ]
    sheets = [
        {
            "title": f"Version {sheet.version}" if handout.settings.versions else owners[code],
            "code": code,
            "items": [
                [*map(described, options, typeset)]
                for options, typeset in zip(sheet.options, _typeset(handout, sheet), strict=True)
            ],
        }
        for code, sheet in handout.sheets.items()
    ]
    parts = _key_parts(seats, sheets, len(handout.questions))
    return joined(parts, lambda part, first_page: pdf("key.typ", data | part | {"first_page": first_page}, texts, {}))


def _key_parts(seats: Sequence[object], sheets: Sequence[object], questions: int) -> list[dict[str, object]]:
    """The rows of students, then the questions, then the sheets. The questions share a part with their neighbours."""
    *early_seats, last_seats = in_parts(seats, questions_each=1)
    first_sheets, *later_sheets = in_parts(sheets, questions_each=questions)
    return [
        *({"seats": batch, "has_questions": False, "sheets": []} for batch in early_seats),
        {"seats": last_seats, "has_questions": True, "sheets": first_sheets},
        *({"seats": [], "has_questions": False, "sheets": batch} for batch in later_sheets),
    ]


def _typeset_key(question: Question, options: Sequence[Option]) -> TypesetOption | str:
    texts = (*(option.text for option in options), question.key)
    return typeset_options(texts, question.stem)[question.key] if question.key else "Void"


def _keys(sheet: Sheet) -> dict[str, object]:
    return {"version": sheet.version, "keys": " ".join(wrap("".join(sheet.key_letters), 5, break_on_hyphens=False))}
