"""How long `read_history` takes on a simulated platform log, against Polars on the same file, in CPU time.

    python benchmarks/log_import.py [ROWS]

The log has five million rows by default.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from misstep.formats.history import read_history


def simulated_log(rows: int, questions: int) -> pl.DataFrame:
    """100,000 students' timed responses, in no order."""
    random = np.random.default_rng(0)
    sizes = {"student": 100_000, "number": questions, "error": 6, "second": 30_000_000}
    drawn = pl.DataFrame({name: random.integers(0, size, rows) for name, size in sizes.items()})
    left, right = pl.col("number") // 400, pl.col("number") % 400
    return drawn.select(
        student=pl.format("s{}", "student"),
        question_id=pl.format("q{}", "number"),
        question=pl.format("Work out {} + {}", left, right),
        answer=(left + right).cast(pl.String),
        response=(left + right + pl.col("error")).cast(pl.String),
        time=pl.from_epoch(pl.col("second") + 1_700_000_000),
    )


def read(path: Path) -> pl.DataFrame:
    return pl.read_csv(path, infer_schema=False) if path.suffix == ".csv" else pl.read_parquet(path)


def read_and_sort(path: Path) -> pl.DataFrame:
    """The least that a reader must do: parse the times, and sort so that the order of rows does not matter."""
    log = read(path)
    if path.suffix == ".csv":
        log = log.with_columns(pl.col("time").str.to_datetime("%Y-%m-%d %H:%M:%S", cache=False))
    return log.sort("student", "question_id", "response", "time")


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main(rows: int) -> None:
    read_history([simulated_log(10, 10)])  # Imports are not timed.
    print("| File | Questions | Against reading | Against reading and sorting |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        csv, parquet = Path(folder, "log.csv"), Path(folder, "log.parquet")
        for questions in (2_000, 200_000):
            simulated_log(rows, questions).write_csv(csv, datetime_format="%Y-%m-%d %H:%M:%S")
            simulated_log(rows, questions).write_parquet(parquet)
            for name, path in (("CSV", csv), ("Parquet", parquet)):
                ours = seconds(partial(read_history, [path]))
                ratios = (f"{ours / seconds(partial(peer, path)):.1f}×" for peer in (read, read_and_sort))
                print(f"| {name} | {questions:,} | {' | '.join(ratios)} |")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 5_000_000)
