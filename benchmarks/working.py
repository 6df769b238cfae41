"""How sound the working beside wrong options is: python benchmarks/working.py BANK.csv...

A bank has `question_id`, `question` and `answer`. It is split by a hash of the id, and only the studied half was looked
at while working was written. Each question gets three options. The checks read nothing but the text that is shown.
"""

import argparse
import csv
import re
from collections import Counter
from pathlib import Path

import misstep
from misstep.evaluation.splits import is_studied
from misstep.quizzes.feedback import worked_solution
from misstep.reading import read_problem

SCHOOL_FUNCTIONS = "sin|cos|tan|sec|csc|cot|arcsin|arccos|arctan|log|ln|exp|left|right|pi|theta|HCF|LCM"
PROGRAM_TEXT = re.compile(
    r"[a-z]{2}_[a-z]{2}|#\w|\\text\{(?!HCF|LCM)[\w ]*\w\}(?:\\left)?\("
    rf"|\b(?!(?:{SCHOOL_FUNCTIONS})\()[a-z]{{3,}}\("
)
"""A name with an underscore, a plan's placeholder, or a call of something that is no function taught in school."""
LINK = re.compile(r"=|→|\\to\b|\\approx|≈")
FORMULA = re.compile(r"\\\((.*)\\\)")


def has_program_text(steps):
    return any(PROGRAM_TEXT.search(f"{step.text} {step.result}") for step in steps)


def shows_a_calculation(step):
    """Whether a step has one piece of mathematics that leads to another. `x = 4` is a result and no calculation."""
    formula = FORMULA.search(step.text)
    stages = LINK.split(formula[1]) if formula else []
    return len(stages) > 2 or (len(stages) == 2 and not re.fullmatch(r"\s*[A-Za-z]\s*", stages[0]))


def ends_on(steps, answer, marker):
    """Whether the last step's result is the answer, and its text ends on the same value, with the same digits."""
    last = steps[-1]
    if marker.identity(last.result) != marker.identity(answer):
        return False
    if last.text.rstrip(".").endswith(answer.strip().rstrip(".")):
        return True
    formula = FORMULA.search(last.text)
    stage = formula[1].rpartition(r"\(")[2] if formula else ""
    endings = [stage, *(stage[link.end() :] for link in LINK.finditer(stage))]
    return any(
        digits_of(ending) == digits_of(answer) and marker.identity(rf"\({ending}\)") == marker.identity(answer)
        for ending in endings
    )


def digits_of(text):
    """The runs of digits in an answer, apart from a unit's power, the separators of thousands and a decimal's zeros."""
    text = re.sub(r"(?<=\d)(?:,|\{,\}|\\,)(?=\d{3}(?!\d))|(?<=[a-z}])\^\{?[23]\}?|\.0+(?!\d)", "", text)
    return sorted(run.rstrip("0") if "." in run else run for run in re.findall(r"[0-9]+(?:\.[0-9]+)?", text))


def faults_of(steps, answer, marker):
    """Which faults one piece of working has."""
    wrong_steps = [step for step in steps if step.misconception]
    return {
        "program text": has_program_text(steps),
        "ends elsewhere": not ends_on(steps, answer, marker),
        "no calculation": not any(map(shows_a_calculation, steps)),
        "a mistake with no calculation": not all(map(shows_a_calculation, wrong_steps)),
    }


def measure(name, rows):
    questions = [{column: row[column] for column in ("question_id", "question", "answer")} for row in rows]
    counts = {"wrong options": Counter(), "solutions": Counter()}
    for outcome in misstep.generate(questions).outcomes:
        question, marker = outcome.question, read_problem(outcome.question).marker
        for option in outcome.group:
            counts["wrong options"].update(offered=1)
            if option.steps:
                counts["wrong options"].update(faults_of(option.steps, option.text, marker), shown=1)
        if outcome.understood and (solution := worked_solution(question)):
            counts["solutions"].update(faults_of(solution, question.key, marker), shown=1)
    print(f"{name}: {len(rows)} questions, {counts['wrong options'].pop('offered', 0)} options")
    for kind, count in counts.items():
        if shown := count.pop("shown", 0):
            print(
                f"  {shown} {kind} with working:", "; ".join(f"{fault} {n / shown:.1%}" for fault, n in count.items())
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("banks", type=Path, nargs="+")
    parser.add_argument("--studied", action="store_true", help="measure the studied half instead")
    arguments = parser.parse_args()
    for bank in arguments.banks:
        with bank.open(newline="", encoding="utf-8") as file:
            rows = [row for row in csv.DictReader(file) if is_studied(row["question_id"]) == arguments.studied]
        measure(bank.stem, rows)


if __name__ == "__main__":
    main()
