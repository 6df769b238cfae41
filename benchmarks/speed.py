"""Time every feature through each interface, on simulated students, and print the tables of docs/speed.md.

    python benchmarks/speed.py [PART]... [--scale 0.1] [--tries 5] [--verbs VERB...]

The parts are generate, variants, growth, verbs, reading and http; by default, all run. `--scale` shrinks the numbers of
students and questions alike. A quick command is run several times, at most `--tries`, and the least CPU time counts.
"""

import json
import math
import tempfile
from argparse import ArgumentParser, Namespace, RawTextHelpFormatter
from pathlib import Path

import log_import
import platform_log
import polars as pl
import web_speed
from process_cost import ENVIRONMENT, MISSTEP, Cost, cost, floor

from misstep.formats.exports import FORMATS

COLUMNS = "Clock, s | CPU, s | Peak, MB"

_WARM = """
import json, sys, time, misstep
verb, calls = getattr(misstep, sys.argv[1]), json.loads(sys.argv[2])
for arguments, options in calls:
    start = time.process_time()
    verb(*arguments, **options)
print(time.process_time() - start)
"""


def scaled(size: int, scale: float) -> int:
    """A size times the scale, but at least 2."""
    return max(2, int(size * scale))


def heading(*columns: str) -> None:
    line = " | ".join(columns)
    print(f"\n| {line} |\n|{'---|' * (line.count('|') + 1)}", flush=True)


def generate_cost(folder: Path, *options: str, tries: int = 1) -> Cost:
    inputs = (folder / "questions.csv", "--responses", folder / "responses.csv")
    return cost(*MISSTEP, "generate", *inputs, "--out", folder / "out", *options, tries=tries)


def beside_the_floor(name: str, folder: Path, *, parquet: bool = False, tries: int = 1) -> None:
    ours = generate_cost(folder, *["--parquet"] * parquet, tries=tries)
    least = floor(folder, "parquet" if parquet else "jsonl", tries)
    print(f"| {name} | {ours} | {least} | {ours.wall / least.wall:.1f}× | {ours.cpu / least.cpu:.1f}× |", flush=True)


def floor_heading() -> None:
    heading("`generate`, ten new questions", COLUMNS, "Floor: clock | CPU | MB", "Clock ÷ floor | CPU ÷ floor")


def generate(folder: Path, arguments: Namespace) -> None:
    floor_heading()
    students, answers = scaled(30, arguments.scale), scaled(57, arguments.scale)
    platform_log.write(folder, students, answers, answers)
    beside_the_floor(f"{students} students × {answers} answers", folder, tries=arguments.tries)
    students, questions = scaled(100_000, arguments.scale), scaled(2_000, arguments.scale)
    platform_log.write(folder, students, answers := min(50, questions), questions)
    beside_the_floor(f"{students:,} students × {answers} answers, {questions:,} questions", folder)
    beside_the_floor("The same, with `--parquet`", folder, parquet=True)


def variants(folder: Path, arguments: Namespace) -> None:
    floor_heading()
    students, questions = scaled(100_000, arguments.scale), scaled(200_000, arguments.scale)
    platform_log.write(folder, students, answers := min(50, questions), questions, ids=math.ceil(questions / 100))
    beside_the_floor(f"{students:,} students × {answers} answers, {questions:,} variants", folder)
    students, questions = scaled(20_000, arguments.scale), scaled(9_000, arguments.scale)
    platform_log.write(folder, students, answers := min(50, questions), questions, ids=1, kinds=1)
    beside_the_floor(f"{students:,} students × {answers} answers, {questions:,} variants of one sum", folder)


def growth(folder: Path, arguments: Namespace) -> None:
    heading("Students | Past questions | New questions", COLUMNS, "CPU ÷ the first")
    students, questions, costs = scaled(10_000, arguments.scale), scaled(2_000, arguments.scale), []
    for sizes in [(1, 1, 1), (10, 1, 1), (1, 10, 1), (1, 1, 10)]:
        many, past, new = (
            size * base for size, base in zip(sizes, (students, questions, scaled(10, arguments.scale)), strict=True)
        )
        platform_log.write(folder, many, min(50, questions), past, new=new)
        costs.append(generate_cost(folder))
        print(f"| {many:,} | {past:,} | {new} | {costs[-1]} | {costs[-1].cpu / costs[0].cpu:.1f}× |", flush=True)


def verbs(folder: Path, arguments: Namespace) -> None:
    """Time each verb on the command line, and in Python as a second call, after one on another class."""
    heading("A class of 30", COLUMNS, "Python, CPU s")
    print(f"| `--help` | {cost(*MISSTEP, '--help', tries=arguments.tries)} | |")
    platform_log.write(folder / "1", 30, 57, 57, seed=1)
    platform_log.write(folder / "2", 30, 57, 57, seed=2)
    letters = {"student": [f"s{number}" for number in range(30)], "letters": "ABCDABCDAB"}
    pl.DataFrame(letters).write_csv(folder / "letters.csv")
    for calls in zip(_calls(folder / "1"), _calls(folder / "2"), strict=True):
        verb, inputs, options = calls[1]
        if arguments.verbs and verb not in arguments.verbs:
            continue
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        whole = cost(*MISSTEP, verb, *inputs, *flags, tries=min(2, arguments.tries))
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
            ("export", [run], {"format": name, "out": folder})
            for name in sorted(FORMATS, key=lambda name: name == "pdf")  # `mark` reads the latest, so print goes last.
        ),
        ("mark", [run, folder.parent / "letters.csv"], {}),
        ("curate", [log], {"out": folder / "curated"}),
        ("evaluate", [log], {"out": folder / "evaluated"}),
    ]


def reading(folder: Path, arguments: Namespace) -> None:
    print()
    log_import.main(scaled(5_000_000, arguments.scale))


def http(folder: Path, arguments: Namespace) -> None:
    print()
    web_speed.main(scaled(150, arguments.scale))


def main() -> None:
    parts = {part.__name__: part for part in (generate, variants, growth, verbs, reading, http)}
    parser = ArgumentParser(description=__doc__, formatter_class=RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--tries", type=int, default=5)
    parser.add_argument("--verbs", nargs="+", help="time only these; export needs generate, and mark needs export")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        ENVIRONMENT.setdefault("PYTHONPYCACHEPREFIX", f"{folder}/bytecode")
        cost(*MISSTEP, "demo", "--out", f"{folder}/demo")
        for name in arguments.parts or parts:
            parts[name](Path(folder, name), arguments)


if __name__ == "__main__":
    main()
