"""The built-in rules, with a folder for each area of mathematics. Importing a file registers its rules."""

from importlib import import_module
from pathlib import Path

# Where two methods fit a node, the one that was registered first is used. So these topics are imported first, in this
# order: a calculation with a negative number must have its sign settled before any other rule sees it.
_FIRST = ["negative_numbers", "whole_numbers", "division", "decimals", "fractions", "fractions_with_other_numbers"]
_AREAS = {file.stem: file.parent.name for file in Path(__file__).parent.glob("*/[!_]*.py")}

for _topic in [*_FIRST, *sorted(_AREAS)]:
    import_module(f"{__name__}.{_AREAS[_topic]}.{_topic}")
