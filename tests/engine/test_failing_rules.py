"""An exception in a rule is a bug, and stops the run."""

import os
import subprocess
import sys

import pytest

import misstep
from misstep.engine.operands import RuleFunction
from misstep.engine.rules.number import rounding
from misstep.maths import parse
from misstep.records import InputError
from misstep.rules import MathsError, Number, value

FAULTY_RULES = '''from misstep.rules import Number, misconception


def fifth(values):
    return values[4]


@misconception("mean", ("Find the mean of 1, 2, 3, 4, 10", "10"))
def gives_the_fifth_value(*values: Number):
    """Gives the fifth value."""
    return fifth(values)
'''
IN_A_WORKER = """
import misstep
from misstep.parallel import on_processes

try:
    with on_processes() as workers:
        list(workers(lambda response: misstep.explain("Find the mean of 2, 3, 7", "4", response), ["5", "6"]))
except misstep.InputError as error:
    print(error)
"""


@pytest.fixture
def python_with_faulty_rules(tmp_path):
    (file := tmp_path / "our_rules.py").write_text(FAULTY_RULES, encoding="utf-8")
    environment = os.environ | {"MISSTEP_RULES": str(file)}
    return lambda *words: subprocess.run([sys.executable, *words], capture_output=True, text=True, env=environment)


def message(folder):
    return f"{folder / 'our_rules.py'}, line 5: the rule gives_the_fifth_value failed on the operands [2; 3; 7]"


def test_a_users_rule_that_raises_stops_the_command_with_one_message(python_with_faulty_rules, tmp_path):
    done = python_with_faulty_rules("-m", "misstep", "explain", "Find the mean of 2, 3, 7", "--response", "5")
    assert done.returncode == 2
    assert done.stderr.startswith(f"misstep: {message(tmp_path)} (IndexError")


def test_the_message_comes_back_from_a_worker_process(python_with_faulty_rules, tmp_path):
    assert python_with_faulty_rules("-c", IN_A_WORKER).stdout.startswith(message(tmp_path))


def test_a_rule_declines_with_none_or_a_maths_error():
    def divides_terms(a: Number, b: Number):
        return value(a / b)

    def gives_up_part_way(a: Number, b: Number):
        yield a
        raise MathsError("it does not apply")

    for function in (lambda a, b: None, divides_terms, gives_up_part_way):
        assert RuleFunction(function)(parse("1 + 0")) == ()


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda a, b: value(a) / value(b), "ZeroDivisionError"),
        (lambda a, b: {}[a], "KeyError"),
        (lambda a, b: (int(text) for text in ("1", "one")), "ValueError"),
        (lambda a, b: 0.5, "it gave 0.5, which is not a term"),
        (lambda a, b: "12", "it gave '12', which is not a term"),
    ],
)
def test_anything_else_is_reported(function, cause):
    with pytest.raises(InputError, match=cause):
        RuleFunction(function)(parse("1 + 0"))


@pytest.mark.parametrize(
    ("helper", "rule"), [("nearest_multiple", "round_to"), ("multiple_towards", "cuts_off_instead_of_rounding")]
)
def test_a_bug_in_a_built_in_rule_surfaces_with_its_operands_and_question(monkeypatch, helper, rule):
    monkeypatch.setattr(rounding, helper, lambda *_: [][0])
    stem = "Round 86127 to the nearest 100"
    with pytest.raises(IndexError) as raised:
        misstep.explain(stem, "86100", "86200")
    about_the_rule, about_the_question = raised.value.__notes__
    assert f"the rule {rule} failed on the operands [86127; 100]" in about_the_rule
    assert stem in about_the_question
