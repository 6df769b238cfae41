"""The engine: executable rules, right and wrong, applied to an expression tree. Importing it registers the rules."""

from misstep.engine import rules

__all__ = ["rules"]
