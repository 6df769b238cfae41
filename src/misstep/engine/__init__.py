"""The engine: executable rules, right and wrong, applied to an expression tree. Importing it registers the rules."""

from misstep.engine import rules
from misstep.engine.library import formulas
from misstep.engine.plans import evaluation

__all__ = ["evaluation", "formulas", "rules"]
