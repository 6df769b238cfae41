"""What the quiz platforms' formats share: HTML that survives them, names, and feedback."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from hashlib import blake2b
from html import escape
from mimetypes import guess_extension
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from misstep.formats.results.stripped_markup import normalised
from misstep.quizzes.feedback import mistake_behind, teachers_feedback
from misstep.quizzes.handout import Handout, Option, OptionRole, Sheet
from misstep.records import Picture, Question
from misstep.reports.options import typeset_options
from misstep.reports.plain import plain
from misstep.reports.text_segments import Blank, Formula, TextSegment, printable, text_segments
from misstep.reports.typeset import as_html

OptionSpeller = Callable[[Question, Sequence[Option]], list[str]]
"""Gives the texts that a platform shows for a question's options."""

# MathJax obeys these, and they can add links, styles and scripts.
_ACTIVE = re.compile(
    r"\\(href|url|require|style|class|cssId|data|unicode|mmlToken|def|let|(?:re)?new[a-z]+)(?![a-zA-Z])"
)
_TITLE_LENGTH = 50
_SAFE_IN_TITLES = str.maketrans("<>", "＜＞")  # Moodle takes anything between the usual signs for a tag.
_BEFORE_WORKING = "One way to get this answer:"


def html(text: str) -> str:
    """Text as HTML with LaTeX in it, for the platform to typeset."""
    return _segments_html(text_segments(text, latex_only=True))


def options_html(question: Question, options: Sequence[Option]) -> list[str]:
    """A question's options as HTML, in one style."""
    typeset = typeset_options((option.text for option in options), question.stem)
    shown = [typeset[option.text] for option in options]
    markups = [_segments_html(option.segments if option.needs_latex else [option.plain]) for option in shown]
    return kept_apart(markups, [html(option.text) for option in options])


def kept_apart(shown: Sequence[str], typed: Sequence[str]) -> list[str]:
    """Results name the chosen option by its text, so two that would be shown alike stay as they were typed."""
    return [text if shown.count(text) == 1 else as_typed for text, as_typed in zip(shown, typed, strict=True)]


def _segments_html(segments: Iterable[TextSegment]) -> str:
    """Moodle's results file drops everything after a `<` that touches the next character, so none does."""
    markup = as_html(segments, _latex).replace("&lt;=", "≤")
    return re.sub(r" ?&lt;(?! )", " &lt; ", markup).strip()


def _latex(segment: Formula | Blank) -> str:
    if isinstance(segment, Blank):
        return "_____"
    latex = re.sub(r"\s*([<>])\s*", lambda sign: r" \lt " if sign[1] == "<" else r" \gt ", segment.latex)
    latex = re.sub(r"(?<!\\)%", r"\\%", _ACTIVE.sub(r"\\backslash \1", latex))
    latex = escape(latex.replace("\n", " "), quote=False)
    return rf"\[{latex}\]" if segment.display else rf"\({latex}\)"


def stem_html(question: Question, address: Callable[[Picture], str]) -> str:
    """A stem, followed by its pictures."""
    return html(question.stem) + "".join(
        f'<p><img src="{escape(address(picture))}" alt="{escape(printable(picture.description))}"></p>'
        for picture in question.pictures
    )


def file_name(picture: Picture) -> str:
    """A name that comes from the picture's content."""
    return blake2b(picture.data, digest_size=6).hexdigest() + (guess_extension(picture.media_type) or "")


def quiz_title(handout: Handout, sheet: Sheet, title: str) -> str:
    """The title, on one line, with the version if there are several."""
    title = " ".join(printable(title).split())
    return f"{title}, version {sheet.version}" if len(handout.sheets) > 1 else title


def category(handout: Handout, sheet: Sheet, title: str) -> str:
    """The Moodle category of a version. A doubled slash is a slash, and not a level."""
    name = f"{quiz_title(handout, sheet, title)} ({sheet.code})"
    return "$course$/top/" + name.replace("/", "//")


def with_distinct_stems(handout: Handout) -> Handout:
    """The handout with a number before each stem that another could be mistaken for in a platform's results.

    Those name a question by its stem alone, and may have lost its pictures, its tables and signs such as <.
    """
    stems = [normalised(re.sub(r"<[^<>]*>|&\w+;", "", html(question.stem))) for question in handout.questions]
    counts = Counter(stems)
    questions = (
        replace(question, stem=f"Q{number}. {question.stem}") if counts[stem] > 1 else question
        for number, (question, stem) in enumerate(zip(handout.questions, stems, strict=True), 1)
    )
    return replace(handout, questions=tuple(questions))


def question_title(handout: Handout, number: int) -> str:
    """What a bank calls a question. Moodle lists questions by name, so their numbers all have one length."""
    digits = max(2, len(str(len(handout.questions))))
    words = " ".join(printable(plain(handout.questions[number - 1].stem)).removeprefix(f"Q{number}.").split())
    return f"Q{number:0{digits}} {words[:_TITLE_LENGTH]}".translate(_SAFE_IN_TITLES).strip()


def question_id(handout: Handout, sheet: Sheet, question: Question) -> str:
    """The question's id, on one line, made unique across the versions."""
    name = " ".join(printable(question.id).split())
    return f"{name}-v{sheet.version}" if len(handout.sheets) > 1 else name


def feedback(handout: Handout, question: Question, option: Option) -> str:
    """What a student is told after choosing an option: the teacher's own feedback, the working, and why it fails."""
    own = "\n".join(teachers_feedback(question, option.text, is_right=option.role is OptionRole.KEY))
    if option.role is OptionRole.KEY:
        return own or "Correct."
    if option.role is OptionRole.ABSTAIN:
        return own or "One of the other options is right. Work it through again, then compare your answer with each."
    if _BEFORE_WORKING in own:  # The bank is one that Misstep exported.
        return own
    mistake = mistake_behind(question, option, handout.misconceptions)
    steps = (f"✗ {step.text}" if step.misconception else step.text for step in mistake.steps)
    working = [_BEFORE_WORKING, *steps] if mistake.steps else []
    why = f"{'Why that does not work' if working else 'What may have gone wrong'}: {mistake.why}" if mistake.why else ""
    return "\n".join([own, *working, why]).strip() or "Not quite. Work it through again, and check each step."


def add(parent: Element, path: str, text: str | None = None, /, **attributes: str) -> Element:
    """Add nested elements, such as `material/mattext`. The innermost takes the text and attributes, and is returned."""
    for tag in path.split("/"):
        parent = SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def xml(root: Element) -> bytes:
    """A finished XML file."""
    indent(root)
    data: bytes = tostring(root, encoding="UTF-8", xml_declaration=True)
    return data + b"\n"


def distinct_pictures(questions: Iterable[Question]) -> dict[str, Picture]:
    """The questions' pictures, by file name."""
    return {file_name(picture): picture for question in questions for picture in question.pictures}
