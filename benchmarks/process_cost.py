"""The time and memory that a command takes in a process of its own, and a floor to compare them with."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

MISSTEP = ("-m", "misstep")

# An installed package has its bytecode, so a checkout is given a place to keep some.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}

_FLOOR = """
import sys, time
import polars as pl
folder, suffix = sys.argv[1:]
inputs = [pl.read_csv(f"{folder}/{name}.csv", infer_schema=False) for name in ("questions", "responses")]
wall, cpu = time.perf_counter(), time.process_time()
tables = {name: pl.read_ipc(f"{folder}/{name}.arrow") for name in ("students", "personal", "profiles", "mistakes")}
print(time.perf_counter() - wall, time.process_time() - cpu)
for name, table in tables.items():
    (table.write_parquet if suffix == "parquet" else table.write_ndjson)(f"{folder}/floor-{name}.{suffix}")
"""
_TO_ARROW = """
import pathlib, sys
from misstep.formats.folder import read_run
run = read_run(pathlib.Path(sys.argv[1], "out"))
for name in ("students", "personal", "profiles", "mistakes"):
    getattr(run, name).write_ipc(f"{sys.argv[1]}/{name}.arrow")
"""


class Cost(NamedTuple):
    """Seconds and megabytes of a process with its children, and what it printed."""

    wall: float
    cpu: float
    memory: float
    printed: str = ""

    def __str__(self) -> str:
        return f"{self.wall:.2f} | {self.cpu:.2f} | {self.memory:,.0f}"


def cost(*arguments: object, tries: int = 1) -> Cost:
    """Run Python with these arguments. Of several tries, the one that took least CPU counts."""
    return min((_once([sys.executable, *map(str, arguments)]) for _ in range(tries)), key=lambda run: run.cpu)


def floor(folder: Path, suffix: str = "jsonl", tries: int = 1) -> Cost:
    """The cost of Polars alone, reading the folder's input and writing its run's tables. Making them is not counted."""
    cost("-c", _TO_ARROW, folder)
    whole = cost("-c", _FLOOR, folder, suffix, tries=tries)
    wall, cpu = map(float, whole.printed.split())
    return Cost(whole.wall - wall, whole.cpu - cpu, whole.memory)


def _once(command: list[str]) -> Cost:
    before, start, peak = os.times(), time.perf_counter(), 0
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = psutil.Popen(command, stdout=output, stderr=errors, env=ENVIRONMENT)
        while process.poll() is None:
            with suppress(psutil.Error):  # The process may end at any moment.
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(min(0.5, 0.01 + (time.perf_counter() - start) / 50))
        wall, after = time.perf_counter() - start, os.times()
        output.seek(0), errors.seek(0)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()}")
        cpu = after.children_user + after.children_system - before.children_user - before.children_system
        return Cost(wall, cpu, peak / 1e6, output.read().strip())
