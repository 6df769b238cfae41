"""A class from the first release carries on in today's app, with the links and papers that it had handed out."""

import re
from contextlib import closing
from io import BytesIO

import pytest
from databases import RELEASED, fill_as_released
from fastapi.testclient import TestClient
from pypdf import PdfReader
from web_client import said, signed_in

from misstep.records import Settings
from misstep.web.app import create_app
from misstep.web.running import open_site

URL = "http://127.0.0.1:8000"
CLASS = "/classes/7b"
LINKS_OF_ANN = {"sqlite": "/q/re64jskwkdnnt8zzxc356", "postgresql": "/q/hds23hqjhcbmpx8wwjp8q"}


@pytest.fixture(params=["database", "archive"])
def source(request):
    return request.param


@pytest.fixture
def teacher(source, database_url, tmp_path):
    if source == "database":
        fill_as_released(database_url)
    site = open_site(tmp_path / "data", url=URL, database=database_url, settings=Settings())
    with closing(site.database):
        teacher = signed_in(TestClient(create_app(site), base_url=URL), tmp_path / "data")
        if source == "archive":
            teacher.post("/classes/bring-back", {"file": ("7B.zip", (RELEASED / "class.zip").read_bytes())})
        yield teacher


def papers_in(pdf):
    """For each sheet code, the options of its first two questions by their text. A fraction's bar is not text."""
    papers = {}
    for text in filter(None, (page.extract_text() for page in PdfReader(pdf).pages)):
        options = re.findall(r"\b([A-D])\s+(\d[\d. ]*?)(?=\s+[A-E]\b)", text)
        by_question = [{shown.replace(" ", "/"): letter for letter, shown in options[n : n + 4]} for n in (0, 4)]
        papers[re.search(r"Sheet (\w+)", text)[1]] = by_question
    return papers


def scores(teacher, quiz):
    return dict(re.findall(r"(Ann|Bo|Cy) (\d /\d)", said(teacher.get(f"{quiz}/results"))))


def test_every_page_opens_and_the_printed_papers_are_marked(teacher, source, database_url):
    quiz = re.search(r"/quizzes/\w+", teacher.get(f"{CLASS}/quizzes").text)[0]
    pages = [CLASS + page for page in ("", "/students", "/progress", "/marks", "/files", "/export", "/student?id=Ann")]
    pages += [quiz + page for page in ("", "/hand-out", "/slips", "/scans", "/enter", "/marks", "/scores.xlsx")]
    for page in (*pages, *teacher.links(quiz).values()):
        assert teacher.get(page).status_code == 200, page
    assert "homework.csv" in said(teacher.get(f"{CLASS}/student/record?id=Ann"))
    if source == "database":
        assert "1 out of 2" in said(teacher.get(LINKS_OF_ANN[database_url.partition(":")[0]]))

    printed = papers_in(RELEASED / "papers.pdf")
    first, second = printed["RGMTD"]
    letters = f"student,sheet,1,2,3\nCy,RGMTD,{first['3/7']},{second['17']},D"
    teacher.post(f"{quiz}/answers", {"file": ("letters.csv", letters)}).raise_for_status()
    assert scores(teacher, quiz) == {"Ann": "1 /2", "Bo": "1 /1", "Cy": "1 /2"}
    assert "Cy 1 /2 3 7 ✓ void" in said(teacher.get(f"{quiz}/results"))
    again = teacher.get(f"{teacher.post(f'{quiz}/files', format='pdf').url.path}?file=0")
    assert papers_in(BytesIO(again.content)) == printed


def test_its_students_are_records_like_any_others(teacher):
    def answers():
        return dict(re.findall(r">(\w+)</a>.*?\"number\">(\d+)", teacher.get(f"{CLASS}/students").text))

    assert answers() == {"Ann": "4", "Bo": "3", "Cy": "1"}
    teacher.add(CLASS, {"later.csv": "student,question,answer,response\nCy,7 × 8,56,54"})
    teacher.post(f"{CLASS}/student/rename?id=Cy", name="Cyrus").raise_for_status()
    assert answers() == {"Ann": "4", "Bo": "3", "Cyrus": "2"}
    for id_ in re.findall(r'name="import" value="([^"]*)"', teacher.get(f"{CLASS}/files").text):
        teacher.post(f"{CLASS}/remove-import", **{"import": id_})
    assert answers() == {"Ann": "2", "Bo": "1", "Cyrus": "0"}
