"""How lengths, areas and volumes scale."""

from collections.abc import Iterator

from misstep.engine.registry import method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE
from misstep.maths import value
from misstep.maths.terms import Ratio, Term, as_term


@method(concept="similar areas and volumes")
def ratio_of_areas(lengths: Ratio) -> Term:
    """Square each part."""
    return Ratio(*(part**2 for part in lengths.parts))


@method(concept="similar areas and volumes")
def ratio_of_volumes(lengths: Ratio) -> Term:
    """Cube each part."""
    return Ratio(*(part**3 for part in lengths.parts))


_SIMILAR = "The lengths of two similar solids are in the ratio 2 : 3. What is the ratio of their volumes?"


@misconception(
    (ratio_of_areas, ratio_of_volumes), (_SIMILAR, "4 : 9"), key="8 : 27", odds=1.2, family=BORROWED_PROCEDURE
)
def raises_a_ratio_to_the_wrong_power(lengths: Ratio) -> Iterator[Term]:
    """Keeps the ratio of lengths for areas or volumes, or squares it where it should be cubed.

    Reteach: count the dimensions that are scaled.
    """
    return (Ratio(*(as_term(value(part) ** power) for part in lengths.parts)) for power in (1, 2, 3))
