import re
from dataclasses import replace

import polars as pl
from made_up_class import PNG, made_up_run, run_of

from misstep.records import Notice, Picture, Question, Receipt, Source, Step
from misstep.reports.class_report import STUDENT_PAGES, render
from misstep.reports.summary import heat_maps, reteach_list, source_shares


def words(page):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]+>", " ", page, flags=re.DOTALL).split())


def test_the_commonest_diagnosis_comes_first_and_suspicion_is_counted_apart():
    items = reteach_list(made_up_run(11))
    assert [(item.misconception.id, item.diagnosed, item.suspected) for item in items[:2]] == [
        ("both", 3, 2),
        ("larger", 2, 3),
    ]
    assert [holder.name for holder in items[0].holders if holder.diagnosed] == [
        "Student 01",
        "Student 06",
        "Student 11",
    ]
    assert items[0].example.response == "3/8"


def test_the_report_opens_on_what_to_reteach_with_students_working_and_a_hint():
    text = words(render(made_up_run(11)))
    first = text[text.index("What to reteach first") : text.index("Keeps the larger denominator")]
    for part in (
        "Adds the numerators",
        "3 newly diagnosed Student 01 Student 06",
        "Estimate first.",
        "The past working",
    ):
        assert part in first


def test_the_example_is_the_one_with_fewest_other_mistakes():
    workings = iter([(Step("", "1", "times"), Step("", "2", "both")), (Step("", "2", "both"),)])
    run = replace(made_up_run(11), working=lambda *_: next(workings, ()))
    assert reteach_list(run)[0].author == "Student 06"


def test_the_heat_map_splits_a_large_class_evenly_and_leaves_out_faint_chances():
    run = made_up_run(40)
    maps = heat_maps(run, [run.misconceptions["times"]])
    assert [len(block.students) for block in maps] == [20, 20]
    assert [cell and cell.probability for cell in maps[0].rows[0][1][:4]] == [None, 0.45, 0.93, None]


def test_it_says_what_share_of_options_rests_on_own_evidence():
    assert source_shares(made_up_run())[Source.STUDENT] == 1 / 3
    assert "33% of options rest on a student’s own evidence" in words(render(made_up_run()))


def test_a_misconception_with_no_probability_is_only_suspected():
    run = made_up_run()
    unknown = pl.element().struct.with_fields(probability=pl.lit(None, pl.Float64))
    run = replace(run, profiles=run.profiles.with_columns(pl.col("misconceptions").list.eval(unknown)))
    assert {item.diagnosed for item in reteach_list(run)} == {0}
    assert "0 with a diagnosis" in words(render(run))


def test_with_no_history_it_shows_each_questions_options_and_pictures():
    question = Question("Name the shape", "kite", distractors=("rhombus",), pictures=(Picture("image/png", PNG),))
    page = render(run_of(question))
    assert "Name the shape Key kite rhombus From your options" in words(page)
    assert 'src="data:image/png;base64,iVBOR' in page
    assert "What to reteach" not in page


def test_receipts_notices_and_simulation_are_shown():
    receipt = Receipt("week1.csv", "table", 10, 4, 37, (Notice("week1.csv, rows 3, 4, 9", "blank", 3),))
    notice = Notice("question 7", "its key is wrong")
    text = words(render(replace(made_up_run(), receipts=(receipt,), notices=(notice,), simulated=True, partial=True)))
    for part in ("simulated", "partial", "3 rows were left out", "rows 3, 4, 9 blank", "its key is wrong"):
        assert part in text


def test_names_stay_text_and_the_page_asks_nothing_of_the_network():
    page = render(made_up_run(names=["<script>alert(1)</script>"]))
    assert "<script" not in page
    assert "&lt;script&gt;alert(1)" in page
    assert all(link.startswith("#") for link in re.findall(r'(?:href|src)="([^"]*)', page))


def test_every_link_leads_somewhere_even_past_the_limit_of_pages():
    page = render(made_up_run(STUDENT_PAGES + 150, 1))
    assert page.count('<details class="student">') == STUDENT_PAGES
    assert "pages for the 150 students with most diagnoses, of 300" in words(page)
    assert "60 newly diagnosed" in words(page)
    assert set(re.findall(r'href="#([^"]+)', page)) <= set(re.findall(r'id="([^"]+)', page))


def test_the_reasons_to_check_a_question_stand_beside_it_and_are_announced_at_the_top():
    run = made_up_run(3, 3)
    assert "Check before printing" not in render(run)
    first, second, third = run.outcomes
    page = render(replace(run, outcomes=(first, replace(second, check=("The key looks <wrong>.",)), third)))
    assert page.index('href="#question-2"') < page.index('id="reteach"')
    assert page.index('id="question-2"') < page.index("The key looks") < page.index('id="question-3"')
    assert "<wrong>" not in page
