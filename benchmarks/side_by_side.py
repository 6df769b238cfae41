"""Time this version beside another, on real data.

    python benchmarks/side_by_side.py OTHER [--bank BANK.csv] [--log RESPONSES.csv] [--tries 3]

OTHER is the `PYTHONPATH` of the other version: its `src` folder, and any packages that only it needs. `generate` is
timed on the bank with no responses, and `evaluate` on the log. The versions take turns, and each one's try with the
least CPU time counts.
"""

import tempfile
from argparse import ArgumentParser, RawTextHelpFormatter
from operator import attrgetter
from unittest.mock import patch

from process_cost import ENVIRONMENT, MISSTEP, Cost, cost


def both_costs(other: str, *words: str) -> tuple[Cost, Cost]:
    """The cost of a command in this version, and in the other."""
    with tempfile.TemporaryDirectory() as folder:
        ours = cost(*MISSTEP, *words, "--out", f"{folder}/ours")
        with patch.dict(ENVIRONMENT, PYTHONPATH=other):
            return ours, cost(*MISSTEP, *words, "--out", f"{folder}/theirs")


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawTextHelpFormatter)
    parser.add_argument("other")
    parser.add_argument("--bank")
    parser.add_argument("--log")
    parser.add_argument("--tries", type=int, default=3)
    arguments = parser.parse_args()
    print("| Verb | Clock, s | CPU, s | MB | Other: clock | CPU | MB | Times as fast: clock | CPU |")
    print("|---" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        ENVIRONMENT.setdefault("PYTHONPYCACHEPREFIX", folder)
        both_costs(arguments.other, "demo")  # This compiles the bytecode.
        for verb, file in (("generate", arguments.bank), ("evaluate", arguments.log)):
            if file:
                tries = [both_costs(arguments.other, verb, file) for _ in range(arguments.tries)]
                ours, theirs = (min(costs, key=attrgetter("cpu")) for costs in zip(*tries, strict=True))
                ratios = f"{theirs.wall / ours.wall:.1f}× | {theirs.cpu / ours.cpu:.1f}×"
                print(f"| `{verb}` | {ours} | {theirs} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
