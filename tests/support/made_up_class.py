"""A run written out by hand, so that the tests of pages, layouts and exports know every right answer."""

from dataclasses import replace
from fractions import Fraction

import polars as pl

from misstep.records import Distractor, Misconception, Question, Settings, Source, Step
from misstep.records.history import STUDENTS
from misstep.records.run import PERSONAL, PROFILES, Outcome, Run

MISCONCEPTIONS = {
    misconception.id: misconception
    for misconception in [
        Misconception("both", "Adds the numerators and adds the denominators.", "adding", hint="Estimate first."),
        Misconception("larger", "Keeps the larger denominator.", "adding", hint="Draw both on one bar."),
        Misconception("times", "Multiplies instead of adding.", "operations", hint="Read the sign aloud."),
        Misconception("unscaled", "Leaves the numerators unscaled.", "equivalence", hint="Fold a strip."),
        Misconception("cross", "Adds across the diagonals.", "adding", hint="Name each part."),
    ]
}
IDS = list(MISCONCEPTIONS)
PAST = {"question_id": "q0", "question": "2/3 + 1/5", "answer": "13/15"}
PNG = bytes.fromhex(
    "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    "0000000c49444154789c63f8cfc0000003010100c9fe92ef0000000049454e44ae426082"
)


def wrong_answers(number):
    """For question `number`, 2/a + 1/b, what each misconception gives."""
    a, b = 2 * number + 3, 2 * number + 5
    return dict(zip(IDS, [f"3/{a + b}", f"3/{b}", f"2/{a * b}", f"3/{a * b}", f"{2 + b}/{1 + a}"], strict=True))


def outcome(number):
    a, b = 2 * number + 3, 2 * number + 5
    question = Question(f"Work out 2/{a} + 1/{b}", str(Fraction(2, a) + Fraction(1, b)), f"q{number}")
    offered = tuple(
        Distractor(text, 0.4 / rank, id_, Source.CLASS, (Step(rf"The sum is taken to be \({text}\).", text, id_),))
        for rank, (id_, text) in enumerate(wrong_answers(number).items(), 1)
    )
    return Outcome(question, "mathematics", question.stem, offered[:3], offered)


def belief(student):
    """The misconception of `s01`, `s02`, ..., which take them in turn."""
    return IDS[(int(student[1:]) - 1) % len(IDS)]


def made_up_run(students=10, questions=4, *, names=()):
    """Each student is diagnosed with their `belief`, and suspected of the next one."""
    ids = [f"s{n:02}" for n in range(1, students + 1)]
    personal, profiles = [], []
    for student in ids:
        ranked = (IDS * 2)[IDS.index(belief(student)) :]
        for number in range(1, questions + 1):
            options = zip(ranked, (0.7, 0.1, 0.05), ("student", "class", "prior"), strict=False)
            texts = wrong_answers(number)
            own = [{"text": texts[m], "probability": p, "misconception": m, "source": s} for m, p, s in options]
            personal.append({"student": student, "question_id": f"q{number}", "distractors": own})
        held = [
            {"id": id_, "probability": chance, "evidence": [PAST | {"response": wrong_answers(0)[id_]}]}
            for id_, chance in zip(ranked, (0.93, 0.45, 0.1), strict=False)
        ]
        profiles.append({"student": student, "misconceptions": held})
    names = [*names, *(f"Student {student[1:]}" for student in ids[len(names) :])]
    return Run(
        settings=Settings(),
        outcomes=tuple(map(outcome, range(1, questions + 1))),
        students=pl.DataFrame({"student": ids, "name": names, "class": ["7A"] * students}, STUDENTS),
        personal=pl.DataFrame(personal, PERSONAL),
        profiles=pl.DataFrame(profiles, PROFILES),
        misconceptions=MISCONCEPTIONS,
        working=lambda _id, _stem, response, id_: (Step(f"The past working ends in {response}.", response, id_),),
        responses_read=students * 12,
    )


def run_of(*questions, students=0, names=()):
    """A run whose questions have only the teacher's own options."""
    outcomes = []
    for question in questions:
        options = tuple(Distractor(text, None, None, Source.TEACHER) for text in question.distractors)
        outcomes.append(Outcome(question, "unread", "", options[:3], options))
    return replace(made_up_run(students, 0, names=names), outcomes=tuple(outcomes))
