"""Moodle XML, with a category for each version."""

from base64 import b64encode
from xml.etree.ElementTree import Element

from misstep.formats.exports import platforms
from misstep.formats.exports.documents import Document, Pack, Style
from misstep.formats.exports.platforms import add, feedback, html
from misstep.quizzes.handout import Handout, OptionRole
from misstep.records import Question

_ID_LENGTH = 100  # Moodle's column holds no more.


def write(handout: Handout, style: Style) -> Pack:
    """A bank to import. Moodle is told not to shuffle, since the options are shuffled already."""
    data = bank_xml(platforms.with_distinct_stems(handout), style, platforms.options_html)
    return Pack((Document(".xml", "a question bank to import as Moodle XML", "application/xml", data),))


def bank_xml(handout: Handout, style: Style, options_html: platforms.OptionSpeller) -> bytes:
    """The bank, with each question's options as `options_html` writes them."""
    quiz = Element("quiz")
    for sheet in handout.sheets.values():
        add(add(quiz, "question", type="category"), "category/text", platforms.category(handout, sheet, style.title))
        for number, question, options in handout.counted(sheet):
            element = add(quiz, "question", type="multichoice")
            add(element, "name/text", platforms.question_title(handout, number))
            add(element, "idnumber", platforms.question_id(handout, sheet, question)[-_ID_LENGTH:])
            _add_question(element, question)
            for option, markup in zip(options, options_html(question, options), strict=True):
                answer = add(element, "answer", fraction="100" if option.role is OptionRole.KEY else "0", format="html")
                add(answer, "text", markup)
                add(add(answer, "feedback", format="html"), "text", html(feedback(handout, question, option)))
    return platforms.xml(quiz)


def _add_question(element: Element, question: Question) -> None:
    stem = add(element, "questiontext", format="html")
    add(stem, "text", platforms.stem_html(question, lambda picture: f"@@PLUGINFILE@@/{platforms.file_name(picture)}"))
    for file, picture in platforms.distinct_pictures([question]).items():
        add(stem, "file", b64encode(picture.data).decode(), name=file, path="/", encoding="base64")
    if question.feedback.general:
        add(add(element, "generalfeedback", format="html"), "text", html(question.feedback.general))
    for tag, value in {"defaultgrade": "1", "single": "true", "shuffleanswers": "false"}.items():
        add(element, tag, value)
    add(element, "answernumbering", "ABCD")
