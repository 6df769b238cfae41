"""With the real embedding model. The pairs are model-labelled."""

import pytest

from misstep.engine.registry import RULES
from misstep.llm.auto.merging import merge_concepts, merge_misconceptions

SAME = [
    ("adds the denominators", "sums the denominators together"),
    ("adds the denominators", "Adds the bottom numbers of the fractions."),
    ("adds the numerators and the denominators", "adds tops and bottoms separately"),
    ("forgets to flip the inequality sign", "does not reverse the inequality sign when dividing by a negative"),
    ("finds the perimeter instead of the area", "calculates perimeter rather than area"),
    ("moves a term without changing its sign", "does not change the sign when moving a term to the other side"),
    ("forgets to carry", "does not carry the digit"),
    ("uses the diameter as the radius", "treats the diameter as if it were the radius"),
    ("ignores the order of operations", "does not follow the order of operations"),
    ("counts functions instead of relations", "finds the number of functions rather than relations"),
    ("When multiplying powers, multiplies the indices", "multiplies the exponents when multiplying powers"),
    ("leaves out the outer face", "forgets to count the outer face"),
]
DIFFERENT = [
    ("adds the denominators", "multiplies the denominators"),
    ("adds the denominators", "adds the numerators"),
    ("adds the denominators", "does not add the denominators"),
    ("finds the perimeter instead of the area", "finds the area instead of the perimeter"),
    ("adds instead of multiplying", "multiplies instead of adding"),
    ("adds instead of multiplying", "adds instead of subtracting"),
    ("rounds up", "rounds down"),
    ("inverts the first fraction", "inverts the second fraction"),
    ("moves the decimal point to the left", "moves the decimal point to the right"),
    ("uses the diameter as the radius", "uses the radius as the diameter"),
    ("finds the median instead of the mean", "finds the mode instead of the mean"),
    ("divides by 10", "divides by 100"),
    ("forgets to carry", "forgets to borrow"),
    ("forgets to simplify the fraction", "forgets to invert the fraction"),
    ("counts each edge twice", "counts each vertex twice"),
]


def merged(first, second):
    found = merge_misconceptions([(first, "a concept"), (second, "a concept")], [])
    return found[first].id == found[second].id


def test_most_paraphrases_merge():
    """A missed merge only splits evidence, where a false one misdiagnoses, so the rule leans towards missing."""
    missed = [first for first, second in SAME if not merged(first, second)]
    assert set(missed) <= {"forgets to carry", "counts functions instead of relations"}


@pytest.mark.parametrize("pair", DIFFERENT)
def test_different_mistakes_in_like_words_stay_apart(pair):
    assert not merged(*pair)


def meant(name, concept):
    return merge_misconceptions([(name, concept)], [rule.misconception for rule in RULES.values()])[name]


@pytest.mark.parametrize(
    ("name", "concept", "id_"),
    [
        ("sums the numerators and the denominators", "adding fractions", "adds_tops_and_bottoms"),
        ("adds the denominators", "multiplying fractions", "adds_denominators_when_multiplying"),
        ("multiplies the base by the index", "counting subsets", "multiplies_base_by_exponent"),
    ],
)
def test_a_name_joins_a_built_in_misconception(name, concept, id_):
    assert meant(name, concept).id == id_


def test_a_loose_name_does_not_join_a_rule_of_another_concept():
    assert "adding" in meant("adds the denominators", "adding fractions").concept
    found = meant("misplaces the decimal point", "genetics")
    assert (found.name, found.concept) == ("Misplaces the decimal point.", "genetics")


def test_the_commonest_wording_leads_whatever_the_order():
    found = [("sums the denominators", "a"), ("adds the denominators", "b"), ("sums the denominators", "c")]
    assert merge_misconceptions(found, []) == merge_misconceptions(found[::-1], [])
    assert merge_misconceptions(found, [])["adds the denominators"].name == "Sums the denominators."


def test_concepts_merge_too():
    found = merge_concepts(["adding fractions", "addition of fractions", "dividing fractions", "adding fractions"])
    assert found["addition of fractions"] == "adding fractions" != found["dividing fractions"]
