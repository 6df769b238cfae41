"""The built-in rules, a file for each topic. Where two methods fit a node, the one imported first is used."""

# isort: off
from misstep.exact.rules import negative_numbers, whole_numbers, division, decimals, fractions  # noqa: F401
from misstep.exact.rules import fractions_with_other_numbers, mixed_numbers  # noqa: F401
from misstep.exact.rules import order_of_operations, powers, multi_step, averages  # noqa: F401
