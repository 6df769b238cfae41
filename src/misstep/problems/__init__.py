"""What a question asks, and what follows from that alone: which answers are right, and how an option is written."""

from misstep.problems.identities import RIGHT, verdict_of
from misstep.problems.marking import Marker
from misstep.problems.problem import Problem, Reading

__all__ = ["RIGHT", "Marker", "Problem", "Reading", "verdict_of"]
