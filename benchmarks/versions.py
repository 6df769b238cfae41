"""How many real wrong answers are among the options offered, for one version, a few, and one for each student.

    python benchmarks/versions.py RESPONSES.csv [--quiz 4] [--seeds 3]

The questions are dealt into quizzes. Each quiz in turn is hidden from everyone's history, generated and laid out, and
each wrong answer that a child really gave to it is looked for on that child's sheet. Only totals are printed.
"""

import argparse
from collections import defaultdict
from random import Random

import polars as pl
from hit_rates import mean_and_error, read_responses

import misstep
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.reading import read_problem

LAYOUTS = {
    **{f"--versions {number}": LayoutSettings(versions=number) for number in (1, 2, 4, 8)},
    "--versions all": LayoutSettings(),
    "--all-personal": LayoutSettings(all_personal=True),
}


def offered(responses, quiz, seed):
    """For each layout, student and wrong answer to the quiz: whether it was on the student's sheet."""
    hidden = pl.col("question_id").is_in(quiz)
    asked = responses.filter(hidden).select("question_id", "question", "answer").unique(maintain_order=True)
    run = misstep.generate(asked, responses.filter(~hidden), seed=seed)
    markers = {outcome.question.id: read_problem(outcome.question).marker for outcome in run.outcomes}
    given = responses.filter(hidden).select("student", "question_id", "response").drop_nulls().rows()
    for name, settings in LAYOUTS.items():
        handout = lay_out(run, settings)
        options = {
            (seat.student, question.id): {markers[question.id].identity(option.text) for option in item}
            for seat in handout.seats
            for question, item in zip(handout.questions, handout.sheets[seat.sheet].options, strict=True)
        }
        for student, question, response in given:
            if not markers[question].is_right(response):
                yield name, student, markers[question].identity(response) in options.get((student, question), ())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("responses")
    parser.add_argument("--quiz", type=int, default=4, help="questions hidden at a time")
    parser.add_argument("--seeds", type=int, default=3, help="ways of dealing the questions into quizzes")
    arguments = parser.parse_args()
    responses = read_responses(arguments.responses)
    questions = sorted(set(responses["question_id"]))

    hits = defaultdict(lambda: defaultdict(list))
    for seed in range(arguments.seeds):
        dealt = Random(seed).sample(questions, len(questions))
        for start in range(0, len(dealt), arguments.quiz):
            for name, student, hit in offered(responses, dealt[start : start + arguments.quiz], seed):
                hits[name][student].append(hit)

    everyone = hits["--versions 1"]
    print(f"{sum(map(len, everyone.values())) // arguments.seeds} wrong answers from {len(everyone)} students")
    for name, by_student in hits.items():
        share, error = mean_and_error(by_student)
        print(f"{name:<15} {100 * share:.1f} ± {100 * error:.1f} %")


if __name__ == "__main__":
    main()
