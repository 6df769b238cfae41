"""The paper's relations example, acted by a scripted model."""

import pytest

from misstep.llm.paper import PastResponse, Stages, as_run, run_paper, search_tree
from misstep.llm.roles import Line
from misstep.records import Question, Reasoning, SearchSettings, Settings

PAST = Question("|A| = 2 and |B| = 3. How many relations are there from A to B?", "64", id="past")
KNOWN = Question("|A| = 1 and |B| = 1. How many relations are there from A to B?", "2", id="known")
NEW = Question("|A| = 3 and |B| = 4. How many relations are there from A to B?", "4096", id="new", distractors=("7",))
OTHER = Question("Name the capital of Peru.", "Lima", id="other")
RECORDS = {
    "Student 01": [PastResponse(PAST, "9", False), PastResponse(KNOWN, "2", True)],
    "Student 02": [PastResponse(PAST, "6", False)],
    "Student 03": [PastResponse(PAST, "6", False)],
    "Student 04": [PastResponse(PAST, "1000", False)],
}
FUNCTIONS, STOPS = "Counts functions instead of relations.", "Stops at the size of the Cartesian product."


def line(work, result, **more):
    return {"work": work, "result": result, **more}


def expand(facts):
    if not facts["steps"]:
        return {"correct": line("2×3", "6"), "wrong": [line("3²", "9"), line("2+3", "5")]}
    size = int(facts["steps"][-1]["result"])
    return {"correct": line(f"2^{size}", 2**size, final=True), "wrong": [line(f"{size}²", size**2, final=True)]}


def predict(facts):
    told = str(facts["student"])
    answer = "64" if "functions" in told or "3²" in told else "12" if "Cartesian" in told else "128"
    return {"mistake": "a mistake", "steps": [line("4, 3", answer if "relations" in facts["question"] else "Quito")]}


@pytest.fixture
def model(scripted):
    return scripted(
        concepts=lambda facts: {
            "concepts": ["Counting relations" if "relations" in facts["question"] else "geography"]
        },
        expand=expand,
        rollout=lambda facts: {"steps": [line("2^n", 2 ** int(facts["steps"][-1]["result"]))]},
        rate=lambda facts: {"plausibility": 8},
        summarise=lambda facts: {"misconception": FUNCTIONS if facts["wrong"][0]["response"] == "9" else STOPS},
        predict=predict,
    )


def paper_results(model, questions=(NEW,), stages=None, **settings):
    wanted = [(student, question) for student in RECORDS for question in questions]
    return model.run(lambda client: run_paper(client, RECORDS, wanted, Settings(method="paper", **settings), stages))


def answers(results, question=NEW):
    return [(made := results.predictions[student, question]) and made.answer for student in RECORDS]


def test_each_students_mistake_transfers_to_the_new_question(model):
    results = paper_results(model)
    assert [[entry.misconception for entry in prototype] for prototype in results.prototypes.values()] == [
        [FUNCTIONS],
        [STOPS],
        [STOPS],
        [],
    ]
    assert answers(results) == ["64", "12", "12", "128"]
    assert results.paths[PAST, "1000"] is None


def test_searches_share_equal_requests_and_none_shows_the_answer(model):
    paper_results(model)
    assert len(model.calls) == len({str(call) for call in model.calls})
    assert "1000" not in str(model.calls)


def widening_expand(facts):
    """Wrong first steps that give 101, 102 and so on. Asked again, it rewords the correct step and repeats one."""
    known = len(facts.get("tried", []))
    wrong = [line("slip", 100 + number, final=True) for number in range(max(known, 1), known + 3)]
    return {"correct": line(f"right {known}", 64, final=True), "wrong": wrong}


