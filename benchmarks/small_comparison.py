"""`auto`, `paper`, CoT and Similarity on a few children, cut down until a slow local model can finish.

    python benchmarks/small_comparison.py RESPONSES.csv --base-url URL --past Q1 --hidden Q2 --out DIR

Each child's history is their answers to the `--past` questions, and their wrong answers to the `--hidden` ones are
predicted. Run it again to carry on from the saved replies.
"""

import argparse
from datetime import datetime

import polars as pl

import misstep
from misstep.records.evaluation import Evaluation


def announce(preview: Evaluation) -> bool:
    print(preview.split, preview.estimate, flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("responses")
    parser.add_argument("--past", nargs="+", required=True, help="ids of questions")
    parser.add_argument("--hidden", nargs="+", required=True, help="ids of questions")
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", default="small")
    parser.add_argument("--out", required=True)
    parser.add_argument("--methods", nargs="+", default=["auto", "paper", "cot", "similarity"])
    parser.add_argument("--records", type=int)
    parser.add_argument("--iterations", type=int, default=3)
    arguments = parser.parse_args()

    times = dict.fromkeys(arguments.past, datetime(2026, 1, 5)) | dict.fromkeys(arguments.hidden, datetime(2026, 1, 6))
    log = pl.read_csv(arguments.responses, infer_schema=False).filter(pl.col("question_id").is_in(list(times)))
    evaluation = misstep.evaluate(
        log.with_columns(time=pl.col("question_id").replace_strict(times)),
        out=arguments.out,
        methods=arguments.methods,
        records=arguments.records,
        iterations=arguments.iterations,
        model=misstep.ModelSettings(name=arguments.model, base_url=arguments.base_url, timeout=900, concurrency=2),
        go_ahead=announce,
    )
    for name, score in evaluation.methods.items():
        print(name, score.measures["top1"], score.differences.get("top1"), score.usage, len(score.failures), "failures")


if __name__ == "__main__":
    main()
