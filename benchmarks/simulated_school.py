"""Fills a data folder with a simulated department, for timing pages.

Each class has 30 students and answers ten questions a week. Two weeks in three are imported homework, and the third is
a quiz from the library. The classes of one year group have the same questions, and their own answers.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from random import Random

from misstep import Question
from misstep.engine.paths import reason
from misstep.engine.simulation import simulated_response
from misstep.formats.history import read_history
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.quizzes.marks import Script
from misstep.reading import read_problem
from misstep.records import Settings
from misstep.store import (
    classes,
    imports,
    library,
    library_questions,
    library_uses,
    quizzes,
    scripts,
    sharing,
    teachers,
)
from misstep.store.library_questions import LibraryQuestion
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web.snapshot import ClassSnapshot

STUDENTS = [f"Student {number:02}" for number in range(1, 31)]
YEAR_GROUPS = 5
_RUNS, _USUAL_RESPONSES = {}, {}


@cache
def reasonings(year, week):
    """A week's questions, each with the ways through it."""
    random = Random(f"{year} {week}")

    def n():
        return random.randint(2, 19)

    stems = [f"Work out {n()}/{n() + 19} {sign} 2/{n() + 1}" for sign in "+×÷"]
    stems += [f"Work out 0.{n()} × 0.3", f"Work out {n()}.5 + 0.{n()}5", f"Work out {n()} + {n()} × {n()}"]
    stems += [f"Work out -{n()} - {n()}", f"Expand {n()}(x + {n()})", f"Find {5 * n()}% of {20 * n()}"]
    factor = n()
    stems.append(f"Solve {factor}x + {factor * 2} = {factor * (n() + 2)}")
    return [reason(read_problem(Question(stem, ""))) for stem in stems]


def fill(database, *, teacher_count, class_count, weeks, bank_size):
    """The first administrator is the head of department, with whom every class is shared."""
    with database.writing() as tx:
        staff = [FIRST_ADMINISTRATOR]
        staff += [teachers.create(tx, f"Teacher {n}", f"{n}@school.example").id for n in range(1, teacher_count)]
        shared = {}
        for year in range(min(YEAR_GROUPS, class_count)):
            for week in range(weeks + 1):
                id_ = shared[year, week] = library.create(tx, staff[week % teacher_count], f"Year {year + 7}, {week}")
                library.update(tx, id_, is_shared=True)
                library_questions.add(tx, id_, [LibraryQuestion(one.question) for one in reasonings(year, week)])
        bank = library.create(tx, FIRST_ADMINISTRATOR, "Bank")
    sums = [Question(f"Work out {n // 200 + 2} × {n % 200 + 2}", "", concept="Times tables") for n in range(bank_size)]
    library_questions.add_in_parts(database, bank, [*map(LibraryQuestion, sums)])
    for number in range(class_count):
        year, class_id = number % YEAR_GROUPS, f"class-{number}"
        with database.writing() as tx:
            classes.create(tx, f"{year + 7}-{number}", owner=staff[number % teacher_count], id_=class_id)
            sharing.share(tx, class_id, FIRST_ADMINISTRATOR)
        _teach(database, class_id, year, [shared[year, week] for week in range(weeks + 1)])


def _teach(database, class_id, year, library_ids):
    """The last of the library's quizzes is left as a draft."""
    random = Random(class_id)
    known = {id_: found for one in reasonings(year, 0) for id_, found in one.misconceptions.items() if not found.slip}
    common = sorted(known, key=lambda id_: (-known[id_].odds, id_))[:15]
    holds = {student: frozenset(random.sample(common, 2)) for student in STUDENTS}
    for week, library_id in enumerate(library_ids[:-1]):
        day, asked = datetime.now() - timedelta(weeks=len(library_ids) - week), reasonings(year, week)
        given = {student: [_response(one, holds[student], random) for one in asked] for student in STUDENTS}
        if week % 3 == 2:
            _sit_quiz(database, class_id, library_id, given, day)
            continue
        about = [{"question": one.question.stem, "answer": one.question.key, "time": str(day.date())} for one in asked]
        rows = [
            {"student": student, "response": response, **question}
            for student in STUDENTS
            for question, response in zip(about, given[student], strict=True)
        ]
        with database.writing() as tx:
            imports.add(tx, class_id, read_history([rows]), id_=str(week), digest=str(week), name=f"Week {week}")
    with database.writing() as tx:
        library_uses.give(tx, library_ids[-1], class_id)


def _response(reasoning, holds, random):
    """One answer in ten is a slip. The others follow from what the student holds, so each is worked out once."""
    if random.random() < 0.1:
        return simulated_response(reasoning, holds, random, slips=1)
    if (key := (reasoning.question.stem, holds)) not in _USUAL_RESPONSES:
        _USUAL_RESPONSES[key] = simulated_response(reasoning, holds, random, slips=0)
    return _USUAL_RESPONSES[key]


def _sit_quiz(database, class_id, library_id, given, day):
    with database.writing() as tx:
        quiz = library_uses.give(tx, library_id, class_id)
    # To save time, the options are those of the first class to sit the quiz. Each class has its own letters.
    if library_id not in _RUNS:
        _RUNS[library_id] = ClassSnapshot.of(database, Settings(), class_id, quiz.questions).run()
    run = replace(_RUNS[library_id], settings=Settings(seed=Random(class_id).getrandbits(30)))
    handout = lay_out(run, LayoutSettings(none_of_the_above=True))
    with database.writing() as tx:
        quizzes.publish(tx, quiz.id, handout)
        papers = [Script(seat.student, seat.sheet, tuple(given[seat.student]), day) for seat in handout.seats]
        scripts.enter(tx, quiz.id, handout.number, papers)
