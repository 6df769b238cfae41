"""The engine: executable rules, right and wrong, applied to an expression tree."""
