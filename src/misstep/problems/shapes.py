"""Bringing an answer into the key's shape, so that `(3, 2)` can be compared with `x = 3, y = 2`."""

from fractions import Fraction

from misstep.maths import MathsError, Term, fingerprint, number, value
from misstep.maths import terms as t
from misstep.maths.regions import region_of
from misstep.problems.key import Key, Kind, joined_inequalities, subject_of, with_intervals

_AXES = ("i", "j", "k")


def in_shape_of(key: Key, term: Term) -> Term:
    """A term as the same type of thing as the key, where it can be one. Any label or working before it is left off."""
    if key.text == key.text.lower() and any(letter.name != letter.name.lower() for letter in t.letters(term)):
        term = term.rewrite(lambda node: t.Sym(node.name.lower()) if isinstance(node, t.Sym) else node)
    match key.kind:
        case Kind.LIST:
            return _as_list(key, term)
        case Kind.POINT:
            members = members_of(term, key)
            is_in_the_plane = not isinstance(key.value, t.Point) and len(_components(key.value, key)) == 2
            if is_in_the_plane and members[2:] == [t.Whole(0)]:  # 2i - 5j is also (2, -5, 0).
                members = members[:2]
            return t.Point(*members) if len(members) > 1 else term
        case Kind.REGION:
            return _as_region(key, term)
        case Kind.RATIO if isinstance(term, t.Items | t.Either):
            return t.Ratio(*term.parts)
        case Kind.MATRIX if isinstance(term, t.Point) and all(isinstance(row, t.Point) for row in term.parts):
            return t.Matrix(*term.parts)
    if isinstance(term, t.Either | t.Items | t.Set) and len(set(term.parts)) == 1:
        term = term.parts[0]
    term = key.bare(_result_of_working(key, term))
    if isinstance(key.value, t.Percent) and t.is_number(term) and number(term) != number(key.value):
        amount, rate = number(term) or Fraction(0), number(key.value.rate) or Fraction(0)
        is_a_decimal = isinstance(term, t.Frac) or abs(amount) < 1 < abs(rate)
        return term if is_a_decimal else t.Percent(term)  # The sign has been left off.
    return term


def as_a_whole(key: Key, term: Term) -> Term:
    """An answer as a condition is tested on it: a list in its own order, and a line as its whole equation."""
    if key.kind in (Kind.LIST, Kind.POINT):
        members = members_of(term, key)
        return members[0] if len(members) == 1 else t.Point(*members) if key.kind is Kind.POINT else t.Items(*members)
    shaped = in_shape_of(key, term)
    is_a_side = key.kind is Kind.EXPRESSION and not isinstance(shaped, t.Rel)
    return t.Rel(key.subject, "=", shaped) if key.subject and is_a_side else shaped


def members_of(term: Term, key: Key) -> list[Term]:
    """The values in a list or a point, without their names. Values with different names go in alphabetical order."""
    members = _flattened(term)
    names = [subject_of(member) for member in members]
    if all(names) and len(unknowns := set(names)) > 1 and len(names) % len(unknowns) == 0:
        solutions = [sorted(members[first : first + len(unknowns)]) for first in range(0, len(names), len(unknowns))]
        members = [t.Point(*(named.parts[1] for named in solution)) for solution in solutions]
    elif all(names):
        members = [leaf for named in members for leaf in _flattened(named.parts[1])]
    if len(members) != 1 or _has_points_as_members(key):
        return members
    (only,) = members
    if isinstance(only, t.Point | t.Ratio) or only.head == "[]":
        return list(only.parts)
    if isinstance(only, t.Rel) and only.head in t.LOOSENED and not t.letters(only):  # 1/2 < 55% < 0.6
        return t.links(only)
    if isinstance(only, t.Mul) and isinstance(only.right, t.Point) and number(only.left) is not None:
        return [only.left * part for part in only.right.parts]
    return _components(only, key) or members


def _flattened(term: Term) -> list[Term]:
    if isinstance(term, t.Set):
        return list(term.parts)
    if isinstance(term, t.Items | t.Either):
        return [leaf for part in term.parts for leaf in ([part] if isinstance(part, t.Set) else _flattened(part))]
    if isinstance(term, t.Frac) and isinstance(term.top, t.Either):  # (2 ± √20)/2
        return [t.Frac(top, term.bottom) for top in term.top.parts]
    return [term]


def _has_points_as_members(key: Key) -> bool:
    members = _flattened(key.term)
    is_named_in_pairs = key.subject is None and all(map(subject_of, members))
    return key.kind is Kind.LIST and (is_named_in_pairs or any(isinstance(member, t.Point) for member in members))


def _components(vector: Term, key: Key) -> list[Term]:
    """The components of a vector such as `4i + j`, or none if the term is no such thing."""
    names = {letter.name for letter in t.letters(vector)}
    if key.kind is not Kind.POINT or not names or not names <= set(_AXES):
        return []
    is_in_space = (
        "k" in names
        or t.Sym("k") in t.letters(key.value)
        or (isinstance(key.value, t.Point) and len(key.value.parts) > 2)
    )
    try:
        return [
            t.as_term(value(vector, {name: Fraction(name == axis) for name in _AXES}))
            for axis in _AXES[: 2 + is_in_space]
        ]
    except MathsError:
        return []


def _as_list(key: Key, term: Term) -> Term:
    members = members_of(term, key)
    if isinstance(key.value, t.Items | t.Ratio):
        return t.Items(*members)
    # Order is free, and a root that is written twice is one root. A repeated prime factor is not.
    by_value = sorted(members, key=lambda member: repr(fingerprint(member)))
    has_repeats = len(set(map(fingerprint, own := _flattened(key.value)))) < len(own)
    return t.Items(*by_value) if has_repeats else t.Set(*by_value)


def _as_region(key: Key, term: Term) -> Term:
    """A region as inequalities in the key's letter, or in x."""
    letter = (t.letters(key.value) or (t.Sym("x"),))[0]
    term = with_intervals(term)
    if isinstance(term, t.Items) and all(isinstance(part, t.Rel) for part in term.parts):
        term = joined_inequalities(term)
    if region_of(term) is None:
        return term

    def renamed(node: Term) -> Term:
        if isinstance(node, t.Interval):
            return node.as_statement(letter)
        return letter if isinstance(node, t.Sym) and t.letters(node) else node

    return term.rewrite(renamed)


def _result_of_working(key: Key, term: Term) -> Term:
    """What a line such as `12 - 5 = 7`, `x = 6/2 = 3` or `3 = x` comes to. An equation still to be solved is kept."""
    if term.head != "=" or isinstance(key.value, t.Rel):
        return term
    first, *_, last = links = t.links(term)
    if (
        isinstance(last, t.Sym)
        and last == (key.subject or last)
        and last not in t.letters(links[-2]) + t.letters(key.value)
    ):
        return links[-2]
    if isinstance(first, t.Sym) and first == (key.subject or first) and first not in t.letters(last):
        return last
    is_a_calculation = not t.letters(term) or (key.subject is None and key.kind is Kind.EXPRESSION)
    return last if is_a_calculation else term
