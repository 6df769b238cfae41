"""A small made-up class with a row in every table. tests/store/first_format.sqlite was filled by `fill`."""

from datetime import datetime

from misstep import pipeline
from misstep.formats.history import read_history
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.quizzes.marks import Script
from misstep.records import Question, Settings
from misstep.records.decisions import Edit
from misstep.store import classes, decisions, imports, jobs, quizzes, scripts, sessions
from misstep.store.scripts import SavedAnswer
from misstep.store.teachers import FIRST_ADMINISTRATOR

ANSWERS = [
    {"student": student, "name": name, "question": stem, "answer": key, "response": response, "time": "2026-09-14"}
    for student, name, given in [
        ("007", "Student 01", ("2/5", "3/8")),
        ("7", "Student 02", ("5/6", "11/15")),
        ("zq9", "Student 03", ("2/5", "4321/8765")),
    ]
    for (stem, key), response in zip([("1/2 + 1/3", "5/6"), ("2/5 + 1/3", "11/15")], given, strict=True)
]
QUESTIONS = (Question("2/3 + 1/4", "11/12", "Q1"), Question("5 + 3 × 4", "17", "Q2"))


def fill(database, class_id="7b"):
    """Student 01 hands in online, Student 02 on paper, and Student 03 has begun. Gives the quiz's id."""
    history = read_history([ANSWERS])
    handout = lay_out(pipeline.run(QUESTIONS, history, Settings()), LayoutSettings(none_of_the_above=True))
    with database.writing() as tx:
        classes.create(tx, "7B", owner=FIRST_ADMINISTRATOR, id_=class_id)
        imports.add(tx, class_id, history, id_="first", digest="first", name="homework.csv")
        decisions.reject(tx, class_id, "zq9", "adds_tops_and_bottoms", name="Adds tops and bottoms.")
        decisions.set_edits(tx, class_id, QUESTIONS[1], [Edit("12", "")])
        quiz = quizzes.create(tx, class_id, "Week 1", QUESTIONS).id
        quizzes.publish(tx, quiz, handout)
        sittings = scripts.sittings_of(tx, quiz)
        scripts.hand_in(tx, sittings["007"], {0: SavedAnswer("3/7"), 1: SavedAnswer("None of the above", "170")})
        scripts.enter(tx, quiz, 1, [Script("7", sittings["7"].sheet, ("11/12", ""), datetime(2026, 9, 21))])
        scripts.save(tx, sittings["zq9"], {1: SavedAnswer("None of the above", "98765")})
        jobs.add(tx, class_id, {"questions": []})
        sessions.start(tx, class_id, FIRST_ADMINISTRATOR)
    return quiz
