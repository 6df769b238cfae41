"""Reading: from a question's stem and key to the `Problem` that the rest of Misstep works with."""

from misstep.reading.problem import read_problem

__all__ = ["read_problem"]
