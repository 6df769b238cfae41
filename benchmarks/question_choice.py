"""Whether chosen questions tell more than random ones, and how long reviewing questions takes.

    python benchmarks/question_choice.py simulated [--students 40] [--seeds 2] [--topics TOPIC...]
    python benchmarks/question_choice.py children RESPONSES.csv [--draws 5]
    python benchmarks/question_choice.py speed

`simulated`: made-up students each hold one misconception of a topic and slip on one answer in ten. They answer until a
Bayesian reader is 80 % sure of the planted misconception. This tests the choosing, not accuracy on children.

`children`: each question in turn is hidden. Four of the others, chosen or drawn at random, are all the history from
which the real wrong answers to it are predicted. Only totals are printed.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from random import Random
from statistics import mean, median

import polars as pl
from hit_rates import hits, mean_and_error, read_responses
from process_cost import MISSTEP, cost

import misstep
from misstep.engine.paths import reason
from misstep.engine.registry import RULES
from misstep.engine.simulation import simulated_response
from misstep.problems import RIGHT
from misstep.quizzes.writing.analysis import AnalysedQuestion, prerequisites
from misstep.quizzes.writing.examples import rules_by_topic
from misstep.quizzes.writing.review import review
from misstep.quizzes.writing.templates import Template
from misstep.quizzes.writing.uncertainty import Uncertainty, default_weight
from misstep.quizzes.writing.writer import example_pools, on_rules
from misstep.reading import read_problem
from misstep.records import Question
from misstep.records.run import DIAGNOSED

QUIZ_LENGTH = 30
SLIPS = 0.1


class SimulatedQuestion:
    """A question that simulated students can answer. It uses none of the code that chooses questions."""

    def __init__(self, question, rules):
        self.reasoning, self.marker = reason(read_problem(question)), read_problem(question).marker
        self.answer_for = {id_: self.answer(id_, Random(0), slips=0) for id_ in (None, *rules)}
        wrong = [path for path in self.reasoning.paths if path.misconceptions]
        self.slip_chances = defaultdict(float, {} if wrong else {RIGHT: 1.0})
        for path in wrong:
            self.slip_chances[self.marker.identity(path.answer)] += path.weight / sum(other.weight for other in wrong)

    def answer(self, planted, random, slips=SLIPS):
        """A mistake that can only follow another, such as dropping a denominator of 0, is planted with that other."""
        holds = {planted, *(rule.id for rule in prerequisites(RULES[planted]))} if planted else set()
        return self.marker.identity(simulated_response(self.reasoning, holds, random, slips))


def questions_needed(quiz, planted, random):
    """How many questions it takes to diagnose the planted misconception, or one more than the quiz has."""
    belief = dict.fromkeys(quiz[0].answer_for, 1.0)
    for number, question in enumerate(quiz, 1):
        given = question.answer(planted, random)
        for id_ in belief:
            belief[id_] *= (
                (1 - SLIPS) * (question.answer_for[id_] == given) + SLIPS * question.slip_chances[given] + 1e-9
            )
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
    return [random.choice(random.choice(variants)) for _ in range(QUIZ_LENGTH)]


def simulated(chosen_topics, students, seeds):
    totals = defaultdict(list)
    for topic in chosen_topics:
        rules = rules_by_topic()[topic]
        ids, needed = [rule.id for rule in rules], defaultdict(list)
        for seed in range(seeds):
            quizzes = {"chosen": on_rules(rules, count=QUIZ_LENGTH, seed=seed).questions}
            quizzes["random"] = random_questions(rules, seed)[: len(quizzes["chosen"])]
            for name, questions in quizzes.items():
                quiz, random = [SimulatedQuestion(question, ids) for question in questions], Random(seed)
                planted = random.choices(ids, [rule.misconception.odds for rule in rules], k=students)
                counts = [questions_needed(quiz, id_, random) for id_ in planted]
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
    """Choose questions greedily, each time the one that leaves the least uncertainty."""
    candidates = [AnalysedQuestion.of(problem, Template(problem).solution) for problem in map(read_problem, questions)]
    uncertainty = Uncertainty({rule: default_weight(rule) for candidate in candidates for rule in candidate.answers})
    chosen = []
    for _ in range(count):
        best = min((candidate for candidate in candidates if candidate not in chosen), key=uncertainty.bits_after)
        uncertainty.ask(best)
        chosen.append(best)
    return [candidate.question for candidate in chosen]


def hits_from(responses, hidden, history):
    """Score the distractors for the hidden question, made from the answers to the questions of `history` alone."""
    visible = responses.filter(pl.col("question_id").is_in([question.id for question in history]))
    answers = responses.filter(question_id=hidden.id).select("student", "response").drop_nulls()
    return list(hits(misstep.generate([hidden], visible), answers.iter_rows()))


def children(file, draws):
    responses, random = read_responses(file), Random(0)
    rows = responses.select("question", "answer", "question_id").unique().sort("question_id").iter_rows()
    questions = [Question(*row) for row in rows]
    # For each wrong answer: its hit with the chosen history, then its hit with each random one.
    by_answer = []
    for hidden in questions:
        others = [question for question in questions if question != hidden]
        histories = [most_telling(others, 4), *(random.sample(others, 4) for _ in range(draws))]
        by_answer += zip(*(hits_from(responses, hidden, history) for history in histories), strict=True)
    print(f"{len(by_answer)} wrong answers")
    for measure in ("top1", "top3"):
        gains = defaultdict(list)
        for chosen, *drawn in by_answer:
            gains[chosen.student].append(
                100 * (getattr(chosen, measure) - mean(getattr(hit, measure) for hit in drawn))
            )
        score = 100 * mean(getattr(chosen, measure) for chosen, *_ in by_answer)
        gain, error = mean_and_error(gains)
        print(f"{measure}: chosen {score:.1f}, random {score - gain:.1f}, gain {gain:.1f} ± {error:.1f}")


def speed():
    with tempfile.TemporaryDirectory() as folder:
        demo = cost(*MISSTEP, "demo", "--out", f"{folder}/demo", tries=2).cpu
    print(f"demo, whole process: {demo:.2f} s")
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
    parser.add_argument("--topics", nargs="+", choices=rules_by_topic(), default=[*rules_by_topic()], metavar="TOPIC")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--draws", type=int, default=5, help="random sets of four, for each hidden question")
    arguments = parser.parse_args()
    if arguments.measure == "simulated":
        simulated(arguments.topics, arguments.students, arguments.seeds)
    elif arguments.measure == "children":
        children(arguments.responses or parser.error("children needs RESPONSES.csv"), arguments.draws)
    else:
        speed()


if __name__ == "__main__":
    main()
