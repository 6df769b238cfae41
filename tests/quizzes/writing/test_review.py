import misstep
from misstep import Question
from misstep.quizzes.writing.review import MAX_REVIEWED, review


def reviewed(*parts, **details):
    (flaws,) = review([Question(*parts, **details)]).flawed
    return flaws


def ids(misconceptions):
    return {misconception.id for misconception in misconceptions}


def test_two_squared_lets_doubling_through_and_another_base_does_not():
    flaws = reviewed("Work out 2²", "4")
    assert ids(flaws.lucky) == ids(flaws.mended) == {"multiplies_base_by_exponent"}
    base = int(flaws.better.stem.removeprefix("Work out ").removesuffix("²"))
    assert 2 * base != base * base == int(flaws.better.key)


def test_two_plus_two_lets_multiplying_through():
    flaws = reviewed("2 + 2", "4")
    a, b = map(int, flaws.better.stem.split(" + "))
    assert "multiplies_instead_of_adding" in ids(flaws.lucky)
    assert a * b != a + b == int(flaws.better.key)


def test_a_number_that_rounds_down_cannot_catch_cutting_off():
    flaws = reviewed("Round 4.32 to 1 decimal place", "4.3")
    assert "cuts_off_instead_of_rounding" in ids(flaws.lucky)
    assert flaws.better.stem.split()[1][-1] >= "5"


def test_misconceptions_with_one_answer_are_named_with_it():
    flaws = reviewed("Solve x² = 4", "x = 2 or x = -2")
    assert ("x = 2", {"forgets_the_negative_root", "undoes_a_power_by_dividing"}) in [
        (answer, ids(group)) for answer, group in flaws.confused
    ]
    assert flaws.better.stem != "Solve x² = 4"


def test_options_are_sorted_into_explained_unexplained_and_right():
    flaws = reviewed("Work out 2/3 + 1/4", "11/12", distractors=("3/7", "101/997", "22/24", "None of the above"))
    assert (flaws.unexplained, flaws.also_right) == (("101/997",), ("22/24",))


def test_mistakes_that_a_question_gives_no_chance_to_are_no_flaw():
    reviews = review([Question("Work out 3/5 + 1/4", "17/20"), Question("Who wrote Hamlet?", "Shakespeare")])
    assert (reviews.flawed, reviews.sound, reviews.unread) == ((), 1, 1)


def test_only_the_start_of_a_bank_is_reviewed():
    assert review([Question(f"Work out {n} + 7", str(n + 7)) for n in range(2_000)]).looked_at == MAX_REVIEWED


def test_the_report_shows_the_review_with_a_teachers_text_as_text(tmp_path):
    misstep.generate([Question("Work out 2²", "4", concept="<script>", distractors=("977",))], out=tmp_path)
    section = (tmp_path / "report.html").read_text(encoding="utf-8").partition('id="review"')[2]
    for words in ("Reaches the right answer", "Numbers that do better", "no rule explains", "977", "&lt;script&gt;"):
        assert words in section
