"""Reads banks in XML, as one file or as a zip, with the pictures that they refer to."""

import posixpath
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from misstep.formats.archives import Archive
from misstep.formats.banks import moodle, qti1, qti2
from misstep.formats.banks.html_question import MAX_PICTURE, HtmlQuestion, PictureLoader
from misstep.formats.read_options import ReadOptions
from misstep.formats.safe_xml import check_elements, parse_xml
from misstep.formats.sources import File, bytes_of, text_of
from misstep.records import InputError

XML_SUFFIXES = (".xml", ".qti")


def read_document(file: File, options: ReadOptions) -> tuple[str, list[HtmlQuestion]]:
    """The layout and the questions of one XML file."""
    root = parse_xml(file.name, text_of(file, options) if options.encoding else bytes_of(file))
    layout, questions = _parse(root, partial(_picture_on_disk, file))
    if not layout:
        raise InputError(f"{file.name}: XML, but not Moodle XML or a QTI item. Export the bank as one of those.")
    return layout, _numbered(questions)


def read_package(archive: Archive) -> tuple[str, list[HtmlQuestion]]:
    """The layout and the questions of a zip. They are in the order of its test, or else of its manifest."""
    names = [name for name in archive.names if name.lower().endswith(XML_SUFFIXES)]
    documents = {name: archive.read(name) for name in names}
    check_elements(archive.name, *documents.values())
    roots = {name: parse_xml(f"{archive.name}, {name}", content) for name, content in documents.items()}
    listed = [
        _resolved(name, unquote(node.get("href", "")))
        for tags in (("assessmentItemRef", "qti-assessment-item-ref"), ("resource", "file"))
        for name, root in roots.items()
        for node in root.iter()
        if node.tag in tags
    ]
    layouts, questions = [], []
    for name in dict.fromkeys(name for name in (*listed, *names) if name in roots):
        layout, in_document = _parse(roots[name], partial(_picture_in_zip, archive, name))
        if layout:
            layouts.append(layout)
            questions += in_document
    if not layouts:
        raise InputError(f"{archive.name}: there is no QTI or Moodle XML in it. Export the bank as one of those.")
    return layouts[0], _numbered(questions)


def _parse(root: Element, load_picture: PictureLoader) -> tuple[str, list[HtmlQuestion]]:
    """The layout and the questions of one document. The layout is "" if the document is not a bank."""
    match root.tag:
        case "quiz" if root.find("question") is not None:
            return "Moodle XML", list(moodle.parse(root))
        case "questestinterop":
            return "QTI 1.2", list(qti1.parse(root, load_picture))
        case "assessmentItem":
            return "QTI 2.1", [qti2.parse(root, load_picture)]
        case "qti-assessment-item":
            qti2.use_version_2_names(root)
            return "QTI 3.0", [qti2.parse(root, load_picture)]
    return "", []


def _numbered(questions: list[HtmlQuestion]) -> list[HtmlQuestion]:
    return [replace(question, where=f"question {number}") for number, question in enumerate(questions, 1)]


def _resolved(document: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), address))


def _picture_in_zip(archive: Archive, document: str, address: str) -> bytes | None:
    """A picture in the zip. Canvas starts an address with a token that stands for the zip or its `web_resources`."""
    rest = address.rpartition("FILEBASE$/")[2]
    for name in (_resolved(document, rest), posixpath.normpath(rest), posixpath.normpath(f"web_resources/{rest}")):
        if name in archive.names:
            return archive.read(name)
    return None


def _picture_on_disk(file: File, address: str) -> bytes | None:
    """A picture in or below the folder of an XML file. An upload has no folder, so it has no such pictures."""
    if not isinstance(file, Path):
        return None
    try:
        folder = file.parent.resolve()
        path = (folder / address).resolve()
        usable = path.is_relative_to(folder) and path.is_file() and path.stat().st_size <= MAX_PICTURE
        return path.read_bytes() if usable else None
    except (OSError, ValueError):
        return None
