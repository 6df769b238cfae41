"""Plans from their text to options and working. The questions and plans are made up for these tests."""

from random import Random

import pytest

import misstep
from misstep.engine.plans import syntax
from misstep.engine.plans.turns import worked_turns
from misstep.engine.working.plans import plan_working
from misstep.reading import read_problem
from misstep.records import Question, Verdict

# No reader knows German, so only the plan can read this.
CRATES = "In {} Kisten liegen je {} Flaschen, und {} zerbrechen. Wie viele bleiben?"
CRATES_PLAN = """\
topic multi-step problems
given crates = #1, each = #2, broken = #3
bottles = crates * each // the bottles in all
answer = bottles - broken // take away the broken ones
70% answer = bottles // stops_early
50% answer = crates * (each - broken) // Takes the loss from every group.
"""


MATRIX_PLAN = "answer = [[2*#1, 0], [0, 2*#2]]\n9% answer = [[2*#1, 0], [0, #2]] // a"


def planned(stem, key, plan):
    return read_problem(Question(stem, key, plan=plan))


def outcome_of(stem, key, plan):
    return misstep.generate([Question(stem, key)], plans=as_file(f"question: {stem}\n{plan}")).outcomes[0]


def as_file(text):
    return misstep.Upload("plans.txt", text.encode())


def answers(problem):
    return [worked.answer for worked in worked_turns(problem)]


def test_a_turn_changes_one_step_and_the_engine_writes_the_working():
    outcome = outcome_of(CRATES.format(7, 24, 5), "163", CRATES_PLAN)
    assert (outcome.understood, outcome.reader, outcome.check) == (True, "plan", ())
    options = {distractor.text: distractor for distractor in outcome.group}
    stopped = options["168"]
    assert (stopped.misconception, "133" in options) == ("stops_early", True)
    assert stopped.steps[0].text == r"The bottles in all: \(7 \times 24 = 168\)"


def test_the_rules_go_wrong_inside_a_plans_steps():
    question = Question(CRATES.format(6, 12, 38), "34", plan=CRATES_PLAN)
    best = misstep.explain(question, response="46").explanations[0]  # 72 - 38, with 8 - 2 in the units
    assert (best.found_by, best.misconceptions[0].concept) == ("listing", "subtracting whole numbers")


@pytest.mark.parametrize("seed", range(25))
def test_one_plan_serves_any_numbers_and_never_offers_the_key(seed):
    crates, each, broken = (Random(seed + offset).randint(2, 40) for offset in (0, 100, 200))
    key = crates * each - broken
    problem = planned(CRATES.format(crates, each, broken), str(key), CRATES_PLAN)
    assert problem.plan.is_trusted
    assert set(answers(problem)) == {str(crates * each), str(crates * (each - broken))} - {str(key)}


@pytest.mark.parametrize(
    ("stem", "key", "plan", "wrong"),
    [
        ("Kegel: r = 3, h = 10.", "30π cm³", "answer = pi*#1^2*#2/3\n9% answer = pi*#1^2*#2 // a", "90π cm³"),
        ("Von 40 auf 70?", "75%", "answer = (#2-#1)/#1\n9% answer = #2/#1 // a", "175%"),
        ("Von 40 auf 70?", "75%", "answer = 100*(#2-#1)/#1\n9% answer = #2-#1 // a", "30%"),
        ("Erweitere 3/4 auf 12.", "9/12", "answer = frac(#1*#3/#2, #3)\n9% answer = frac(#1, #3) // a", "3/12"),
        ("Wo gilt √(x - 4)?", "[4, ∞)", "answer = [#1, inf)\n9% answer = (#1, ∞) // a", "(4, ∞)"),
        ("Leite sin(3x) ab.", "3cos(3x)", "answer = #1*cos(#1*x)\n9% answer = cos(#1*x) // a", "cos(3x)"),
        ("Mitte von 9, 2, 4?", "4", "answer = middle(ascending(#1, #2, #3))\n9% answer = #2 // a", "2"),
        ("4 vor 5:02 p.m.?", "4:58 p.m.", "answer = time(#2-1, 60+#3-#1)\n9% answer = time(#2, #1) // a", "5:04 p.m."),
        ("Was ist 0 durch 3?", "0", 'answer = #1/#2\n9% answer = "undefined" // a', "undefined"),
        ("Doppele 1 und 4.", "[[2, 0], [0, 8]]", MATRIX_PLAN, "[[2, 0], [0, 4]]"),
        ("Wie heißt ein Eck mit 7 Seiten?", "heptagon", 'answer = "heptagon"\n9% answer = "hexagon" // a', "hexagon"),
    ],
)
def test_a_turns_answer_is_written_like_the_key(stem, key, plan, wrong):
    assert answers(planned(stem, key, plan)) == [wrong]


