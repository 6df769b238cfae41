"""Checks the quizzes that the curriculum gives, and draws some for a judge.

    python benchmarks/curriculum.py coverage [--seed 0] [--topics NAME...]
    python benchmarks/curriculum.py sample [--seed 0] [--quizzes 30]

`coverage` writes a quiz of eight on every topic and every part of one. It lists those that fall short of eight
different questions with three wrong options each, and counts the options that have a known mistake behind them.

`sample` draws ages from 7 to 18 in turn, and a topic at random for each. It prints what `misstep quiz` prints.
"""

import argparse
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

import misstep
from misstep.cli import app
from misstep.quizzes.curriculum import AGES
from misstep.records import Source

QUESTIONS, OPTIONS = 8, 3


def coverage(names, seed):
    seconds, options, revealed, short = {}, [], set(), []
    for name in names:
        start = time.process_time()
        quiz = misstep.quiz(topic=name, count=QUESTIONS, seed=seed)
        seconds[name] = time.process_time() - start
        outcomes = misstep.generate(quiz.questions).outcomes
        sound = {outcome.question.stem for outcome in outcomes if outcome.understood and len(outcome.group) == OPTIONS}
        if len(sound) < QUESTIONS:
            short.append(f"{name} ({len(sound)})")
        options += [option for outcome in outcomes for option in outcome.group]
        revealed.update(misconception.id for listed in quiz.reveals.values() for misconception in listed)
    full = len(names) - len(short)
    print(f"{full} of {len(names)} give {QUESTIONS} questions with {OPTIONS} options", *short, sep="; ")
    explained = sum(option.source is not Source.NEAR_MISS for option in options)
    print(f"options from a known mistake: {explained / len(options):.0%}")
    print(f"misconceptions revealed: {len(revealed)}")
    slowest = max(seconds, key=seconds.get)
    print(f"CPU seconds for a quiz: median {median(seconds.values()):.2f}, most {seconds[slowest]:.2f} ({slowest})")


def sample(count, seed):
    random, drawn = Random(seed), set()
    for number, age in enumerate(islice(cycle(AGES), count), 1):
        names = [topic.name for topic in misstep.topics(age=age)]
        name = random.choice([name for name in names if name not in drawn] or names)
        drawn.add(name)
        print(f"\nQUIZ {number}: {name}, for age {age}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            arguments = {"topic": name, "age": age, "count": QUESTIONS, "seed": seed, "out": Path(folder) / "quiz.csv"}
            app(["quiz", *(f"--{option}={value}" for option, value in arguments.items())], standalone_mode=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["coverage", "sample"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quizzes", type=int, default=30)
    parser.add_argument("--topics", nargs="+", metavar="NAME")
    arguments = parser.parse_args()
    if arguments.measure == "sample":
        sample(arguments.quizzes, arguments.seed)
    else:
        every_name = [name for topic in misstep.topics() for name in (topic.name, *topic.parts)]
        coverage(arguments.topics or every_name, arguments.seed)
