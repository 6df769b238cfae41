"""The built-in rules are imported as they are needed. `rule_index.json` says what each module has rules for.

`scripts/make_rule_index.py` writes that file, and a test holds it true. The order in which the modules happen to be
imported changes nothing, since methods and rules are always handed out in the order of the index.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from misstep.engine.registry import Method, Rule

T = TypeVar("T", "Method", "Rule")

FILE = Path(__file__).with_suffix(".json")
EVERY_HEAD = "any task"
"""Stands in the index for a module whose misconceptions are offered on any task."""
_INDEX = json.loads(FILE.read_text(encoding="utf-8"))
_HEADS_OF_MODULE: dict[str, list[str]] = _INDEX["heads"]
_MODULE_OF_RULE = {id_: module for module, ids in _INDEX["misconceptions"].items() for id_ in ids}
_PLACE_OF_MODULE = {module: place for place, module in enumerate(_HEADS_OF_MODULE)}
_BUILT_IN_HEADS = {head for heads in _HEADS_OF_MODULE.values() for head in heads} - {EVERY_HEAD}
QUOTING_HEADS: list[str] = _INDEX["quoting"]


class MethodsByHead(Mapping[str, list["Method"]]):
    """Looking up a head imports every module that has a method for it, or a misconception of such a method."""

    def __init__(self) -> None:
        self.registered: dict[str, list[Method]] = {}
        self._complete: set[str] = set()

    def __getitem__(self, head: str) -> list["Method"]:
        if head in _BUILT_IN_HEADS and head not in self._complete:
            _import(module for module, heads in _HEADS_OF_MODULE.items() if head in heads or EVERY_HEAD in heads)
            self.registered[head] = _in_order(self.registered[head])
            for method in self.registered[head]:
                method.rules[:] = _in_order(method.rules)
            self._complete.add(head)
        return self.registered[head]

    def __contains__(self, head: object) -> bool:
        return head in _BUILT_IN_HEADS or head in self.registered

    def __iter__(self) -> Iterator[str]:
        import_all()
        return iter(sorted(self.registered))

    def __len__(self) -> int:
        return len(_BUILT_IN_HEADS | self.registered.keys())


class RulesById(Mapping[str, "Rule"]):
    """Looking up a rule imports its module. Listing the rules imports them all."""

    def __init__(self) -> None:
        self.registered: dict[str, Rule] = {}

    def __getitem__(self, id_: str) -> "Rule":
        if id_ not in self.registered and id_ in _MODULE_OF_RULE:
            import_module(_MODULE_OF_RULE[id_])
        return self.registered[id_]

    def __contains__(self, id_: object) -> bool:
        return id_ in _MODULE_OF_RULE or id_ in self.registered

    def __iter__(self) -> Iterator[str]:
        import_all()
        return (rule.id for rule in _in_order(self.registered.values()))

    def __len__(self) -> int:
        return len(_MODULE_OF_RULE.keys() | self.registered.keys())


@cache
def import_all() -> None:
    _import(_HEADS_OF_MODULE)


def _import(modules: Iterable[str]) -> None:
    for module in modules:
        import_module(module)


def _in_order(registered: Iterable[T]) -> list[T]:
    """By module, with a user's own last. Those of one module stay in the order in which it defines them."""
    return sorted(registered, key=lambda each: _PLACE_OF_MODULE.get(each.apply.module_name, len(_PLACE_OF_MODULE)))
