import pytest

import misstep
from misstep.records import Question
from misstep.records.receipt import question_name


@pytest.mark.parametrize(
    ("question", "number", "name"),
    [
        (Question("Solve 2x = 6", "3"), None, 'question "Solve 2x = 6"'),
        (Question("Solve 2x = 6", "3"), 4, 'question 4, "Solve 2x = 6"'),
        (Question("Solve\n2x = 6", "3", "alg-7"), None, 'question alg-7, "Solve 2x = 6"'),
        (Question("Find x", "3", "q0123456789ab-12"), None, 'question 12, "Find x"'),
        (Question("", "3"), None, 'question with the key "3"'),
        (Question("数" * 80, "3"), None, f'question "{"数" * 50}…"'),
    ],
)
def test_a_question_is_called_by_its_number_or_own_id_and_its_first_words(question, number, name):
    assert question_name(question, number) == name


def test_a_runs_notices_show_no_generated_id():
    new = [Question("2 + 2", "4"), Question("2 + 3", "6"), Question("2 + 4", "7", "mine")]
    past = [{"student": "A", "question": "3 + 4", "answer": "8", "response": "7"}]
    assert [notice.place for notice in misstep.generate(new, past).notices] == [
        'question 2, "2 + 3"',
        'question mine, "2 + 4"',
        'past question "3 + 4"',
    ]
