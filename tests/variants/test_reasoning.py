"""Variants that are worked out together get the matches that each would get alone. The responses are made up."""

import re
from dataclasses import replace
from fractions import Fraction
from random import Random

import polars as pl
import pytest

import misstep
from misstep.engine.paths import reason
from misstep.maths import show
from misstep.maths.terms import as_decimal
from misstep.pipeline import past_paths
from misstep.problems import verdict_of
from misstep.prototypes.matches import Matches
from misstep.reading import read_problem
from misstep.reading.variants import sample_of, shape_of, shared_reading
from misstep.reasoner import Reasoner
from misstep.records import Question, Settings, Verdict
from misstep.variants import reason_about_variants


def decimal(amount):
    return show(as_decimal(Fraction(amount)))


def latex(amount):
    return rf"\(\frac{{{amount.numerator}}}{{{amount.denominator}}}\)"


TEMPLATES = {
    "Work out {a}/{b} - {c}/{d}": lambda a, b, c, d: Fraction(a, b) - Fraction(c, d),
    r"\(\frac{{{a}}}{{{b}}} \div \frac{{{c}}}{{{d}}}=\)": lambda a, b, c, d: latex(Fraction(a * d, b * c)),
    "{a} - {b} × {c}": lambda a, b, c, d: a - b * c,
    "What is {a}.{b} × {c}?": lambda a, b, c, d: decimal(Fraction(f"{a}.{b}") * c),
    "Work out {a}{b} ÷ {c}": lambda a, b, c, d: f"{int(f'{a}{b}') / c:.2f}",
    "Solve {a}x + {b} = {c}": lambda a, b, c, d: f"x = {Fraction(c - b, a)}",
    "Find {a}% of £{b}": lambda a, b, c, d: f"£{a * b / 100:.2f}",
    "Write {a}0/{b}5 in its simplest form.": lambda a, b, c, d: Fraction(10 * a, 10 * b + 5),
    "Write {a}/40 as a percentage.": lambda a, b, c, d: f"{decimal(Fraction(a * 5, 2))}%",
    "Sam has {a} pens and buys {b} more. How many has he now?": lambda a, b, c, d: a + b,
    "Find the area of a rectangle {a} cm by {b} cm.": lambda a, b, c, d: f"{a * b} cm²",
    "Round {a}{b}.{c}{d} to 2 significant figures": lambda a, b, c, d: decimal(f"{float(f'{a}{b}.{c}{d}'):.2g}"),
}
ODD_RESPONSES = ["0", "-3", "3/0", "1 1/2", "007", "I don't know", "banana", "5 r 2", "12 cm", "1,200", "9" * 30]


def variants_of(template, count):
    random = Random(template)
    drawn = [dict(zip("abcd", (random.randint(2, 29) for _ in range(4)), strict=True)) for _ in range(count)]
    return [Question(template.format(**numbers), str(TEMPLATES[template](**numbers))) for numbers in drawn]


def responses_to(question, random):
    answers = [path.answer for path in reason(read_problem(question)).paths]
    near_the_key = question.key.replace("5", "6").replace("2", "3")
    odd = random.sample(ODD_RESPONSES, random.choice([0, 0, 1]))
    return list(dict.fromkeys([question.key, near_the_key, *random.sample(answers, min(len(answers), 5)), *odd]))


def shared_by(questions):
    return {shape_of(questions[0]): shared_reading(sample_of(questions))}


def account_of(reasoning, responses):
    matches = Matches.of([(reasoning, [(response, options) for response in responses for options in (0, 4)])])
    arrays = matches.verdicts, matches.is_explainable, matches.question_kinds, matches.match_counts, matches.weights
    return [array.tolist() for array in arrays], [matches.distinct_choices[index] for index in matches.choices_index]


