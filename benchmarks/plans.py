"""What plans add. Only totals are printed.

    python benchmarks/plans.py checked QUESTIONS.csv --plans FILE
    python benchmarks/plans.py explained RESPONSES.csv --model NAME [--base-url URL]

`checked` counts the questions whose plan reaches the key by steps that are built from the stem. `explained` counts the
wrong answers that some trusted path reaches: by the rules alone, with plans, and after the tree search.
"""

import argparse
from collections import Counter

import misstep
from misstep.engine.paths import reason
from misstep.formats.history import read_history
from misstep.llm.auto.planning import ask_for_plans
from misstep.llm.auto.requests import PlanRequests, can_be_planned, one_of_each_shape
from misstep.llm.client import Client, wait
from misstep.pipeline.planning import Inputs, wanting_plans
from misstep.pipeline.with_model import ask_model
from misstep.reading import read_problem
from misstep.reasoner import Reasoner
from misstep.records import ModelSettings, Question, Settings, Verdict
from misstep.records.history import History
from misstep.records.reasoning import TRUSTED


def state_of(question: Question) -> str:
    problem = read_problem(question)
    if not question.plan:
        return "no plan came" if can_be_planned(question) else "not asked about"
    if problem.plan is None:
        return "malformed" if problem.plan_fault else "does not reach the key"
    return "said to be open" if problem.plan.is_open else "checked" if problem.plan.is_trusted else "not from the stem"


def checked(file: str, plans: str) -> None:
    outcomes = misstep.generate(file, plans=plans).outcomes
    for state, count in Counter(state_of(outcome.question) for outcome in outcomes).most_common():
        print(f"{state}: {count} of {len(outcomes)}")
    print(f"understood, by a plan or by the rules: {sum(outcome.understood for outcome in outcomes)}")


def count_explained(history: History) -> str:
    explained = total = 0
    for question, counts in zip(history.questions, history.response_counts(), strict=True):
        problem = read_problem(question)
        paths = reason(problem, list(counts)).paths
        reached = {path.identity for path in paths if path.misconceptions and path.confidence >= TRUSTED}
        for response, count in counts.items():
            if problem.marker.verdict(response) is Verdict.WRONG:
                total += count
                explained += count * (problem.marker.identity(response) in reached)
    return f"{explained} of {total} wrong answers"


def explained(file: str, model: ModelSettings) -> None:
    inputs, reasoner = Inputs((), read_history([file])), Reasoner(Settings(model=model))
    print(f"by the rules: {count_explained(inputs.history)}")

    async def work(client: Client) -> None:
        shapes = one_of_each_shape(wanting_plans(inputs, reasoner))
        planned = inputs.with_gaps_filled(await ask_for_plans(client, shapes, PlanRequests()))
        print(f"with {len(shapes)} plans: {count_explained(planned.history)}")
        searched = await ask_model(client, planned, reasoner)
        calls = sum(exchange.call.role == "turns" for exchange in client.exchanges)
        print(f"after a search of {calls} calls: {count_explained(searched.history)}")

    wait(work, model)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["checked", "explained"])
    parser.add_argument("file")
    parser.add_argument("--plans")
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    arguments = parser.parse_args()
    if arguments.measure == "checked":
        checked(arguments.file, arguments.plans)
    else:
        settings = ModelSettings(name=arguments.model, base_url=arguments.base_url, timeout=3600, concurrency=64)
        explained(arguments.file, settings)
