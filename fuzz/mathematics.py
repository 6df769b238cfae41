"""Fuzzes the mathematics. Whatever the text, comparing, marking and finding distractors must return quickly.

    python fuzz/mathematics.py answers -max_total_time=60 -timeout=10
    python fuzz/mathematics.py questions -max_total_time=60 -timeout=10

The targets are `answers`, `questions` and `expressions`, or `all` for the three together. The fuzzer's bytes choose
among pieces of mathematics, because raw text would seldom get past the grammar.
"""

import re
import sys

import atheris

with atheris.instrument_imports(include=["misstep.maths", "misstep.engine", "misstep.reading"]):
    from misstep.distractors.candidates import foresee
    from misstep.engine.registry import RULES, tasks
    from misstep.maths import same_answer
    from misstep.problems import RIGHT
    from misstep.reading import read_problem
    from misstep.records import Question

_NUMBERS = "0|1|2|3|7|12|100|360|-1|-8|0.5|0.0|2.50|1/2|0/3|7/0|1 1/2|999999999989|0.000000001|10^300|10^999"
_OTHERS = '9%|x|2x + 1|x^2|x = 3|x < y|√2|π|□|2:3|0:0|(1, 2)|{1, 2}|{}|"cm"|3 r 1|9^9^9|x^99'
_SIGNS = r"+ - × ÷ / ^ = < ≥ ± : , . ( ) { } | ! % √ ² ½ £ $ ° … or and m kg pm ten million \frac \dot \( \) \text ٣"
NUMBERS = _NUMBERS.split("|")
OPERANDS = NUMBERS + _OTHERS.split("|")
PIECES = [*OPERANDS, *_SIGNS.split(), " "]


def text(data: atheris.FuzzedDataProvider) -> str:
    return "".join(data.PickValueInList(PIECES) for _ in range(data.ConsumeIntInRange(0, 6)))


def answers(data: atheris.FuzzedDataProvider) -> None:
    stem, key, response = data.PickValueInList(list(RULES.values())).example[0], text(data), text(data)
    assert same_answer(key, key)
    assert same_answer(key, response) == same_answer(response, key)
    marker = read_problem(Question(stem, key)).marker
    assert marker.is_right(key) or not key, (stem, key)
    marker.identity(response + data.ConsumeUnicodeNoSurrogates(8))


def questions(data: atheris.FuzzedDataProvider) -> None:
    """A rule's example, with other things in the places of its numbers."""
    rule = data.PickValueInList(list(RULES.values()))
    stem = re.sub(
        r"\d+",
        lambda number: data.PickValueInList([number[0]] * 20 + NUMBERS + OPERANDS + [None]) or text(data),
        rule.example[0],
    )
    check(Question(stem, data.PickValueInList(["", rule.example_key, rule.example[1], text(data)])))


def expressions(data: atheris.FuzzedDataProvider) -> None:
    """A task, with any operands."""
    task = data.PickValueInList(tasks())
    operands = [
        data.PickValueInList(OPERANDS) for _ in range(len(task.apply.names) + data.ConsumeIntInRange(0, 3) // 3)
    ]
    check(Question("See the diagram.", "", expression=f"{task.name}({', '.join(operands)})"))


def check(question: Question) -> None:
    reasoning = foresee(read_problem(question))
    marker = read_problem(reasoning.question).marker
    for path in reasoning.paths[:20]:
        assert path.identity == RIGHT or not marker.is_right(path.answer), (question, path.answer)
        list(path.steps)


TARGETS = {target.__name__: target for target in (answers, questions, expressions)}


def main() -> None:
    name = sys.argv.pop(1)
    targets = list(TARGETS.values()) if name == "all" else [TARGETS[name]]

    def run(raw: bytes) -> None:
        data = atheris.FuzzedDataProvider(raw)
        data.PickValueInList(targets)(data)

    atheris.Setup(sys.argv, run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
