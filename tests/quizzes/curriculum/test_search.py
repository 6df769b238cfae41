import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import misstep
from misstep import InputError
from misstep.quizzes.curriculum.search import Fit, names_of, search


def chosen(words, age=None):
    return [topic.name for topic in search(words, age).best(Fit.HOLDS_A_NAME)]


@pytest.mark.parametrize(
    ("words", "topic"),
    [
        ("Ratio", "ratio"),
        ("Pythagoras", "Pythagoras' theorem"),
        ("pythagorus theorem", "Pythagoras' theorem"),
        ("pythag", "Pythagoras' theorem"),
        ("fractoins", "fractions"),
        ("BIDMAS", "order of operations"),
        ("percents", "percentages"),
        ("factoring trinomials", "factorising quadratics"),
        ("slope-intercept form", "straight-line graphs"),
        ("a quiz on adding fractions with unlike denominators", "adding and subtracting fractions"),
        ("solving 2-step equations", "one-step and two-step equations"),
        (" Significant-Figures ", "significant figures"),
        ("dividing decimals", "dividing decimals"),
        ("year 3 fractions", "first fractions"),
        ("3rd grade multiplication", "times tables"),
        ("GCSE ratio", "sharing in a ratio"),
        ("A level trig", "sine and cosine rules"),
        ("graph theory", "graph theory"),
        ("least common multiple", "lowest common multiple"),
        ("long multiplication 2 digit by 2 digit", "multiplication"),
        ("BIDMAS with negatives", "order of operations"),
    ],
)
def test_a_teachers_words_find_their_topic(words, topic):
    assert chosen(words)[0] == topic


@pytest.mark.parametrize(
    ("words", "youngest", "oldest"),
    [
        ("fractions ages 11-14", 11, 14),
        ("fractions for 9 to 10 year olds", 9, 10),
        ("years 7 and 8 fractions", 11, 12),
        ("Year 7/8 fractions", 11, 12),
        ("year seven fractions", 11, 11),
        ("sixth grade fractions", 11, 11),
        ("fractions, grades 6–8", 11, 13),
        ("11+ fractions", 10, 10),
        ("KS3 year 9 fractions", 13, 13),
        ("GCSE grade 7 fractions", 14, 15),
        ("A level year 1 fractions", 17, 18),
    ],
)
def test_ages_are_read_however_they_are_named_and_leave_only_the_topic(words, youngest, oldest):
    found = search(words)
    assert found.ages == range(youngest, oldest + 1)
    assert found.matches == search("fractions").matches


@pytest.mark.parametrize("words", ["parametric equations", "differential equations", "line graphs"])
def test_a_topic_that_is_missing_is_not_taken_for_another(words):
    assert chosen(words) == []


def test_graphs_are_those_on_axes():
    assert chosen("Graphs") == ["straight-line graphs"]


@pytest.mark.parametrize("code", ["6.RP.A.3c", "6.rp.3c", "CCSS.MATH.CONTENT.6.RP.A.3.C"])
def test_a_code_is_read_however_it_is_written(code):
    assert "percentages of amounts" in [topic.name for topic in misstep.topics(code)]
    assert "proportion" not in [topic.name for topic in misstep.topics(code)]


@pytest.mark.parametrize("code", ["HSA-REI.B.4", "A-REI.4", "HSA.REI.B.4"])
def test_a_high_school_code_needs_no_prefix(code):
    assert misstep.topics(code)[0].name == "quadratic equations"


def test_a_domain_has_the_topics_of_all_its_standards():
    assert {"negative numbers", "adding and subtracting negative numbers"} <= {t.name for t in misstep.topics("7.NS")}
    assert misstep.topics("7.NS.B.9") == []


def test_every_name_finds_a_topic_that_has_it_and_every_topic_is_found_by_its_own():
    for topic in misstep.topics():
        assert chosen(topic.name) == [topic.name]
        for name in names_of(topic):
            assert search(name).best(Fit.OTHER_NAME), name


@pytest.mark.parametrize("age", range(7, 19))
def test_every_age_has_topics_of_its_own(age):
    listed = misstep.topics(age=age)
    assert len(listed) >= 10
    assert all(age in topic.ages for topic in listed)


def test_a_name_that_every_age_uses_gives_topics_for_one_class():
    assert chosen("statistics") == ["averages"]
    assert chosen("statistics", 17) == ["standard deviation and the normal distribution"]


def test_an_age_outside_the_curriculum_is_refused():
    with pytest.raises(InputError, match="from 7 to 18"):
        misstep.topics(age=30)


@given(st.text(max_size=300))
@settings(max_examples=50, deadline=None, derandomize=True)
def test_any_text_can_be_searched_for(text):
    assert all(topic.exercises for topic in misstep.topics(text))
