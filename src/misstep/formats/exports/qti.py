"""A QTI 1.2 package as Canvas imports it, with a quiz for each version."""

from io import BytesIO
from urllib.parse import quote
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from misstep.formats.exports import platforms
from misstep.formats.exports.documents import Document, Pack, Style
from misstep.formats.exports.platforms import add, feedback, html, xml
from misstep.quizzes.handout import Handout, Option, OptionRole, Sheet, letter_for, lettered
from misstep.records import Question

_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGING = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"


def write(handout: Handout, style: Style) -> Pack:
    r"""The package. Mathematics is between `\( \)`, since Canvas's equation images vanish from its results file."""
    handout = platforms.with_distinct_stems(handout)
    manifest = Element("manifest", identifier=f"misstep_{handout.code}", xmlns=_PACKAGING)
    metadata = add(manifest, "metadata")
    add(metadata, "schema", "IMS Content")
    add(metadata, "schemaversion", "1.1.3")
    add(manifest, "organizations")
    resources = add(manifest, "resources")
    files = {}
    for sheet in handout.sheets.values():
        path = f"quiz_{sheet.code}/quiz_{sheet.code}.xml"
        files[path] = xml(_quiz(handout, sheet, style))
        add(add(resources, "resource", identifier=f"quiz_{sheet.code}", type="imsqti_xmlv1p2"), "file", href=path)
    for name, picture in platforms.distinct_pictures(handout.questions).items():
        path = f"images/{name}"
        files[path] = picture.data
        add(add(resources, "resource", identifier=f"image_{name}", type="webcontent", href=path), "file", href=path)

    package = BytesIO()
    with ZipFile(package, "w") as archive:
        for path, data in {"imsmanifest.xml": xml(manifest), **files}.items():
            archive.writestr(ZipInfo(path), data, ZIP_DEFLATED)
    return Pack((Document(".zip", "quizzes to import as a QTI 1.2 package", "application/zip", package.getvalue()),))


def _quiz(handout: Handout, sheet: Sheet, style: Style) -> Element:
    root = Element("questestinterop", xmlns=_QTI)
    quiz = add(root, "assessment", ident=f"quiz_{sheet.code}", title=platforms.quiz_title(handout, sheet, style.title))
    section = add(quiz, "section", ident="root_section")
    for number, question, options in handout.counted(sheet):
        title, id_ = platforms.question_title(handout, number), platforms.question_id(handout, sheet, question)
        item = add(section, "item", ident=f"{sheet.code}_{number}", title=title, label=id_)
        fields = add(item, "itemmetadata/qtimetadata")
        for label, entry in {"question_type": "multiple_choice_question", "points_possible": "1"}.items():
            field = add(fields, "qtimetadatafield")
            add(field, "fieldlabel", label)
            add(field, "fieldentry", entry)
        idents = {f"{sheet.code}_{number}_{letter}": option for letter, option in lettered(options).items()}
        _present(add(item, "presentation"), question, idents)
        key, general = f"{sheet.code}_{number}_{letter_for(OptionRole.KEY, options)}", question.feedback.general
        _score(add(item, "resprocessing"), idents, key=key, has_general_feedback=bool(general))
        texts = {ident: feedback(handout, question, option) for ident, option in idents.items()}
        for ident, text in (texts | ({"general": general} if general else {})).items():
            _material(add(add(item, "itemfeedback", ident=f"{ident}_fb"), "flow_mat"), html(text))
    return root


def _material(parent: Element, markup: str) -> None:
    add(parent, "material/mattext", markup, texttype="text/html")


def _present(presentation: Element, question: Question, options: dict[str, Option]) -> None:
    base = quote("$IMS-CC-FILEBASE$")
    _material(
        presentation, platforms.stem_html(question, lambda picture: f"{base}/images/{platforms.file_name(picture)}")
    )
    response = add(presentation, "response_lid", ident="response1", rcardinality="Single")
    choices = add(response, "render_choice", shuffle="No")
    for ident, markup in zip(options, platforms.options_html(question, list(options.values())), strict=True):
        _material(add(choices, "response_label", ident=ident), markup)


def _score(processing: Element, options: dict[str, Option], *, key: str, has_general_feedback: bool) -> None:
    add(processing, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")

    def when(ident: str, goes_on: str) -> Element:
        condition = add(processing, "respcondition", **{"continue": goes_on})
        add(condition, "conditionvar/varequal", ident, respident="response1")
        return condition

    if has_general_feedback:
        always = add(processing, "respcondition", **{"continue": "Yes"})
        add(always, "conditionvar/other")
        add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
    for ident in options:
        add(when(ident, "Yes"), "displayfeedback", feedbacktype="Response", linkrefid=f"{ident}_fb")
    add(when(key, "No"), "setvar", "100", action="Set", varname="SCORE")
