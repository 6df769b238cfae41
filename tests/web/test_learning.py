"""Every page gives the same account of a made-up student as they change."""

import re
from datetime import date

import pytest
from made_up_responses import PAIRS, sums
from web_client import options, said

from misstep.reports.wording import day

LATER = [(1, 2, 2, 7), (2, 3, 1, 5), (1, 4, 1, 3), (3, 5, 1, 4)]
STUDENT = "Student 01"


def table(rows):
    return "\n".join([",".join(rows[0]), *(",".join(row.values()) for row in rows)])


def wrong(**more):
    return table(sums(STUDENT, "tops and bottoms", PAIRS[:4], **more))


def right(**more):
    return table(sums(STUDENT, "right", LATER, **more))


def add(teacher, group, **files):
    teacher.post(teacher.drop(group, {f"{name}.csv": text for name, text in files.items()}).url.path, do="add")


def account(platform, group):
    return platform.get(f"/api{group}/students/{STUDENT}/prototype").json()["misconceptions"][0]


def sit(teacher, phone, group, *habits):
    """The student types each answer under "None of the above". Gives the quiz's address."""
    quiz = teacher.new_quiz(group, *(row["question"] for row in sums("", "right", LATER)))
    (link,) = teacher.publish(quiz).values()
    page, form = phone.get(link), {"do": "hand-in"}
    for number, (habit, pair) in enumerate(zip(habits, LATER, strict=True), 1):
        form[f"q{number}"] = options(page, number)["None of the above"]
        form[f"own{number}"] = sums("", habit, [pair])[0]["response"]
    phone.post(link, data=form)
    return quiz


def test_a_known_mistake_that_is_typed_three_times_is_persisting_on_every_page(teacher, stranger):
    group = teacher.new_class(homework=wrong(time="2026-03-02"))
    quiz = sit(teacher, stranger, group, *["tops and bottoms"] * 3, "right")
    assert f"1 persisting {STUDENT} · 3 of 4" in said(teacher.get(f"{quiz}/results"))
    for path in (f"{quiz}/results", group, f"{group}/progress", f"{group}/student?id={STUDENT}"):
        page = said(teacher.get(path))
        assert re.search(r"1 persisting|Persisting \d\d%", page)
        assert f"Last tested {day(date.today())}" in page
    assert "2 Mar 2026 ✗✗✗✗" in said(teacher.get(f"{group}/student?id={STUDENT}"))


def test_a_student_who_has_learnt_is_cleared_on_every_page(teacher, stranger):
    group = teacher.new_class(homework=wrong())
    quiz = sit(teacher, stranger, group, *["right"] * 4)
    for path in (f"{quiz}/results", group, f"{group}/progress", f"{group}/students"):
        assert "1 cleared" in said(teacher.get(path))
    assert "1 fewer" in said(teacher.get(f"{group}/progress"))


def test_progress_claims_nothing_for_weeks_that_did_not_ask(teacher):
    other = [{"student": STUDENT, "question": "7 × 8", "answer": "56", "response": "56", "time": "2026-06-01"}]
    page = said(teacher.get(teacher.new_class(march=wrong(time="2026-03-02"), june=table(other)) + "/progress"))
    assert "Last tested 2 Mar 2026" in page
    assert "not asked since" in page
    assert "fewer" not in page


@pytest.mark.parametrize("together", [True, False])
def test_undated_files_count_in_the_order_added_and_an_archive_keeps_it(teacher, platform, together):
    group = teacher.new_class()
    for files in [{"a": wrong(), "b": right()}] if together else [{"a": wrong()}, {"b": right()}]:
        add(teacher, group, **files)
    archive = teacher.get(f"{group}/export").content
    restored = teacher.post("/classes/bring-back", {"file": ("class.zip", archive)}).url.path
    assert account(platform, group)["status"] == account(platform, restored)["status"] == "cleared"


def test_an_undated_file_counts_after_an_earlier_dated_one_until_it_is_given_a_date(teacher, platform):
    group = teacher.new_class(first=right(time="2026-03-09"))
    add(teacher, group, second=wrong())
    assert (account(platform, group)["status"], account(platform, group)["last_tested"]) == ("new", None)

    page = teacher.get(f"{group}/files").text
    fields = dict(re.findall(r'name="(number|place|import)" value="([^"]*)"', page.partition("date-import")[2])[:3])
    refused = teacher.post(f"{group}/date-import", **fields, **{f"date-{fields['number']}": "2062-03-02"})
    assert (refused.status_code, "Check the year" in refused.text) == (422, True)
    assert (
        "date-import"
        not in teacher.post(f"{group}/date-import", **fields, **{f"date-{fields['number']}": "2026-03-02"}).text
    )
    assert account(platform, group)["status"] == "cleared"


def test_what_nothing_explains_is_on_the_classs_page_and_the_students(teacher):
    rows = [row | {"response": "71/3"} for student in (STUDENT, "Student 02") for row in sums(student, "right")]
    group = teacher.new_class(homework=table(rows))
    page = said(teacher.get(group))
    assert all(part in page for part in ("Struggling, with no pattern", "2 of 2 : Student 01 , Student 02"))
    assert "6 wrong answers that no diagnosis accounts for" in said(teacher.get(f"{group}/student?id={STUDENT}"))
