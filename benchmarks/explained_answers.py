"""How many of children's wrong answers are explained, and how often the best explanation is the researchers' coding.

    python benchmarks/explained_answers.py RESPONSES.csv

The table needs `question`, `answer` and `response`. Agreement needs a `strategy` column with the codes below.
"""

import argparse
import csv
from collections import Counter
from functools import cache
from pathlib import Path

from misstep import records
from misstep.engine.paths import reason
from misstep.prototypes.explanations import explanations_of
from misstep.reading import read_problem

SEPARATELY, KEEP, INVERT, UNCODED = "IndepComp", "OpNumKeepDen", "InvertOper", "Other/None"
RIGHT_STRATEGY = {"+": KEEP, "-": KEEP, "×": SEPARATELY, "÷": INVERT}
STRATEGY = {
    "adds_tops_and_bottoms": SEPARATELY,
    "adds_the_common_denominators": SEPARATELY,
    "adds_denominators_when_multiplying": SEPARATELY,
    "multiplies_denominators_when_adding": SEPARATELY,
    "divides_tops_and_bottoms": SEPARATELY,
    "keeps_the_larger_denominator": KEEP,
    "keeps_a_common_denominator": KEEP,
    "keeps_one_denominator": KEEP,
    "divides_over_a_common_denominator": KEEP,
    "adds_diagonally": INVERT,
    "inverts_the_first_fraction": INVERT,
    "inverts_when_multiplying": INVERT,
    "inverts_both_fractions": INVERT,
}


@cache
def reasoning_for(question: records.Question) -> records.Reasoning:
    return reason(read_problem(question))


def strategy_of(path: records.Path) -> str | None:
    """The code for the first thing that a path does with two fractions."""
    for (operation, shape), _, taken in path.choices:
        if shape.endswith("equal denominators"):
            return STRATEGY.get(taken, RIGHT_STRATEGY[operation])
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("responses", type=Path)
    count = Counter[str]()
    with parser.parse_args().responses.open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            question, response = records.Question(row["question"], row["answer"]), row["response"].strip()
            if response and not read_problem(question).marker.is_right(response):
                paths = [path for path, _ in explanations_of(reasoning_for(question), response)]
                coded = bool(paths) and row.get("strategy", UNCODED) != UNCODED
                agrees = coded and strategy_of(paths[0]) == row["strategy"]
                count.update(wrong=1, explained=bool(paths), coded=coded, agrees=agrees)
    print(f"Explained: {count['explained'] / count['wrong']:.1%} of {count['wrong']} wrong answers")
    if count["coded"]:
        print(f"Agreement: {count['agrees'] / count['coded']:.1%} of the {count['coded']} explained and coded")


if __name__ == "__main__":
    main()
