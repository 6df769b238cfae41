"""Stand-ins for quiz platforms. Each imports one of Misstep's exports, and writes results as the platform does.

They follow the platforms' source code and the files that they have been seen to write, and use nothing from Misstep.
In each, `choices` has the place of every student's option, for each question.
"""

import csv
import json
import re
from html import unescape
from io import BytesIO, StringIO
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile


class Item(NamedTuple):
    """A question as a platform holds it. `key` is the place of the right option."""

    name: str
    stem: str
    options: list[str]
    key: int


def from_moodle_xml(data):
    items = []
    for question in ElementTree.fromstring(data).findall("question[@type='multichoice']"):
        answers = question.findall("answer")
        key = [answer.get("fraction") for answer in answers].index("100")
        options = [answer.findtext("text") for answer in answers]
        items.append(Item(question.findtext("name/text"), question.findtext("questiontext/text"), options, key))
    return sorted(items)  # Moodle lists a bank by name.


def from_gift(data):
    def text(escaped):
        return re.sub(r"\\(.)", r"\1", escaped)

    items = []
    for name, stem, block in re.findall(r"(?ms)^::(.*?)::\[html\](.*?) \{\n(.*?)^\}", data.decode()):
        answers = re.findall(r"(?m)^\t([=~])\[html\]((?:\\.|[^\\#])*)#", block)
        key = [sign for sign, _ in answers].index("=")
        items.append(Item(text(name), text(stem), [text(option) for _, option in answers], key))
    return sorted(items)


def from_qti(data):
    package = ZipFile(BytesIO(data))
    (quiz,) = (name for name in package.namelist() if name.startswith("quiz_"))
    items = []
    for item in ElementTree.fromstring(package.read(quiz)).findall(".//{*}item"):
        labels = {label.get("ident"): label.findtext(".//{*}mattext") for label in item.findall(".//{*}response_label")}
        key = item.findtext(".//{*}respcondition[{*}setvar='100']//{*}varequal")
        stem = item.findtext("{*}presentation/{*}material/{*}mattext")
        items.append(Item(item.get("title"), stem, list(labels.values()), list(labels).index(key)))
    return items


def from_apps_script(data):
    (quiz,) = json.loads(data.decode().partition("const QUIZZES = ")[2].rstrip(";\n"))
    return [Item("", question["title"], question["options"], question["key"]) for question in quiz["questions"]]


def _as_moodle_shows(html):
    """Moodle makes text of the HTML, and then strips tags again. A `<` opens one unless a space follows it."""
    text = unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br>|</tr>", "\n", html).replace("</td>", " ")))
    return re.sub(r"<(?!\s)[^>]*(>|$)", "", text)


def moodle_responses(items, choices, *, shows_questions=True):
    header = [
        "Last name",
        "First name",
        "Email address",
        "Status",
        "Started",
        "Completed",
        "Duration",
        f"Grade/{len(items)}.00",
    ]
    titles = ("Question", "Response", "Right answer") if shows_questions else ("Response",)
    rows = [header + [f"{title} {number}" for number in range(1, len(items) + 1) for title in titles]]
    for name, places in choices.items():
        when, cells = "2 March 2026  9:05 AM", []
        for item, place in zip(items, places, strict=True):
            options = item.options[place:] + item.options[:place]  # They are shuffled for each attempt.
            shown = {
                "Question": f"{item.stem}   : {'; '.join(options)}",
                "Response": item.options[place],
                "Right answer": item.options[item.key],
            }
            cells += [re.sub(r"^(?=[-=+@].)", "'", _as_moodle_shows(shown[title])) for title in titles]
        first, last = name.split()
        rows.append([last, first, "", "Finished", when, when, "1 min", f"{_score(items, places)}.00", *cells])
    return _as_csv(rows)


def _as_canvas_shows(html):
    """Canvas strips tags, reads numbered entities, and deletes named ones."""
    text = re.sub(r"&#(\d+);", lambda entity: chr(int(entity[1])), re.sub(r"</?[^<>\n]*>?", "", html))
    return re.sub(r"&\w+;", "", text)


def canvas_analysis(items, choices):
    titles = [
        cell for number, item in enumerate(items, 901) for cell in (f"{number}: {_as_canvas_shows(item.stem)}", "1.0")
    ]
    rows = [
        ["name", "id", "section", "section_id", "submitted", "attempt", *titles, "n correct", "n incorrect", "score"]
    ]
    for id_, (name, places) in enumerate(choices.items(), 5001):
        pairs = [
            (_as_canvas_shows(item.options[place]).replace(",", r"\,"), float(place == item.key))
            for item, place in zip(items, places, strict=True)
        ]
        score = _score(items, places)
        rows.append(
            [
                name,
                id_,
                "Maths",
                5,
                "2026-03-02 09:05:00 UTC",
                1,
                *(cell for pair in pairs for cell in pair),
                score,
                len(items) - score,
                score,
            ]
        )
    return _as_csv(rows)


def forms_download(items, choices):
    titles = ["Your name", *(item.stem for item in items)]
    rows = [["Timestamp", "Total score", *(title + end for title in titles for end in ("", " [Score]", " [Feedback]"))]]
    for name, places in choices.items():
        triples = [
            (item.options[place], f"{place == item.key:.2f} / 1", "") for item, place in zip(items, places, strict=True)
        ]
        total = f"{_score(items, places)}.00 / {len(items)}"
        rows.append(
            ["2026/03/02 9:05:00 AM GMT", total, name, "-- / 0", "", *(cell for triple in triples for cell in triple)]
        )
    return _as_csv(rows)


def forms_linked_sheet(items, choices):
    rows = [["Timestamp", "Score", "Your name", *(item.stem for item in items)]]
    for name, places in choices.items():
        chosen = (item.options[place] for item, place in zip(items, places, strict=True))
        rows.append(["3/22/2026 9:05:00", f"{_score(items, places)} / {len(items)}", name, *chosen])
    return _as_csv(rows)


def _score(items, places):
    return sum(place == item.key for item, place in zip(items, places, strict=True))


def _as_csv(rows):
    csv.writer(text := StringIO()).writerows(rows)
    return text.getvalue().encode()
