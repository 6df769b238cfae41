"""The built-in rules, with a folder for each area of mathematics. Importing a file registers its rules.

The registry imports a file when it meets an operation that the file has rules for. Other code that needs a file only
for some questions names it as an attribute, such as `rules.matrices`, and it is imported then.
"""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from misstep.engine.rules.algebra import algebraic_fractions as algebraic_fractions
    from misstep.engine.rules.algebra import balancing as balancing
    from misstep.engine.rules.algebra import combining_functions as combining_functions
    from misstep.engine.rules.algebra import common_factors as common_factors
    from misstep.engine.rules.algebra import complex_numbers as complex_numbers
    from misstep.engine.rules.algebra import domains as domains
    from misstep.engine.rules.algebra import fractional_exponents as fractional_exponents
    from misstep.engine.rules.algebra import function_machines as function_machines
    from misstep.engine.rules.algebra import identities as identities
    from misstep.engine.rules.algebra import inequalities as inequalities
    from misstep.engine.rules.algebra import logarithm_forms as logarithm_forms
    from misstep.engine.rules.algebra import matrices as matrices
    from misstep.engine.rules.algebra import nonlinear_equations as nonlinear_equations
    from misstep.engine.rules.algebra import nth_terms as nth_terms
    from misstep.engine.rules.algebra import polynomial_algebra as polynomial_algebra
    from misstep.engine.rules.algebra import radical_expressions as radical_expressions
    from misstep.engine.rules.algebra import rational_expressions as rational_expressions
    from misstep.engine.rules.algebra import series as series
    from misstep.engine.rules.algebra import sign_charts as sign_charts
    from misstep.engine.rules.algebra import simultaneous_equations as simultaneous_equations
    from misstep.engine.rules.algebra import solution_sets as solution_sets
    from misstep.engine.rules.algebra import vector_products as vector_products
    from misstep.engine.rules.algebra import writing_expressions as writing_expressions
    from misstep.engine.rules.calculus import differentiation as differentiation
    from misstep.engine.rules.calculus import integration as integration
    from misstep.engine.rules.calculus import limits_and_sums as limits_and_sums
    from misstep.engine.rules.calculus import tangents as tangents
    from misstep.engine.rules.discrete import counting as counting
    from misstep.engine.rules.discrete import logic as logic
    from misstep.engine.rules.discrete import set_operations as set_operations
    from misstep.engine.rules.geometry import trigonometry as trigonometry
else:

    def __getattr__(topic: str) -> ModuleType:
        file = next(Path(__file__).parent.glob(f"*/{topic}.py"), None)
        if file is None or topic.startswith("_"):
            raise AttributeError(f"module {__name__!r} has no attribute {topic!r}")
        globals()[topic] = module = import_module(f"{__name__}.{file.parent.name}.{topic}")
        return module
