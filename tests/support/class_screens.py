"""Checks that every screen and export of a class agrees with a `ClassModel`."""

import csv
import re
from collections import Counter
from html import unescape
from io import BytesIO, StringIO
from urllib.parse import quote, unquote
from zipfile import ZipFile

from python_calamine import CalamineWorkbook
from web_client import options, said

NOT_FOR_A_PAGE = re.compile(r"\bq?[0-9a-f]{12}| --(?!host)[a-z]{3}|`misstep |Unprocessable|Not Allowed|Bad Request")
"""A hash, an HTTP phrase, or a command-line option other than the one that starts the server on a network."""


class Screens:
    def __init__(self, teacher, platform, address, model):
        self.teacher, self.platform, self.address, self.model = teacher, platform, address, model

    def page(self, address):
        page = self.teacher.get(address).raise_for_status()
        assert not NOT_FOR_A_PAGE.search(said(page)), address
        return page

    def id_of(self, student):
        (id_,) = (row["student"] for row in self._from_the_api() if row["name"] == self.model.name(student))
        return id_

    def address_of(self, quiz):
        page = self.page(f"{self.address}/quizzes").text
        return re.search(rf'href="(/quizzes/\w+)[^"]*">\s*<div><h2>{quiz.title} ', page)[1]

    def grid(self, quiz):
        """The grid's fields as it is shown, and the letters of each student's options by their text."""
        page = self.page(f"{self.address_of(quiz)}/enter").text
        fields = dict(re.findall(r'name="((?:student|sheet|was|shown)-\d+)" value="([^"]*)"', page))
        fields |= dict.fromkeys(re.findall(r'name="(marked-\d+)" checked', page), "on")
        letters = {}
        for cell, choices in re.findall(r'<select name="(cell-[\d-]+)"(.*?)</select>', page, re.DOTALL):
            fields[cell] = re.search(r'value="([^"]*)"[^>]* selected', choices)[1]
            letters[cell] = {text: letter for letter, text in re.findall(r'value="([A-Z])"[^>]*>\S+ ([^<]*)', choices)}
        return fields, letters

    def check(self):
        self._check_students()
        self._check_archive()
        listed = re.findall(r"<b>(\S+\.csv)</b>", self.page(f"{self.address}/files").text)
        assert listed == list(reversed(self.model.files))
        for quiz in self.model.quizzes:
            address = self.address_of(quiz)
            assert all(stem in said(self.page(address)) for stem in quiz.stems)
            if quiz.is_published:
                self._check_scores(quiz, address)
                self._check_links(quiz, address)
                self._check_grid(quiz)

    def _from_the_api(self):
        return self.platform.get(f"/api{self.address}/students").json()

    def _named(self, by_student):
        return {self.model.name(student): value for student, value in by_student.items()}

    def _check_students(self):
        model = self.model
        answered = Counter(name for name, _, _ in model.responses())
        page = self.page(f"{self.address}/students").text
        rows = re.findall(r'<th scope="row"><a href="[^"]*\?id=([^"]*)">([^<]*)</a>.*?"number">(\d+)', page)
        expected = sorted((name, answered[name]) for name in map(model.name, model.students))
        assert sorted((name, int(count)) for _, name, count in rows) == expected
        ids = {name: unquote(id_) for id_, name, _ in rows}
        assert {row["name"]: row["student"] for row in self._from_the_api()} == ids
        overview = said(self.page(self.address))
        figures = rf"{len(rows)} students? {answered.total()} answers? " if answered else "Start with what they have"
        assert re.search(figures, overview)
        for student in model.students:
            own = said(self.page(f"{self.address}/student?id={quote(ids[model.name(student)])}"))
            scores = {quiz.title: quiz.scores()[student] for quiz in model.quizzes if student in quiz.scores()}
            assert _scores_in(own, r"Quiz \d+") == scores

    def _check_archive(self):
        archive = ZipFile(BytesIO(self.teacher.get(f"{self.address}/export").content))
        roster, responses = (_table(archive.read(name)) for name in ("roster.csv", "responses.csv"))
        assert sorted(row["name"] for row in roster) == sorted(map(self.model.name, self.model.students))
        assert sorted((row["name"], row["question"], row["response"]) for row in responses) == self.model.responses()
        keys = {stem: key for quiz in self.model.quizzes for stem, key in zip(quiz.stems, quiz.keys, strict=True)}
        assert all(row["answer"] == keys.get(row["question"], row["answer"]) for row in responses)

    def _check_scores(self, quiz, address):
        scores, results = self._named(quiz.scores()), said(self.page(f"{address}/results"))
        assert _scores_in(results, r"[A-Z][a-z]+ [A-Z][a-z]+") == scores
        assert (f"{len(scores)} of {len(quiz.sittings)} handed in" if scores else "Nobody has handed") in results
        listed = said(self.page(f"{self.address}/quizzes")).partition(f"{quiz.title} ")[2]
        assert re.search(r"(\d+) of (\d+) handed in", listed).groups() == (str(len(scores)), str(len(quiz.sittings)))
        workbook = CalamineWorkbook.from_filelike(BytesIO(self.teacher.get(f"{address}/scores.xlsx").content))
        rows = workbook.get_sheet_by_name("Scores", load_merged_cells=False).to_python()[1:]
        assert {row[1]: (row[4], row[5]) for row in rows} == scores

    def _check_links(self, quiz, address):
        links, scores = self.teacher.links(address), quiz.scores()
        assert set(links) == set(self._named(quiz.sittings))
        downloaded = _table(self.teacher.get(f"{address}/links.csv").content)
        assert {row["name"]: "/q/" + row["link"].rpartition("/")[2] for row in downloaded} == links
        hand_out = said(self.page(f"{address}/hand-out"))
        for student, sitting in quiz.sittings.items():
            name = self.model.name(student)
            page = self.teacher.get(links[name]).raise_for_status()
            assert name in said(page)
            if student in scores:
                assert f"{name} Handed in" in hand_out
                assert "{} out of {} Handed in".format(*scores[student]) in said(page)
            elif quiz.is_closed:
                assert "This quiz is closed" in said(page)
            else:
                assert f"{name} {f'{len(sitting.answers)} answered' if sitting.answers else 'Not started'}" in hand_out
                chosen = re.findall(r'name="q(\d)" value="\w" aria-label="([^"]*)" checked', page.text)
                assert {int(number) - 1: unescape(text) for number, text in chosen} == sitting.answers
                assert not quiz.added or quiz.added in options(page, 1)

    def _check_grid(self, quiz):
        fields, letters = self.grid(quiz)
        rows = {id_: name.removeprefix("student-") for name, id_ in fields.items() if name.startswith("student-")}
        on_paper = {self.id_of(student): sitting for student, sitting in quiz.sittings.items() if not sitting.is_online}
        assert set(rows) == set(on_paper)
        for id_, sitting in on_paper.items():
            assert (f"marked-{rows[id_]}" in fields) == sitting.is_handed_in
            for place in range(len(quiz.stems)) if sitting.is_handed_in else ():
                cell = f"cell-{rows[id_]}-{place}"
                assert fields[cell] == (letters[cell][sitting.answers[place]] if place in sitting.answers else "-")


def _table(data):
    return list(csv.DictReader(StringIO(data.decode("utf-8-sig"))))


def _scores_in(text, label):
    return {name: (int(score), int(out_of)) for name, score, out_of in re.findall(rf"({label}) (\d) /(\d)", text)}
