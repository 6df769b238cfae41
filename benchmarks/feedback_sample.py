"""Students' feedback on random questions, for a judge to read: python benchmarks/feedback_sample.py BANK.csv...

The banks take turns, and only their held-back halves are drawn from. A question that is not understood gets no feedback
from Misstep, so it is passed over and counted. The wrong answer is drawn from the question's three options.
"""

import argparse
import csv
import sys
from itertools import chain, zip_longest
from pathlib import Path
from random import Random

import misstep
from misstep.evaluation.splits import is_studied
from misstep.quizzes.feedback import feedback_on
from misstep.quizzes.handout import Option, OptionRole
from misstep.quizzes.marks import Mark
from misstep.records import Verdict

AT_ONCE = 50


def shuffled_rows(bank, random, studied):
    with bank.open(newline="", encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if is_studied(row["question_id"]) == studied]
    random.shuffle(rows)
    return [{"question": row["question"], "answer": row["answer"]} for row in rows]


def as_shown(question, distractor, misconceptions):
    """The text of the student's page for one wrong answer."""
    ids = (distractor.misconception, *(step.misconception for step in distractor.steps))
    option = Option(distractor.text, OptionRole.FREQUENT, tuple(dict.fromkeys(filter(None, ids))), distractor.steps)
    mark = Mark(question=question, response=option.text, automatic=Verdict.WRONG, options=(option,), letter="A")
    feedback = feedback_on(mark, misconceptions)
    mistake = feedback.mistake
    sections = {
        "What you may have done": [f"{'✗' if step.misconception else '→'} {step.text}" for step in mistake.steps],
        "Why that does not work" if mistake.steps else "What may have gone wrong": [mistake.why] * bool(mistake.why),
        "Check your answer": [feedback.check] * bool(feedback.check),
        "A way that works": [f"→ {step.text}" for step in feedback.solution],
    }
    lines = [f"Question: {question.stem}", f"You answered: {option.text}", f"The answer is: {question.key}"]
    for heading, texts in sections.items():
        lines += [heading, *(f"  {text}" for text in texts)] if texts else []
    return "\n".join([*lines, feedback.prompt]).strip()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("banks", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--studied", action="store_true", help="draw from the studied halves instead")
    arguments = parser.parse_args()
    random = Random(arguments.seed)
    banks = [shuffled_rows(bank, random, arguments.studied) for bank in arguments.banks]
    rows = list(filter(None, chain.from_iterable(zip_longest(*banks))))
    shown = passed_over = 0
    while rows and shown < arguments.count:
        run, rows = misstep.generate(rows[:AT_ONCE]), rows[AT_ONCE:]
        for outcome in run.outcomes:
            if shown == arguments.count:
                break
            if outcome.understood and outcome.group:
                shown += 1
                print(f"{shown}.\n{as_shown(outcome.question, random.choice(outcome.group), run.misconceptions)}\n")
            else:
                passed_over += 1
    print(f"{shown} questions shown, and {passed_over} passed over.", file=sys.stderr)


if __name__ == "__main__":
    main()
