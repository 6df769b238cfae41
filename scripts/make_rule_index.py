"""Write the index of which modules have rules for which heads: python scripts/make_rule_index.py [FILE]"""

import json
import sys
from importlib import import_module
from pathlib import Path

from misstep.engine import registry, rule_index, rules

# Where two methods fit a node, the one that comes first in the index is used. So these topics come first, in this
# order: a calculation with a negative number must have its sign settled before any other rule sees it.
FIRST = ["negative_numbers", "whole_numbers", "division", "decimals", "fractions", "fractions_with_other_numbers"]
LAST = ["misstep.engine.library.formulas", "misstep.engine.plans.evaluation"]


def modules_in_order():
    """Import every module of rules. Each comes after those that it imports, as it does in `sys.modules`."""
    for topic in [*FIRST, *sorted(file.stem for file in Path(rules.__file__).parent.glob("*/[!_]*.py"))]:
        getattr(rules, topic)
    for name in LAST:
        import_module(name)
    return [name for name in sys.modules if name.startswith(f"{rules.__name__}.")] + LAST


def index():
    registry.QUOTING.clear()
    heads_of = {module: set() for module in modules_in_order()}
    for head, methods in registry.METHODS.registered.items():
        for method in methods:
            for defined in (method, *method.rules):
                heads_of[defined.apply.module_name].add(head)
    for rule in registry.ANY_TASK.rules:
        heads_of[rule.apply.module_name].add(rule_index.EVERY_HEAD)
    ids_of = {module: set() for module in heads_of}
    for rule in registry.RULES.registered.values():
        ids_of[rule.apply.module_name].add(rule.id)
    sections = f'"heads": {by_module(heads_of)}, "misconceptions": {by_module(ids_of)}'
    return f'{{"quoting": {as_json(registry.QUOTING)}, {sections}}}\n'


def by_module(names_of):
    """A JSON object with a line for each module, so that changes to different modules merge."""
    lines = ",\n".join(f'  "{module}": {as_json(names)}' for module, names in names_of.items() if names)
    return f"{{\n{lines}\n}}"


def as_json(names):
    return json.dumps(sorted(names), ensure_ascii=False)


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else rule_index.FILE).write_text(index(), encoding="utf-8")
