from unittest.mock import patch

import pytest
from made_up_responses import as_choices, run, sums

from misstep.pipeline import past_answers
from misstep.records.diagnoses import diagnosis_table

WITHIN_EACH = [("2/3 + 1/4", "11/12", "5/5"), ("3/5 + 1/2", "11/10", "8/3"), ("1/6 + 2/5", "17/30", "7/7")]
WITHIN_EACH += [("3/7 + 1/3", "16/21", "10/4"), ("4/5 + 2/9", "46/45", "9/11")]


def workings(rows):
    result = run(rows)
    return {
        (row["id"], shown["question"]): result.working(
            shown["question_id"], shown["question"], shown["response"], row["id"]
        )
        for row in diagnosis_table(result).collect().to_dicts()
        for shown in row["evidence"]
    }


@pytest.mark.parametrize(
    "rows",
    [
        sums("A", "tops and bottoms") + sums("B", "unscaled"),
        as_choices(sums("A", "tops and bottoms") + sums("B", "unscaled")),
        [{"student": "A", "question": stem, "answer": key, "response": given} for stem, key, given in WITHIN_EACH],
    ],
    ids=["written", "chosen", "by a pattern"],
)
def test_a_large_log_shows_the_same_working_as_a_class(rows):
    with patch.object(past_answers, "MOST_REMEMBERED", 0):
        followed_again = workings(rows)
    assert followed_again == workings(rows)
    assert len(followed_again) >= 3
    assert all(followed_again.values())
