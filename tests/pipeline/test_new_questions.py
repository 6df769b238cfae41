import pytest
from made_up_responses import run, sums

from misstep.records import Question


@pytest.mark.parametrize(("stem", "key"), [("2/9 + 5/9", "7/9"), ("2/7 + 4/7", "6/7"), ("1/4 + 3/8", "5/8")])
def test_an_options_working_ends_on_the_option_as_it_is_written(stem, key):
    rows = [row for name in ("Ann", "Bo", "Cy") for row in sums(name, "tops and bottoms")]
    (outcome,) = run(rows, [Question(f"Work out {stem}", key, "new")]).outcomes
    worked = [option for option in (*outcome.offered, *outcome.spare) if option.steps]
    assert len(worked) > 2
    assert [option.steps[-1].result for option in worked] == [option.text for option in worked]
