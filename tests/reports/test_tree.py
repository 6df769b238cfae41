from made_up_class import MISCONCEPTIONS

from misstep.records import Branch, Explained, Explanation, Question, Step, Verdict
from misstep.reports.tree import render

QUESTION = Question("2/3 + 1/4", "11/12")
MISTAKE = Step("Add the tops and the bottoms.", "3/7", "both")


def test_the_winning_path_is_marked_with_the_searchs_figures():
    children = (Branch(Step("Use twelfths.", "11/12")), Branch(MISTAKE, (), "3/7", True, visits=3, reward=2.36))
    explanation = Explanation(0.9, (MISCONCEPTIONS["both"],), (MISTAKE,), "search")
    page = render(Explained(QUESTION, "3/7", Verdict.WRONG, (explanation,), Branch(None, children, winning=True)))
    assert page.count('<li class="winning">') == 2
    for part in ("Use twelfths.", "V 3 · Q 2.36", "90% likely", "found by search", "Estimate first."):
        assert part in page


def test_a_wide_tree_is_pruned_round_its_winning_path_and_says_so():
    losers = tuple(Branch(Step(f"Way {n}", str(n))) for n in range(1000))
    page = render(Explained(QUESTION, "3/7", Verdict.WRONG, (), Branch(None, (*losers, Branch(MISTAKE, winning=True)))))
    assert MISTAKE.text in page
    assert "995 more steps, not drawn" in page


def test_right_and_unexplained_answers_are_said_to_be_so():
    assert "This answer is right" in render(Explained(QUESTION, "11/12", Verdict.RIGHT))
    assert "Nothing believable" in render(Explained(QUESTION, "41", Verdict.WRONG))