@pytest.mark.parametrize(
    ("response", "widening", "trees", "is_explained"),
    [
        ("102", True, 1, True),
        ("103", True, 2, True),
        ("106", True, 3, True),
        ("107", True, 3, False),
        ("103", False, 1, False),
    ],
)
def test_a_search_that_misses_grows_up_to_three_trees_with_new_wrong_steps(
    model, response, widening, trees, is_explained
):
    model.roles["expand"] = widening_expand
    result = model.run(lambda client: search_tree(client, PAST, response, Settings(widening=widening)))
    known = ["slip = 101", "slip = 102", "slip = 103", "slip = 104"]
    assert [facts.get("tried") for facts in model.asked("expand")] == [None, known[:2], known][:trees]
    assert (result.best is not None) == is_explained
    assert result.root.children[0].path[0].work == "right 0"


def test_a_mistake_that_does_not_fit_the_student_is_not_credited_to_their_misconception(model):
    model.roles["predict"] = lambda facts: {"fits": False, "mistake": "adds the sizes", "steps": [line("2^7", 128)]}
    run = as_run(paper_results(model), [Reasoning(NEW)], Settings())
    first = run.personal["distractors"][0][0]
    assert (first["source"], run.misconceptions[first["misconception"]].name) == ("model", "Adds the sizes.")


def test_a_summary_sees_the_right_answers_too(model):
    paper_results(model)
    assert [KNOWN.stem] in [facts["right"] for facts in model.asked("summarise")]


def test_nothing_is_retrieved_for_an_unrelated_question(model):
    paper_results(model, [OTHER])
    assert [facts["student"] for facts in model.asked("predict")] == [{"misconceptions": []}]


def test_the_run_has_the_prediction_then_the_groups_then_the_teachers(model):
    run = as_run(paper_results(model), [Reasoning(NEW)], Settings(distractors=4))
    group = [(option.text, option.source) for option in run.outcomes[0].group]
    assert group == [("12", "class"), ("64", "class"), ("128", "model"), ("7", "teacher")]
    first = run.personal["distractors"][0].to_list()
    assert [(option["text"], option["source"]) for option in first[:2]] == [("64", "student"), ("12", "class")]
    assert run.misconceptions[first[0]["misconception"]].name == FUNCTIONS
    (held,) = run.profiles["misconceptions"][0].to_list()
    assert (held["probability"], held["evidence"][0]["response"]) == (None, "9")
    assert [step.text for step in run.working("past", PAST.stem, "9", held["id"])] == ["3² = 9"]


def test_a_model_that_only_gives_the_key_leaves_the_teachers_options(model):
    model.roles["predict"] = lambda facts: {"steps": [line("2^12", "4,096")]}
    run = as_run(paper_results(model), [Reasoning(NEW)], Settings())
    assert {(option["text"], option["source"]) for options in run.personal["distractors"] for option in options} == {
        ("7", "teacher")
    }
    assert "too few" in run.outcomes[0].note


def test_a_malformed_role_loses_its_items_and_lists_them(model):
    model.roles["expand"] = lambda facts: "nonsense"
    assert answers(paper_results(model)) == ["128"] * 4
    assert [(notice.place.split(",")[0], notice.count) for notice in model.client.notices] == [("question past", 3)]


@pytest.mark.parametrize(
    ("ablation", "role"),
    [
        ({"concepts": False}, "concepts"),
        ({"summaries": False}, "summarise"),
        ({"search": SearchSettings(alpha=0)}, "rate"),
    ],
)
def test_an_ablation_leaves_out_its_role(model, ablation, role):
    assert answers(paper_results(model, **ablation))[0] == "64"
    assert not model.asked(role)


def test_without_terminal_nodes_stopping_early_is_unexplained(model):
    assert paper_results(model, search=SearchSettings(terminals=False)).paths[PAST, "6"] is None


def test_a_baseline_swaps_one_stage(model):
    async def guess(client, question, response, settings):
        return [Line(work="guess", result=response)]

    async def level(client, records, question):
        return {"answers": len(records)}

    assert answers(paper_results(model, stages=Stages(reconstruct=guess))) == ["64", "12", "12", "12"]
    assert not model.asked("expand")
    model.calls.clear()
    paper_results(model, stages=Stages(brief=level))
    assert sorted(facts["student"]["answers"] for _, facts in model.calls) == [1, 2]
