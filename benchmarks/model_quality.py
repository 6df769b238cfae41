"""What a real model explains and translates, and at what cost. Only totals are printed.

    python benchmarks/model_quality.py explain RESPONSES.csv --model NAME [--base-url URL] [--sample 8]
    python benchmarks/model_quality.py translate QUESTIONS.csv --model NAME [--base-url URL] [--sample 40]

`explain` draws distinct wrong answers that at least two students gave. `translate` draws word problems with the
teacher's distractors. Costs are those of a cold cache, whatever the cache holds.
"""

import argparse
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from random import Random

import misstep
from misstep.distractors.candidates import foresee
from misstep.engine.paths import reason
from misstep.formats.history import read_history
from misstep.formats.questions import read_questions
from misstep.llm.auto.exploring import explore
from misstep.llm.auto.translating import may_translate, translate
from misstep.llm.client import Client, wait
from misstep.llm.paper import search_path
from misstep.pipeline.assisting import assist
from misstep.prototypes.explanations import explanations_of
from misstep.reading import read_problem
from misstep.records import ModelSettings, Question, Settings

WORDS_IN_A_WORD_PROBLEM = 15


async def by_auto(client: Client, question: Question, response: str) -> bool:
    past = [(reason(read_problem(question), [response]), {response: 1})]
    (reasoning,), _ = await assist(client, past, [], Settings(), shared_by=1)
    return bool(explanations_of(reasoning, response))


async def by_paper(client: Client, question: Question, response: str) -> bool:
    return bool(await search_path(client, question, response, Settings()))


async def by_autos_search(client: Client, question: Question, response: str) -> bool:
    return (await explore(client, question, [response], Settings())).reaches(response)


async def by_translation(client: Client, question: Question) -> bool:
    return bool(await translate(client, question))


def tally(label: str, method: Callable[..., Awaitable[bool]], items: Sequence[tuple], model: ModelSettings) -> None:
    async def work(client: Client) -> None:
        done = await client.each(label, lambda item: method(client, *item), items)
        replies = [exchange.completion for exchange in client.exchanges]
        tokens = sum(reply.input_tokens + reply.output_tokens for reply in replies)
        lost = sum(notice.count for notice in client.notices)
        print(f"{label}: {sum(done.values())} of {len(done)}, {len(replies)} calls, {tokens:,} tokens, {lost} lost")

    wait(work, model)


def explain(file: str, size: int | None, model: ModelSettings) -> None:
    history = read_history([file])
    shared = sorted(
        (question.stem, question.key, response)
        for question, given in zip(history.questions, history.response_counts(), strict=True)
        for response, count in given.items()
        if count > 1 and not read_problem(question).marker.is_right(response)
    )
    drawn = [(Question(stem, key), response) for stem, key, response in Random(0).sample(shared, size or 8)]
    for label, method in {"auto": by_auto, "paper": by_paper, "auto's search alone": by_autos_search}.items():
        tally(f"explained by {label}", method, drawn, model)


def translations(file: str, size: int | None, model: ModelSettings) -> None:
    problems = [
        question
        for question in read_questions(file)[0]
        if len(question.stem.split()) >= WORDS_IN_A_WORD_PROBLEM
        and not re.search(r"\b(which|who)\b", question.stem, re.IGNORECASE)
        and may_translate(question)
        and question.distractors
    ]
    drawn = Random(0).sample(problems, size or 40)
    bare = [replace(question, distractors=()) for question in drawn]
    print(f"read with no model: {sum(foresee(read_problem(question)).trusted for question in bare)} of {len(bare)}")
    tally("translated", by_translation, [(question,) for question in bare], model)
    for label, settings in {"no model": None, "the model": model}.items():
        groups = {outcome.question.id: outcome.group for outcome in misstep.generate(bare, model=settings).outcomes}
        hits = 0
        for question in drawn:
            identity = read_problem(question).marker.identity
            offered = {identity(distractor.text) for distractor in groups[question.id]}
            hits += len(offered & set(map(identity, question.distractors)))
        print(f"recall with {label}: {hits / sum(len(question.distractors) for question in drawn):.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=["explain", "translate"])
    parser.add_argument("file")
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--sample", type=int)
    arguments = parser.parse_args()
    settings = ModelSettings(name=arguments.model, base_url=arguments.base_url, timeout=900, concurrency=2)
    (explain if arguments.measure == "explain" else translations)(arguments.file, arguments.sample, settings)
