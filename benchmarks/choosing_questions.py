"""Whether chosen questions tell more than random ones, and how long choosing takes.

    python benchmarks/choosing_questions.py simulated [--students 40] [--seeds 2]
    python benchmarks/choosing_questions.py children RESPONSES.csv [--draws 6]
    python benchmarks/choosing_questions.py speed

`simulated`: made-up students each hold one misconception of a topic and slip on one answer in ten. They answer until a
Bayesian reader is 80 % sure of the planted misconception. This tests the choosing, not accuracy on children.

`children`: each question in turn is hidden. Four of the others, chosen or drawn at random, are all the history from
which the real wrong answers to it are predicted. Only totals are printed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean, median, stdev

import polars as pl

import misstep
from misstep.engine.paths import reason
from misstep.engine.registry import RULES
from misstep.engine.simulation import simulated_response
from misstep.problems import RIGHT
from misstep.quizzes.writing.analysis import AnalysedQuestion, prerequisites
from misstep.quizzes.writing.examples import topics
from misstep.quizzes.writing.review import review
from misstep.quizzes.writing.templates import Template
from misstep.quizzes.writing.uncertainty import Uncertainty, default_weight
from misstep.quizzes.writing.writer import example_pools, on_topic
from misstep.reading import read_problem
from misstep.records import Question
from misstep.records.run import DIAGNOSED

LONGEST = 30
SLIPS = 0.1


class Asked:
    """A question as simulated students meet it. It rests on the reasoner's listing, not on the code that chooses."""

    def __init__(self, question, rules):
        self.reasoning, self.marker = reason(read_problem(question)), read_problem(question).marker
        self.meant = {id_: self.answer(id_, Random(0), slips=0) for id_ in (None, *rules)}
        wrong = [path for path in self.reasoning.paths if path.misconceptions]
        self.slips = defaultdict(float, {} if wrong else {RIGHT: 1.0})
        for path in wrong:
            self.slips[self.marker.identity(path.answer)] += path.weight / sum(each.weight for each in wrong)

    def answer(self, planted, random, slips=SLIPS):
        """A mistake that can only follow another, such as dropping a denominator of 0, is planted with that other."""
        holds = {planted, *(rule.id for rule in prerequisites(RULES[planted]))} if planted else set()
        return self.marker.identity(simulated_response(self.reasoning, holds, random, slips))


def questions_needed(quiz, planted, random):
    """How many questions pass before the planted misconception is diagnosed: one more than the quiz has, if none."""
    belief = dict.fromkeys(quiz[0].meant, 1.0)
    for number, asked in enumerate(quiz, 1):
        given = asked.answer(planted, random)
        for id_ in belief:
            belief[id_] *= (1 - SLIPS) * (asked.meant[id_] == given) + SLIPS * asked.slips[given] + 1e-9
        if belief[planted] >= DIAGNOSED * sum(belief.values()):
            return number
    return len(quiz) + 1


def random_questions(rules, seed):
    """Well-formed variants of the topic's examples, with no regard for what they reveal."""
    random = Random(seed)
    variants = [
        [question for question, _ in pool.template.variants(random, 40)] or [pool.template.question]
        for pool in example_pools(rules, seed)
    ]
    return [random.choice(random.choice(variants)) for _ in range(LONGEST)]


def simulated(students, seeds):
    totals = defaultdict(list)
    for topic, rules in topics().items():
        ids, needed = [rule.id for rule in rules], defaultdict(list)
        for seed in range(seeds):
            quizzes = {"chosen": on_topic(topic, count=LONGEST, seed=seed).questions}
            quizzes["random"] = random_questions(rules, seed)[: len(quizzes["chosen"])]
            for name, questions in quizzes.items():
                quiz, random = [Asked(question, ids) for question in questions], Random(seed)
                planted = random.choices(ids, [rule.misconception.odds for rule in rules], k=students)
                counts = [questions_needed(quiz, each, random) for each in planted]
                needed[name] += counts
                totals[name] += counts
                totals[f"{name} never"] += [count > len(quiz) for count in counts]
        chosen, drawn = mean(needed["chosen"]), mean(needed["random"])
        totals["ratios"].append(chosen / drawn)
        print(f"{topic:<30} chosen {chosen:5.1f}   random {drawn:5.1f}   ratio {chosen / drawn:.2f}")
    print(f"{len(totals['chosen']):,} simulated students on {len(totals['ratios'])} topics")
    for name in ("chosen", "random"):
        never = 100 * mean(totals[f"{name} never"])
        print(f"{name}: mean {mean(totals[name]):.2f}, median {median(totals[name])}, never diagnosed {never:.1f} %")
    print(f"ratio of means {mean(totals['chosen']) / mean(totals['random']):.2f}")
    print(f"topics at two thirds or better: {sum(ratio <= 2 / 3 for ratio in totals['ratios'])}")


