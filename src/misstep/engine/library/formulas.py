"""The tasks that are only a formula, and their misconceptions. Importing this registers them from `formulas.toml`.

They are methods and rules like any other, so other rules can call them, and users' own misconceptions can be added.
"""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from misstep.engine.operands import RuleFunction
from misstep.engine.plans.syntax import parse_formula, with_values
from misstep.engine.registry import Amount, Count, Method, Number, Op, add_method, add_rule, head_of
from misstep.maths import Term
from misstep.records import Misconception

FILE = Path(__file__).with_suffix(".toml")
OPERAND_TYPES = {"amounts": Amount, "numbers": Number, "counts": Count}

_parsed = cache(parse_formula)


def _filled(formula: str, names: tuple[str, ...], operands: Sequence[Term]) -> Term:
    return with_values(_parsed(formula, names, letters="xy"), dict(zip(names, operands, strict=True)))


def _add_task(name: str, fields: Mapping[str, Any]) -> Method:
    parameters = {operand: kind for heading, kind in OPERAND_TYPES.items() for operand in fields.get(heading, ())}

    def task(*operands: Term) -> Term:
        return _filled(fields["formula"], tuple(parameters), operands)

    apply = RuleFunction(task, parameters)
    return add_method(Method(name, fields["sentence"], fields["concept"], fields["topic"], apply), heads=[name])


def _add_misconception(id_: str, fields: Mapping[str, Any], tasks: Mapping[str, Method]) -> None:
    def wrong_results(op: Op, *operands: Term) -> list[Term]:
        task = tasks[head_of(op)]
        return [_filled(formula, task.apply.names, operands) for formula in fields["formulas"][task.name]]

    methods = [tasks[name] for name in fields["formulas"]]
    about = Misconception(
        id=id_,
        name=fields["sentence"],
        concept=methods[0].concept,
        family=fields.get("family", ""),
        hint=fields["hint"],
        odds=fields["odds"],
    )
    add_rule(about, RuleFunction(wrong_results), methods, example=tuple(fields["example"]), key=fields.get("key", ""))


def _register() -> None:
    listed = tomllib.loads(FILE.read_text(encoding="utf-8"))
    tasks = {name: _add_task(name, fields) for name, fields in listed["tasks"].items()}
    for id_, fields in listed["misconceptions"].items():
        _add_misconception(id_, fields, tasks)


_register()