@pytest.mark.parametrize("formula", ["bottles - broken + 0", "326/2", '"163"', '"163.0"', "1/0", "unknown + 1"])
def test_a_turn_that_is_right_or_has_no_value_is_dropped_alone(formula):
    problem = planned(CRATES.format(7, 24, 5), "163", f"{CRATES_PLAN}90% answer = {formula} // A mistake.")
    assert answers(problem) == ["168", "133"]


@pytest.mark.parametrize("steps", ["answer = 163", "answer = #1 + 156", 'answer = "163"', "seen n = 163\nanswer = n"])
def test_a_plan_that_copies_the_key_gives_no_working_and_no_diagnosis(steps):
    outcome = outcome_of(
        "Kiste 7 steht in Reihe 24. Wie lautet ihre Nummer?", "163", f"{steps}\n70% answer = #1 * #2 // stops_early"
    )
    assert not outcome.understood
    assert not any(distractor.steps or distractor.misconception for distractor in outcome.offered)


def test_a_plan_that_disagrees_with_the_key_is_reported_and_its_answer_is_never_offered():
    outcome = outcome_of(CRATES.format(7, 24, 5), "164", CRATES_PLAN)
    assert (outcome.understood, outcome.check[0]) == (
        False,
        "Its plan comes to 163, but its key is 164. Check the key.",
    )
    assert "163" not in [distractor.text for distractor in outcome.offered]


def test_a_plan_can_say_that_other_answers_are_right_too():
    problem = planned("Nenne eine Zahl, die zu 36 passt.", "4", "open")
    assert problem.marker.verdict("9") is Verdict.UNSURE
    assert outcome_of("Nenne eine Zahl, die zu 36 passt.", "4", "open").offered == ()


def test_a_label_is_disowned_where_its_rule_gives_another_answer():
    plan = "answer = #1/#2 + #3/#4\n90% answer = frac(#1 + #3 + 40, #2 * #4 + 5) // adds_tops_and_bottoms"
    first, *_ = outcome_of("1/2 + 1/3", "5/6", plan).group
    assert (first.text, first.misconception) == ("42/11", None)


@pytest.mark.parametrize(
    ("plan", "reason"),
    [
        ("total = #1 * #2", 'last step is not called "answer"'),
        ("answer = #9", "no number #9"),
        ("answer = __import__(os)", "cannot be"),
        ("answer = price * 2", '"price" is not a name'),
        ("answer = 9^9^9^9", "cannot be used"),
        ("answer = #1" + " + 1" * syntax.LONGEST_PLAN, "longer than"),
        ("".join(f"s{n} = #1\n" for n in range(syntax.MOST_STEPS)) + "answer = #1", "more than 20 steps"),
        ("s0 = x + #1\n" + "".join(f"s{n + 1} = s{n} * s{n}\n" for n in range(18)) + "answer = s18", "grows to more"),
    ],
    ids=range(8),
)
def test_a_plan_that_cannot_be_used_says_why(plan, reason):
    problem = planned(CRATES.format(7, "x + 24", 5), "163", plan)
    assert problem.plan is None
    assert reason in problem.checks[0]


@pytest.mark.parametrize("seed", range(150))
def test_a_damaged_plan_never_crashes_or_offers_a_right_answer(seed):
    random, text = Random(seed), list(CRATES_PLAN)
    pieces = [*'#%=()[]{},;:^*/-"\n<0 ', "frac(", "round(", "sqrt(", "time(", "min(", " or ", "stops_early(", "answer"]
    for _ in range(random.randint(1, 4)):
        place = random.randrange(len(text))
        text[place : place + random.randint(0, 3)] = random.choice(pieces)
    question = Question(CRATES.format(7, 24, 5), "163", plan="".join(text))
    (outcome,) = misstep.generate([question]).outcomes
    assert not any(read_problem(question).marker.is_right(distractor.text) for distractor in outcome.offered)


def test_a_plan_overrules_a_reading_that_reaches_the_key_by_coincidence():
    stem = "A club has 6 girls and 4 boys. How many different teams of three can be chosen?"
    assert planned(stem, "120", "answer = choose(#1 + #2, 3)").readings[0].reader == "plan"


def test_a_plan_reads_a_decimal_comma_and_a_constant_in_the_other_case():
    price = planned("Un pull coûte 45,50 €. Il est soldé à 20 %.", "36,40 €", "answer = #1 * (1 - #2/100)")
    integral = planned("Find the integral of 6x^2.", "2x^3 + C", "answer = #1/(#2 + 1) * x^(#2 + 1) + c")
    assert price.plan.is_trusted and integral.plan.is_trusted


def test_working_puts_values_in_place_of_whole_parts_and_remainders():
    plan = "answer = #1\n90% answer = floor(#1/100)*60 + mod(#1, 100) // Counts 100 minutes to the hour."
    problem = planned("Rechne 110 um.", "110", plan)
    (worked,) = worked_turns(problem)
    (step,) = plan_working(problem, worked.lines, worked.answer)
    assert step.text.endswith(r"\(1 \times 60 + 10 = 70\)")
