"""What `generate` makes of unsure responses, and of the column `hand_mark`."""

from hypothesis import given
from hypothesis import strategies as st

import misstep
from misstep.formats.exports.tables import as_table
from misstep.formats.history import read_history
from misstep.reading import read_problem

SUMS = [("1/2 + 1/3", "5/6", "2/5"), ("2/5 + 1/3", "11/15", "3/8"), ("1/4 + 1/5", "9/20", "2/9")]
MISTAKE = "adds_tops_and_bottoms"


def row(student, stem, key, response, hand_mark=""):
    return {"student": student, "question": stem, "answer": key, "response": response, "hand_mark": hand_mark}


def verdicts(history):
    return sorted(
        (
            history.students["student"][student],
            response,
            read_problem(history.questions[place]).marker.verdict(response),
        )
        for student, place, response in history.responses.select("student", "question", "response").iter_rows()
    )


def chances(run):
    return {
        student: sum(misconception["probability"] for misconception in held if misconception["id"] == MISTAKE)
        for student, held in run.profiles.iter_rows()
    }


def test_an_answer_marked_right_is_no_mistake_for_its_student_and_is_offered_to_nobody():
    rows = [row("ann", *sum_, "right") for sum_ in SUMS] + [row("bo", *sum_) for sum_ in SUMS]
    run = misstep.generate([{"question": "1/2 + 1/3"}, {"question": "2/3 + 1/4"}], rows)
    assert (chances(run)["ann"], chances(run)["bo"] > 0.8) == (0, True)
    asked_again, new = ({option.text for option in outcome.offered} for outcome in run.outcomes)
    assert ("2/5" in asked_again, len(asked_again) >= 3, "3/7" in new) == (False, True, True)


def test_an_unsure_answer_is_no_evidence_until_it_is_marked_wrong():
    def personal(*rows):
        past = [row("ann", *sum_) for sum_ in SUMS] + list(rows)
        return misstep.generate([{"question": "2/3 + 1/4"}], past).personal.rows()

    assert personal(row("ann", "1/7 + 1/2", "9/14", "banana")) == personal()
    assert personal(row("ann", "1/7 + 1/2", "9/14", "banana", "wrong")) != personal()


def test_the_key_itself_can_be_marked_wrong_without_spoiling_the_question():
    rows = [row("ann", "1/2 + 1/3", "5/6", "5/6", "wrong"), row("bo", "1/2 + 1/3", "5/6", "5/6")]
    assert verdicts(read_history([rows])) == [("ann", "5/6", "wrong"), ("bo", "5/6", "right")]
    run = misstep.generate([{"question": "1/2 + 1/3"}], rows)
    assert (run.notices, "5/6" in {option.text for option in run.outcomes[0].offered}) == ((), False)


def test_a_response_that_comes_in_two_files_counts_once_with_its_hand_mark():
    plain = {"student": "ann", "question": "1/2 + 1/3", "answer": "5/6", "response": "2/5"}
    for files in ([[plain], [plain | {"hand_mark": "Right"}]], [[plain | {"hand_mark": "right"}], [plain]]):
        assert verdicts(read_history(files)) == [("ann", "2/5", "right")]


def test_a_hand_mark_that_cannot_be_read_is_pointed_out():
    history = read_history([[row("ann", *SUMS[0], "half")]])
    assert verdicts(history) == [("ann", "2/5", "wrong")]
    assert "Write right or wrong" in history.receipts[0].notes[0].reason


@given(
    st.lists(st.tuples(st.sampled_from(["5/6", "2/5", "banana"]), st.sampled_from(["", "right", "wrong"])), min_size=1)
)
def test_hand_marks_decide_the_verdicts_and_survive_being_written_and_read(answers):
    rows = [row(f"s{n:03}", "1/2 + 1/3", "5/6", *answer) for n, answer in enumerate(answers)]
    automatic = {"5/6": "right", "2/5": "wrong", "banana": "unsure"}
    history = read_history([rows])
    assert [verdict for *_, verdict in verdicts(history)] == [mark or automatic[text] for text, mark in answers]
    for again in (read_history([rows[::-1]]), read_history([as_table(history, history.responses)])):
        assert (again.questions, again.responses.rows()) == (history.questions, history.responses.rows())
