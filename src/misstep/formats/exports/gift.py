"""GIFT, Moodle's plain-text format."""

import re

from misstep.formats.exports import platforms
from misstep.formats.exports.documents import Document, Pack, Style
from misstep.formats.exports.platforms import feedback, html
from misstep.problems.fixed_options import goes_last, stays_in_place
from misstep.quizzes.handout import Handout, OptionRole
from misstep.records import Notice
from misstep.reports.pages import data_url


def write(handout: Handout, style: Style) -> Pack:
    """A bank to import, with a category for each version. Pictures are inside their stems."""
    blocks, handout = [], platforms.with_distinct_stems(handout)
    for sheet in handout.sheets.values():
        blocks.append(f"$CATEGORY: {platforms.category(handout, sheet, style.title)}")
        for number, question, options in handout.counted(sheet):
            id_ = platforms.question_id(handout, sheet, question).replace("]", r"\]")
            label = f"// [id:{id_}]\n::{_escaped(platforms.question_title(handout, number))}::"
            answers = "".join(
                f"\t{'=' if option.role is OptionRole.KEY else '~'}{_text(markup)}"
                f"#{_text(html(feedback(handout, question, option)))}\n"
                for option, markup in zip(options, platforms.options_html(question, options), strict=True)
            )
            if question.feedback.general:
                answers += f"\t####{_text(html(question.feedback.general))}\n"
            blocks.append(f"{label}{_text(platforms.stem_html(question, data_url))} {{\n{answers}}}")
    document = Document(".gift", "a question bank to import as GIFT", "text/plain", "\n\n".join([*blocks, ""]).encode())
    pinned = any(goes_last(options[-1].text) for sheet in handout.sheets.values() for options in sheet.options)
    if pinned or any(map(stays_in_place, handout.questions)):
        advice = 'it cannot say that options must stay in order. Set "Shuffle within questions" to No in the quiz.'
        return Pack((document,), (Notice("GIFT", advice),))
    return Pack((document,))


def _escaped(text: str) -> str:
    """Without escapes, Moodle would silently read `x=3` as two options, and the `\\n` of `\\neq` as a new line."""
    return re.sub(r"[\\~=#{}:]", r"\\\g<0>", text)


def _text(markup: str) -> str:
    """The format's name comes first, which also stops an option that opens with `%20%` from being read as a weight."""
    return f"[html]{_escaped(markup)}"
