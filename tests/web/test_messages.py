"""No page shows an HTTP phrase, a hash for a question, or a remedy that it does not offer."""

import ast
from http import HTTPStatus
from pathlib import Path

import pytest
from class_screens import NOT_FOR_A_PAGE
from web_client import said

import misstep
from misstep.web.remedies import in_app, on_receipt

AMBIGUOUS_DATE = "question,answer\nWork out 1/4 + 1/4,01-Feb\nWork out 2 + 2,4"


def messages_that_name_an_option():
    """Those of the packages whose messages reach a page, with an x for each value."""
    for package in ("formats", "quizzes", "pipeline", "reading", "distractors", "scanning", "store"):
        for file in (Path(misstep.__file__).parent / package).rglob("*.py"):
            nodes = list(ast.walk(ast.parse(file.read_text(encoding="utf-8"))))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            parts = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values}
            for node in set(nodes) - docstrings - parts:
                if isinstance(node, ast.JoinedStr | ast.Constant):
                    text = "".join(
                        str(part.value) if isinstance(part, ast.Constant) else "x"
                        for part in getattr(node, "values", [node])
                    )
                    if " --" in text or "`misstep " in text:
                        yield text


def test_no_message_keeps_an_option_or_a_command():
    messages = set(messages_that_name_an_option())
    assert len(messages) > 20
    for reword in (in_app, on_receipt):
        assert [text for text in messages if NOT_FOR_A_PAGE.search(reword(f"a.csv: a fault. {text}"))] == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("a.csv: it is odd. Save it again, or pass --new-option.", "a.csv: it is odd. Save it again."),
        ("a.csv: it is odd. Pass --new-option 3. It was left out.", "a.csv: it is odd. It was left out."),
        ('"Simplify. 3 --abc, or 2 --xyz." has no key. Pass --bank.', '"Simplify. 3 --abc, or 2 --xyz." has no key.'),
    ],
)
def test_a_remedy_that_the_app_lacks_is_left_out_and_quotations_are_kept(message, shown):
    assert in_app(message) == shown


@pytest.mark.parametrize(
    ("text", "remedy"),
    [("a,b\n1,2", 'give it the heading "question"'), (AMBIGUOUS_DATE, "Retype it as text")],
)
def test_a_page_with_no_controls_for_reading_says_how_to_change_the_file(teacher, group, text, remedy):
    page = said(teacher.post(f"{group}/preview", {"file": ("questions.csv", text)}, source="upload"))
    assert remedy in page
    assert not NOT_FOR_A_PAGE.search(page)


def test_a_refusal_is_in_plain_words(teacher, group, draft):
    too_many = [("files", (f"{number}.csv", "a")) for number in range(21)]
    refusals = [
        teacher.get(f"{group}/student"),
        teacher.get(f"{draft}/enter?layout=x"),
        teacher.get(f"{group}/remove-import"),
        teacher.post(f"{group}/files", too_many),
        teacher.post(f"{draft}/links", do="close"),
        teacher.client.post(f"{group}/rename", data={"csrf": "old"}, headers={"Accept": "text/html"}),
        teacher.client.post("/sign-in", content=b"x" * 2**19, headers={"Accept": "text/html"}),
    ]
    assert [page.status_code for page in refusals] == [422, 422, 405, 400, 409, 403, 413]
    for page in refusals:
        assert HTTPStatus(page.status_code).phrase not in said(page)
        assert "query." not in said(page)
        assert "Go to your classes" in said(page)


def test_questions_that_cannot_be_used_are_called_by_their_words(teacher, platform):
    rows = "Ann,Name a river.,,Nile", "Ann,Work out 2 + 2,5,4", "Ann,Work out 1/0,,3", "Bo,Work out 3 × 3,9,banana"
    group = teacher.new_class(homework="\n".join(["student,question,answer,response", *rows]))
    batch = {"responses": [{"student": "Cy", "question": "1 + 1", "response": "3"}]}
    platform.post(f"/api{group}/responses", json=batch).raise_for_status()
    quiz = teacher.new_quiz(group, "Name a mountain.", "Work out 2 + 3 | 6", "Work out 2/3 + 1/4")
    pages = [teacher.get(address) for address in (group, f"{group}/files", f"{group}/marks", quiz)]
    teacher.publish(quiz)
    pages += [teacher.get(f"{quiz}{page}") for page in ("", "/enter", "/marks", "/results")]
    pages.append(teacher.post(f"{quiz}/files", format="gift"))
    assert "Name a river" in said(pages[0])
    assert "Name a mountain" in said(pages[4])
    assert [match for page in pages for match in NOT_FOR_A_PAGE.findall(said(page))] == []
