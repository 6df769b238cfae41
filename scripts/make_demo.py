"""Write the demo's simulated class: python scripts/make_demo.py"""

import csv
from random import Random

from misstep import Question
from misstep.api.demo import DEMO
from misstep.engine.paths import reason
from misstep.engine.simulation import simulated_response
from misstep.reading import read_problem

WEEKS = {
    "2026-09-14": "2/5 + 1/3; 3/7 + 2/7; 5/6 - 1/4; 3/4 + 1/6; 2/7 × 3/7; 3/4 × 2/5; 4/9 × 2/9; 2/3 ÷ 1/5; 3/4 ÷ 2/7",
    "2026-09-21": "4.35 + 12; 0.7 + 0.25; 6.4 + 0.38; 0.4 × 0.2; 1.2 × 0.3; 0.6 × 0.7; 2 + 3 × 4; 20 - 4 × 3"
    "; 6 + 8 ÷ 2",
}
NEXT = "3/5 + 1/4; 7/8 - 2/3; 3/8 × 5/8; 4/5 ÷ 2/3; 5.28 + 14; 0.3 × 0.8; 5 + 2 × 6; 1 2/3 + 1/4"
PLANTED = {
    "adds_tops_and_bottoms": 0.35,
    "changes_only_the_denominator": 0.2,
    "keeps_a_common_denominator": 0.25,
    "inverts_the_first_fraction": 0.15,
    "lines_up_last_digits": 0.25,
    "keeps_the_point_in_line": 0.3,
    "works_from_left_to_right": 0.2,
}


def worked(calculations):
    return [reason(read_problem(Question(f"Work out {each}", ""))) for each in calculations.split("; ")]


def write(name, header, rows):
    with (DEMO / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


random = Random(3)
rows = []
for number in range(1, 25):
    holds = {id_ for id_, share in PLANTED.items() if random.random() < share}
    for day, calculations in WEEKS.items():
        for each in worked(calculations):
            response = simulated_response(each, holds, random, slips=0.06)
            rows.append([f"Student {number:02}", each.question.stem, each.question.key, response, day])
write("simulated_responses.csv", ["student", "question", "answer", "response", "time"], rows)
questions = [[f"Q{n}", each.question.stem, each.question.key] for n, each in enumerate(worked(NEXT), 1)]
write("questions.csv", ["question_id", "question", "answer"], questions)
