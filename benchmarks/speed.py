"""Time every feature through each interface, on simulated students, and print the tables of docs/speed.md.

    python benchmarks/speed.py [PART]... [--scale 0.1]

The parts are generate, variants, growth, verbs, reading and http; by default, all. `--scale` shrinks the platform's
students and questions alike. At full size, `variants` takes seven minutes or so on two cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import platform_log
import polars as pl
from timing import ENVIRONMENT, MISSTEP, Cost, cost, floor

from misstep.formats.exports import FORMATS

HERE = Path(__file__).parent
COLUMNS = "Clock, s | CPU, s | Peak, MB"

_WARM = """
import json, sys, time, misstep
verb, calls = getattr(misstep, sys.argv[1]), json.loads(sys.argv[2])
for arguments, options in calls:
    start = time.process_time()
    verb(*arguments, **options)
print(time.process_time() - start)
"""


def heading(*columns: str) -> None:
    line = " | ".join(columns)
    print(f"\n| {line} |\n|{'---|' * (line.count('|') + 1)}", flush=True)


def generating(folder: Path, *options: str, tries: int = 1) -> Cost:
    inputs = (folder / "questions.csv", "--responses", folder / "responses.csv")
    return cost(*MISSTEP, "generate", *inputs, "--out", folder / "out", *options, tries=tries)


def beside_the_floor(name: str, folder: Path, *, parquet: bool = False, tries: int = 1) -> None:
    ours = generating(folder, *["--parquet"] * parquet, tries=tries)
    least = floor(folder, "parquet" if parquet else "jsonl", tries)
    print(f"| {name} | {ours} | {least} | {ours.wall / least.wall:.1f}× | {ours.cpu / least.cpu:.1f}× |", flush=True)


def floor_heading() -> None:
    heading("`generate`, ten new questions", COLUMNS, "Floor: clock | CPU | MB", "Clock ÷ floor | CPU ÷ floor")


def generate(folder: Path, scale: float) -> None:
    floor_heading()
    platform_log.write(folder, 30, 57, 57)
    beside_the_floor("30 students × 57 answers", folder, tries=5)
    students, questions = int(100_000 * scale), int(2_000 * scale)
    platform_log.write(folder, students, 50, questions)
    beside_the_floor(f"{students:,} students × 50 answers, {questions:,} questions", folder)
    beside_the_floor("The same, with `--parquet`", folder, parquet=True)


def variants(folder: Path, scale: float) -> None:
    floor_heading()
    students, questions = int(100_000 * scale), int(200_000 * scale)
    platform_log.write(folder, students, 50, questions, ids=questions // 100)
    beside_the_floor(f"{students:,} students × 50 answers, {questions:,} variants", folder)


def growth(folder: Path, scale: float) -> None:
    heading("Students | Past questions | New questions", COLUMNS, "CPU ÷ the first")
    students, questions, costs = int(10_000 * scale), max(int(2_000 * scale), 50), []
    for sizes in [(1, 1, 1), (10, 1, 1), (1, 10, 1), (1, 1, 10)]:
        many, past, new = (size * base for size, base in zip(sizes, (students, questions, 10), strict=True))
        platform_log.write(folder, many, 50, past, new=new)
        costs.append(generating(folder))
        print(f"| {many:,} | {past:,} | {new} | {costs[-1]} | {costs[-1].cpu / costs[0].cpu:.1f}× |", flush=True)


def verbs(folder: Path, scale: float) -> None:
    """Each verb on the command line, and in Python once its imports are done and another class has been through it."""
    heading("A class of 30", COLUMNS, "Python, CPU s")
    print(f"| `--help` | {cost(*MISSTEP, '--help', tries=5)} | |")
    platform_log.write(folder / "1", 30, 57, 57, seed=1)
    platform_log.write(folder / "2", 30, 57, 57, seed=2)
    pl.DataFrame({"student": [f"s{n}" for n in range(30)], "letters": "ABCDABCDAB"}).write_csv(folder / "letters.csv")
    for calls in zip(_calls(folder / "1"), _calls(folder / "2"), strict=True):
        verb, arguments, options = calls[1]
        flags = [each for name, value in options.items() for each in (f"--{name}", value)]
        whole = cost(*MISSTEP, verb, *arguments, *flags, tries=2)
        warm = cost("-c", _WARM, verb, json.dumps([call[1:] for call in calls], default=str))
        name = f"{verb} --format {options['format']}" if "format" in options else verb
        print(f"| `{name}` | {whole} | {float(warm.printed):.2f} |", flush=True)


def _calls(folder: Path) -> list[tuple[str, list[object], dict[str, object]]]:
    log, run, top = folder / "responses.csv", folder / "out", int(folder.name)
    return [
        ("generate", [folder / "questions.csv"], {"responses": log, "out": run}),
        ("explain", [f"{top}/3 + 1/4"], {"answer": f"{4 * top + 3}/12", "response": f"{top + 1}/7"}),
        ("quiz", [], {"topic": "fractions", "seed": top, "out": folder / "quiz.csv"}),
        *(
            ("export", [run], {"format": each, "out": folder})
            for each in sorted(FORMATS, key=lambda each: each == "pdf")
        ),
        ("mark", [run, folder.parent / "letters.csv"], {}),
        ("curate", [log], {"out": folder / "curated"}),
        ("evaluate", [log], {"out": folder / "evaluated"}),
    ]


def reading(folder: Path, scale: float) -> None:
    _script("reading.py", int(5_000_000 * scale))


def http(folder: Path, scale: float) -> None:
    _script("serving.py")


def _script(name: str, *arguments: object) -> None:
    print(flush=True)
    subprocess.run([sys.executable, HERE / name, *map(str, arguments)], check=True, env=ENVIRONMENT)


def main() -> None:
    parts = {part.__name__: part for part in (generate, variants, growth, verbs, reading, http)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--scale", type=float, default=1.0)
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        ENVIRONMENT.setdefault("PYTHONPYCACHEPREFIX", f"{folder}/bytecode")
        cost(*MISSTEP, "demo", "--out", f"{folder}/demo")
        for name in arguments.parts or parts:
            parts[name](Path(folder, name), arguments.scale)


if __name__ == "__main__":
    main()