def most_telling(questions, count):
    candidates = [AnalysedQuestion.of(question, Template(read_problem(question)).solution) for question in questions]
    uncertainty, chosen = (
        Uncertainty({rule: default_weight(rule) for candidate in candidates for rule in candidate.answers}),
        [],
    )
    for _ in range(count):
        chosen.append(
            min((candidate for candidate in candidates if candidate not in chosen), key=uncertainty.bits_after)
        )
        uncertainty.ask(chosen[-1])
    return [candidate.question for candidate in chosen]


def hits(responses, hidden, history):
    """For each real wrong answer to the hidden question: the student, and whether it was first and in the top three."""
    run = misstep.generate([hidden], responses.filter(pl.col("question_id").is_in([each.id for each in history])))
    marker, group = read_problem(hidden).marker, [each.text for each in run.outcomes[0].group]
    offered = {student: [each["text"] for each in options] for student, _, options in run.personal.iter_rows()}
    given = responses.filter(pl.col("question_id") == hidden.id).select("student", "response").drop_nulls()
    for student, response in given.iter_rows():
        if not marker.is_right(response):
            found = [marker.identity(text) == marker.identity(response) for text in offered.get(student, group)[:3]]
            yield student, any(found[:1]), any(found)


def children(file, draws):
    columns = ["student", "question_id", "question", "answer", "response"]
    responses = pl.read_csv(file, infer_schema=False, columns=columns)
    asked = responses.select("question", "answer", "question_id").unique().sort("question_id")
    questions, random, rows = [Question(*row) for row in asked.iter_rows()], Random(0), []
    for hidden in questions:
        others = [each for each in questions if each != hidden]
        histories = [("chosen", 1.0, most_telling(others, 4))]
        histories += [("random", 1 / draws, random.sample(others, 4)) for _ in range(draws)]
        rows += [(name, share, *hit) for name, share, four in histories for hit in hits(responses, hidden, four)]
    wrong = sum(name == "chosen" for name, *_ in rows)
    print(f"{wrong} wrong answers")
    for place, measure in enumerate(("top 1", "top 3")):
        scores, gains, answers = defaultdict(float), defaultdict(float), defaultdict(int)
        for name, share, student, *found in rows:
            scores[name] += 100 * share * found[place] / wrong
            gains[student] += 100 * share * found[place] * (1 if name == "chosen" else -1)
            answers[student] += name == "chosen"
        gain = sum(gains.values()) / wrong
        error = stdev(gains[each] - gain * answers[each] for each in gains) * len(gains) ** 0.5 / wrong  # by student
        print(f"{measure}: chosen {scores['chosen']:.1f}, random {scores['random']:.1f}, gain {gain:.1f} ± {error:.1f}")


def cpu_seconds(*arguments):
    before = os.times()
    subprocess.run([sys.executable, "-m", "misstep", *arguments], check=True, capture_output=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def speed():
    with tempfile.TemporaryDirectory() as folder:
        demo = min(cpu_seconds("demo", "--out", f"{folder}/demo") for _ in range(2))
        times = {topic: cpu_seconds("quiz", "--topic", topic, "--out", f"{folder}/quiz.csv") for topic in topics()}
    slowest = max(times, key=times.get)
    print(f"demo, whole process: {demo:.2f} s")
    for name, seconds in (("median topic", median(times.values())), (f"slowest, {slowest}", times[slowest])):
        print(f"ten questions, {name}: {seconds:.2f} s, {seconds / demo:.2f} of demo")
    file = Path(misstep.__file__).with_name("demo_class") / "questions.csv"
    questions = [outcome.question for outcome in misstep.generate(file).outcomes]
    started = time.process_time()
    review(questions)
    seconds = time.process_time() - started
    print(f"review of demo's {len(questions)} questions: {seconds:.2f} s, {seconds / demo:.2f} of demo")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=["simulated", "children", "speed"])
    parser.add_argument("responses", type=Path, nargs="?")
    parser.add_argument("--students", type=int, default=40, help="for each topic and seed")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--draws", type=int, default=5, help="random sets of four, for each hidden question")
    arguments = parser.parse_args()
    if arguments.measure == "simulated":
        simulated(arguments.students, arguments.seeds)
    elif arguments.measure == "children":
        children(arguments.responses or parser.error("children needs RESPONSES.csv"), arguments.draws)
    else:
        speed()


if __name__ == "__main__":
    main()
