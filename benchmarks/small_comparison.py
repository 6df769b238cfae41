"""The methods that ask a model, compared on a log that is cut down so that they need few calls.

    python benchmarks/small_comparison.py RESPONSES.csv --base-url URL --past Q1 Q2 --hidden Q3 Q4 --out DIR

Each child's history is their answers to the `--past` questions, and their wrong answers to the `--hidden` ones are
predicted. All the children have the same past questions, so their searches share most of their calls. Run it again to
carry on from the saved replies.
"""

import argparse
from collections import Counter
from dataclasses import replace
from datetime import datetime
from functools import partial

import polars as pl

import misstep
from misstep.api.past import history_from
from misstep.formats.read_options import AUTOMATIC
from misstep.llm.client import Client, wait
from misstep.llm.paper import PastResponse, records_of, search_path
from misstep.records import Settings
from misstep.records.evaluation import Evaluation
from misstep.reports.wording import with_interval


def announce(preview: Evaluation) -> bool:
    print(preview.split, preview.estimate, flush=True)
    return True


async def explained_by_search(wrong: Counter[PastResponse], settings: Settings, client: Client) -> list[PastResponse]:
    paths = await client.each(
        "Searching", lambda record: search_path(client, record.question, record.response, settings), wrong
    )
    return [record for record, path in paths.items() if path]


def print_explained(past: pl.DataFrame, evaluation: Evaluation) -> None:
    """How many of the past wrong answers each method explains. The model's replies are those already saved."""
    records = records_of(history_from(past, None, None, AUTOMATIC))
    wrong = Counter(record for own in records.values() for record in own if not record.correct)
    settings = evaluation.settings
    for name, score in evaluation.methods.items():
        if name == "auto_no_model":
            explained = [
                record for record in wrong if misstep.explain(record.question, response=record.response).explanations
            ]
        elif name in ("paper", "no_widening") or score.point:
            search = replace(settings.search, breadth=int(score.point[1])) if score.point else settings.search
            varied = replace(settings, search=search, widening=name != "no_widening")
            explained = wait(partial(explained_by_search, wrong, varied), settings.model)
        else:
            continue
        given = sum(wrong[record] for record in explained)
        print(f"{name} explains {len(explained)} of {len(wrong)} distinct wrong answers, {given} of {wrong.total()}")


def print_scores(evaluation: Evaluation) -> None:
    for name, score in evaluation.methods.items():
        top1, top3 = (with_interval(score.measures[measure]) for measure in ("top1", "top3"))
        gap = f", {with_interval(score.differences['top1'], signed=True)} on {score.against}" if score.against else ""
        cost = f"{score.usage.model_calls} calls, {score.unanswered:g} unanswered, {len(score.failures)} failures"
        print(f"{name} {top1}{gap}, top 3 {top3}, {cost}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("responses")
    parser.add_argument("--past", nargs="+", required=True, help="ids of questions")
    parser.add_argument("--hidden", nargs="+", required=True, help="ids of questions")
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", default="small")
    parser.add_argument("--out", required=True)
    parser.add_argument("--methods", nargs="+", default=["auto", "paper", "cot", "similarity"])
    parser.add_argument("--breadths", nargs="+", type=int, help="values of B to sweep over")
    parser.add_argument("--records", type=int)
    parser.add_argument("--iterations", type=int, default=3)
    parser.add_argument("--concurrency", type=int, default=2)
    parser.add_argument("--timeout", type=float, default=900)
    arguments = parser.parse_args()

    times = dict.fromkeys(arguments.past, datetime(2026, 1, 5)) | dict.fromkeys(arguments.hidden, datetime(2026, 1, 6))
    log = pl.read_csv(arguments.responses, infer_schema=False).filter(pl.col("question_id").is_in(list(times)))
    model = misstep.ModelSettings(
        name=arguments.model, base_url=arguments.base_url, timeout=arguments.timeout, concurrency=arguments.concurrency
    )
    evaluation = misstep.evaluate(
        log.with_columns(time=pl.col("question_id").replace_strict(times)),
        out=arguments.out,
        methods=arguments.methods,
        sweeps={"breadth": arguments.breadths} if arguments.breadths else None,
        records=arguments.records,
        iterations=arguments.iterations,
        model=model,
        go_ahead=announce,
    )
    print_scores(evaluation)
    print_explained(log.filter(pl.col("question_id").is_in(arguments.past)), evaluation)


if __name__ == "__main__":
    main()
