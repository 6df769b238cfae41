"""The exact reasoner: executable rules, right and wrong, applied to an expression tree."""
