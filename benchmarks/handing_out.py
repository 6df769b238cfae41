"""CPU time of the report and of each export, beside that of generating the same class.

    python benchmarks/handing_out.py

The class is the simulated demo, copied to each size. Each figure is from a process of its own, imports included.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

import misstep
from misstep.formats.exports import FORMATS

COMMAND = "from misstep.cli import main; main()"
REPORT = """
import sys, time
from pathlib import Path
from misstep.formats.folder import read_run
from misstep.maths import parse
run, _ = read_run(Path(sys.argv[1])), parse("1 + 1")  # by now, generate has built the grammar
start = time.process_time()
from misstep.reports.class_report import render
page = render(run)
print(f"{time.process_time() - start:.2f} s, {len(page.encode()) / 1e6:.1f} MB")
"""


def timed(*arguments):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, "-c", *map(str, arguments)], check=True, capture_output=True, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, done.stdout.strip()


def generate(folder, students):
    """Generate ten questions for a class, and give the time that it took."""
    demo = pl.read_csv(next(Path(misstep.__file__).parent.rglob("simulated_responses.csv")), infer_schema=False)
    demo = demo.with_columns(model=pl.col("student").rank("dense") - 1).drop("student")
    numbers = pl.DataFrame({"student": range(students)}).with_columns(
        model=pl.col("student") % demo["model"].n_unique()
    )
    numbers.join(demo.cast({"model": pl.Int64}), on="model").write_parquet(folder / "responses.parquet")
    stems = [f"Work out {n}/{n + 2} {'+×÷'[n % 3]} 2/{n + 4}" for n in range(1, 11)]
    pl.DataFrame({"question": stems}).write_csv(folder / "questions.csv")
    inputs = (folder / "questions.csv", "--responses", folder / "responses.parquet")
    return timed(COMMAND, "generate", *inputs, "--out", folder / "out")[0]


def main():
    for students in (30, 150, 100_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            whole = generate(folder, students)
            print(f"{students:,} students: generate {whole:.2f} s; its report {timed(REPORT, folder / 'out')[1]}")
            for format in FORMATS if students == 150 else ():
                seconds, _ = timed(COMMAND, "export", folder / "out", "--format", format, "--out", folder)
                print(f"  export {format}: {seconds:.2f} s, {seconds / whole:.1f}x generate")


if __name__ == "__main__":
    main()
