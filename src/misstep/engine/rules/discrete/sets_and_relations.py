"""Sets, relations, functions and truth tables."""

from collections.abc import Iterator

from misstep.engine.registry import Count, Op, head_of, method, misconception
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    CONFUSED_TERMS,
    OFF_BY_ONE,
    ONE_PART_ONLY,
    REVERSED,
    SIGNS,
    WRONG_OPERATION,
)
from misstep.maths.terms import Call, Mul, Pow, Set, Term, Whole

Size = Count | Set


def size_of(collection: Term) -> Term:
    """How many members a set has, or the count itself."""
    return Whole(len(set(collection.parts))) if isinstance(collection, Set) else collection


@method(concept="set operations")
def union_of(a: Set, b: Set) -> Term:
    """Take the members of either set."""
    return Call("union", a, b)


@method(concept="set operations")
def intersection_of(a: Set, b: Set) -> Term:
    """Take the members of both sets."""
    return Call("intersection", a, b)


@method("abs", concept="set operations", minor=True)
def count_members(members: Set) -> Term:
    """Count the members."""
    return size_of(members)


@method(concept="counting overlapping sets")
def size_of_union(first: int, second: int, intersection: int) -> Term:
    """Add the two sizes, and take away the overlap once."""
    return Whole(first) + second - intersection


@method(concept="counting overlapping sets")
def size_of_neither(whole: int, first: int, second: int, intersection: int) -> Term:
    """Take the union from the whole."""
    return whole - size_of_union(first, second, intersection)


_CLUBS = "12 students play chess, 9 play tennis and 4 play both. How many play at least one?"


@misconception(size_of_union, (_CLUBS, "21"), key="17", odds=0.7, family=ONE_PART_ONLY)
def counts_the_overlap_twice(first: int, second: int, both: int) -> Iterator[int]:
    """Does not take away the overlap, or adds it on.

    Reteach: fill in a Venn diagram from the middle.
    """
    yield from (first + second, first + second + both)


@misconception(size_of_union, (_CLUBS, "13"), key="17", odds=0.3, family=SIGNS)
def removes_the_overlap_twice(first: int, second: int, both: int) -> int:
    """Takes the overlap from both sets, and does not count it at all.

    Reteach: those in both still belong to the union.
    """
    return first + second - 2 * both


@method(concept="counting choices")
def two_ways_each(things: Term) -> Term:
    """Each thing is in or out, so the count doubles for every one."""
    return Pow(2, things)


_SUBSETS = "How many subsets does a set of 5 elements have?"


@misconception(two_ways_each, (_SUBSETS, "25"), odds=0.3, family=REVERSED)
def squares_instead_of_doubling(things: Term) -> Term:
    """Uses n² where 2ⁿ is needed.

    Reteach: list the cases for 1, 2 and 3 things, and watch the count double.
    """
    return things**2


@misconception(two_ways_each, (_SUBSETS, "10"), odds=0.3, family=WRONG_OPERATION)
def doubles_only_once(things: Term) -> Term:
    """Uses 2n where 2ⁿ is needed.

    Reteach: draw the tree of choices.
    """
    return Mul(2, things)


@misconception(two_ways_each, (_SUBSETS, "31"), odds=0.2, family=OFF_BY_ONE)
def leaves_out_the_empty_case(things: Term) -> Term:
    """Does not count the empty case.

    Reteach: choosing nothing is one of the choices.
    """
    return Pow(2, things) - 1


@method(concept="power sets")
def subsets(elements: Size) -> Term:
    """Each element is in a subset or not."""
    return two_ways_each(size_of(elements))


@method(concept="power sets")
def proper_subsets(elements: Size) -> Term:
    """Count all the subsets but one."""
    return subsets(elements) - 1


@method(concept="ordered pairs")
def ordered_pairs(first: Size, second: Size) -> Term:
    """Multiply the sizes of the two sets."""
    return size_of(first) * size_of(second)


_RELATIONS = "|A| = 2, |B| = 3. How many relations are there from A to B?"


@misconception(ordered_pairs, (_RELATIONS, "32"), key="64", odds=0.3, family=WRONG_OPERATION)
def adds_the_sizes_of_the_sets(first: Size, second: Size) -> Term:
    """Adds the sizes of two sets to count their pairs.

    Reteach: lay the pairs out in a grid.
    """
    return size_of(first) + size_of(second)


@misconception(ordered_pairs, (_RELATIONS, "512"), key="64", odds=0.2, family=BORROWED_PROCEDURE)
def counts_pairs_as_functions(first: Size, second: Size) -> Term:
    """Counts ordered pairs with a power, as for functions.

    Reteach: a pair is one choice from each set. Lay them out in a grid.
    """
    return size_of(second) ** size_of(first)


@method(concept="counting relations")
def relations(first: Size, second: Size) -> Term:
    """A relation is any subset of the ordered pairs."""
    return Pow(2, ordered_pairs(first, second))


@method(concept="counting relations")
def relations_on(elements: Size) -> Term:
    """Pair the set with itself."""
    return relations(elements, elements)


@method(concept="counting relations")
def reflexive_relations(elements: Size) -> Term:
    """Only the pairs off the diagonal are free."""
    return Pow(2, size_of(elements) * (size_of(elements) - 1))


@method(concept="counting relations")
def symmetric_relations(elements: Size) -> Term:
    """Only the pairs on or above the diagonal are free."""
    return Pow(2, size_of(elements) * (size_of(elements) + 1) / 2)


_REFLEXIVE = "How many reflexive relations are there on a set of 3 elements?"


@misconception((reflexive_relations, symmetric_relations), (_REFLEXIVE, "512"), odds=0.6, family=ONE_PART_ONLY)
def ignores_the_condition_on_a_relation(elements: Size) -> Term:
    """Counts every relation, whatever the condition.

    Reteach: draw the matrix, and mark the cells that the condition fixes.
    """
    return relations_on(elements)


@method(concept="counting functions")
def functions(first: Size, second: Size) -> Term:
    """Choose an image for each element of the first set."""
    return size_of(second) ** size_of(first)


@misconception((relations, functions), (_RELATIONS, "9"), key="64", odds=0.3, family=CONFUSED_TERMS)
def confuses_relations_with_functions(op: Op, first: Size, second: Size) -> Term:
    """Confuses relations with functions.

    Reteach: a function gives each element exactly one image, and a relation any number.
    """
    return size_of(second) ** size_of(first) if head_of(op) == relations.name else Pow(2, ordered_pairs(first, second))


@misconception(functions, (_RELATIONS.replace("relations", "functions"), "8"), key="9", odds=0.6, family=REVERSED)
def swaps_domain_and_codomain(first: Size, second: Size) -> Term:
    """Swaps the two sets when counting functions.

    Reteach: there is one choice for each element of the domain.
    """
    return size_of(first) ** size_of(second)
