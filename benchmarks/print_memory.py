"""The time and memory of printing a made-up class's papers and key, each size in a process of its own.

python benchmarks/print_memory.py [--students 30 300 5000] [--questions 10]
"""

import argparse
from pathlib import Path

from process_cost import cost

_PRINT = """
import sys
sys.path.append(sys.argv[1])
from made_up_class import made_up_run
from misstep.formats.exports import pack
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
papers, key, _ = pack(lay_out(made_up_run(*map(int, sys.argv[2:])), LayoutSettings()), "pdf").documents
print(len(papers.data) + len(key.data))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[30, 300, 5000])
    parser.add_argument("--questions", type=int, default=10)
    options = parser.parse_args()
    print("| Students | Clock, s | CPU, s | MB | PDFs, MB |\n|---|---|---|---|---|")
    for students in options.students:
        printing = cost("-c", _PRINT, Path(__file__).parents[1] / "tests/support", students, options.questions)
        print(f"| {students:,} | {printing} | {int(printing.printed) / 2**20:.1f} |", flush=True)


if __name__ == "__main__":
    main()