@pytest.mark.parametrize("template", TEMPLATES)
def test_variants_get_the_matches_that_they_would_get_alone(template):
    random, questions = Random(0), variants_of(template, 200)
    answered = [(question, responses_to(question, random)) for question in questions[:20]]
    answered += [(question, [question.key, "7", "3/4", "2.5"]) for question in questions[20:]]
    answered[::3] = [(replace(question, distractors=tuple(own[1:3])), own) for question, own in answered[::3]]
    reasoner = Reasoner(Settings(), shared_readings=shared_by(questions))
    together = dict(reason_about_variants(answered, reasoner.shared_readings))
    assert len(together) > 90
    for place, (question, responses) in enumerate(answered[:25]):
        if place in together:
            alone = reasoner.past_paths(question, responses)
            assert account_of(together[place], responses) == account_of(alone, responses), (question, responses)


SPELLINGS = [
    "{}",
    "-{}",
    "{}.{}",
    "{}/{}",
    "-{}/{}",
    "{} {}/{}",
    "-{} {}/{}",
    "{},{}",
    "{} {}",
    "{}.{}...",
    "{}%",
    "£{}.{}",
]
SPELLINGS += [
    "{} cm²",
    "{}.{} m",
    "x = {}/{}",
    "{} - {}",
    "{}/{}/{}",
    " {} ",
    ".{}",
    "{}.",
    "{}:{}",
    r"\(\frac{{{}}}{{{}}}\)",
]


@pytest.mark.parametrize("template", [list(TEMPLATES)[place] for place in (0, 1, 4, 6, 8, 10)])
def test_a_response_that_is_read_from_its_shape_is_marked_as_it_would_be_alone(template):
    random, questions = Random(2), variants_of(template, 60)

    def numeral(question):
        return random.choice(["0", "00", "1", "3", "333", "007", "250", *re.findall(r"\d+", question.key) * 3])

    answered = [
        (question, list({spelling.format(*(numeral(question) for _ in range(3))): None for spelling in SPELLINGS}))
        for question in questions
    ]
    together = dict(reason_about_variants(answered, shared_by(questions)))
    assert len(together) > 25
    for place, reasoning in together.items():
        question, responses = answered[place]
        ours, alone = reasoning.identities, read_problem(question).marker.identity
        for response in responses:
            assert verdict_of(ours[response]) is verdict_of(alone(response)), (question, response)
        assert len(set(ours.values())) == len(set(map(alone, responses))), (question, responses)


def test_a_variant_with_a_wrong_key_or_a_mark_by_hand_is_left_to_be_read_alone():
    questions = [Question(f"Evaluate {number} + 8", str(number + 8)) for number in range(11, 60)]
    questions += [
        Question("Evaluate 71 + 8", "78"),
        Question("Evaluate 72 + 8", "80", marked_by_hand=("8", Verdict.RIGHT)),
    ]
    together = reason_about_variants([(question, ["8"]) for question in questions], shared_by(questions))
    assert [place for place, _ in together] == [*range(49)]


def test_a_run_is_the_same_with_arrays_as_without(monkeypatch):
    random, rows = Random(1), []
    past = [question for template in list(TEMPLATES)[2:4] for question in variants_of(template, 60)]
    past += [Question("Work out 3/4 - 2/5", "1/2"), Question("Name a shape with three sides.", "triangle")]
    for question in past:
        responses = [question.key, "7", *(path.answer for path in reason(read_problem(question)).paths[1:3])]
        asked = {"question": question.stem, "answer": question.key}
        rows += [{"student": f"s{random.randrange(20)}", "response": response, **asked} for response in responses]

    def run_with(fewest):
        stages = set()
        monkeypatch.setattr(past_paths, "WORTH_SHARING", fewest)
        run = misstep.generate(past[::80], pl.DataFrame(rows), progress=lambda stage, *_: stages.add(stage))
        assert ("Reasoning about variants" in stages) == (fewest < 60)
        return run.personal.rows(), run.profiles.rows(), run.mistakes.rows(), run.notices

    assert run_with(20) == run_with(1_000)
