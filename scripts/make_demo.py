"""Write the demo's simulated class: python scripts/make_demo.py [FOLDER]"""

import csv
import sys
from pathlib import Path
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
# The share of the class that holds each misconception.
PLANTED = {
    "adds_tops_and_bottoms": 0.35,
    "changes_only_the_denominator": 0.2,
    "keeps_a_common_denominator": 0.25,
    "inverts_the_first_fraction": 0.15,
    "lines_up_last_digits": 0.25,
    "keeps_the_point_in_line": 0.3,
    "works_from_left_to_right": 0.2,
}


def reasonings(calculations):
    return [reason(read_problem(Question(f"Work out {calculation}", ""))) for calculation in calculations.split("; ")]


def write(file, header, rows):
    with file.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream, lineterminator="\n").writerows([header, *rows])


def main(folder):
    random, rows = Random(3), []
    past = [(day, reasoning) for day, calculations in WEEKS.items() for reasoning in reasonings(calculations)]
    for number in range(1, 25):
        holds = {id_ for id_, share in PLANTED.items() if random.random() < share}
        for day, reasoning in past:
            response = simulated_response(reasoning, holds, random, slips=0.06)
            rows.append([f"Student {number:02}", reasoning.question.stem, reasoning.question.key, response, day])
    write(folder / "simulated_responses.csv", ["student", "question", "answer", "response", "time"], rows)
    questions = [reasoning.question for reasoning in reasonings(NEXT)]
    rows = [[f"Q{number}", question.stem, question.key] for number, question in enumerate(questions, 1)]
    write(folder / "questions.csv", ["question_id", "question", "answer"], rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DEMO)
