"""Averages and range."""

from functools import reduce

from misstep.exact.handbook import Number, method
from misstep.maths.terms import Add, Term


@method(concept="the mean")
def mean(*values: Number) -> Term:
    """Add the values, and divide by how many there are."""
    return reduce(Add, values) / len(values)
