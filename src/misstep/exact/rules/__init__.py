"""The built-in rules, a file or a few for each topic. Importing a file registers its rules."""

import pkgutil
from importlib import import_module

# Where two methods fit a node, the one registered first is used: a sign is settled before anything else.
_FIRST = ["negative_numbers", "whole_numbers", "division", "decimals", "fractions", "fractions_with_other_numbers"]

for _topic in [*_FIRST, *(module.name for module in pkgutil.iter_modules(__path__))]:
    import_module(f"{__name__}.{_topic}")
