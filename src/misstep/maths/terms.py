"""The expression tree. Terms keep their written form: `6/8`, `1 1/4` and `0.50` are not normalised.

A term is a tuple of its head and its parts, so equality and hashing run in C. Python's operators build terms and
calculate nothing: `Whole(2) + 3` is the sum 2 + 3, still to be done.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from operator import is_, itemgetter
from typing import Any, ClassVar, Self, TypeAlias

from misstep.maths.caching import term_cache
from misstep.maths.whole_numbers import gcd


class MathsError(ValueError):
    """Text that is not mathematics, or a term with no value."""


class TooLarge(MathsError):
    """Mathematics past the stated limits of length, nesting or size."""


Operand: TypeAlias = "Term | int | Fraction"


class Term(tuple[Any, ...]):
    """A node of the tree. Subclasses name their head and declare their parts, in order, as annotations."""

    __slots__ = ()
    HEAD: ClassVar[str]
    __match_args__: ClassVar[tuple[str, ...]]

    def __init_subclass__(cls, head: str = "") -> None:
        if head:
            cls.HEAD = head
            for place, part in enumerate(cls.__dict__.get("__match_args__", ()), start=1):
                setattr(cls, part, property(itemgetter(place)))

    def __new__(cls, *parts: Operand) -> Self:
        return tuple.__new__(cls, (cls.HEAD, *map(as_term, parts)))

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple.__new__, (type(self), tuple(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self[not isinstance(self, Call) :]))})"

    head: str = property(itemgetter(0))  # type: ignore[assignment]
    parts: tuple["Term", ...] = property(itemgetter(slice(1, None)))  # type: ignore[assignment]

    def with_parts(self, *parts: Operand) -> Self:
        """The same kind of node over other parts."""
        return tuple.__new__(type(self), (self[0], *map(as_term, parts)))

    def with_part(self, index: int, part: "Term") -> Self:
        """The same node with one part changed. Index 1 is the first part."""
        return tuple.__new__(type(self), (*self[:index], part, *self[index + 1 :]))

    def walk(self) -> Iterator["Term"]:
        """This term and all below it, in reading order."""
        waiting: list[Term] = [self]
        while waiting:
            yield (node := waiting.pop())
            if node.parts:
                waiting += node[:0:-1]

    def rewrite(self, change: Callable[["Term"], "Term"]) -> "Term":
        """Apply `change` to every node, from the leaves up."""
        if not (parts := self.parts):
            return change(self)
        changed = [part.rewrite(change) if part.parts else change(part) for part in parts]
        return change(self if all(map(is_, changed, parts)) else self.with_parts(*changed))

    def __add__(self, other: Operand) -> "Term":  # type: ignore[override]
        return Add(self, other)

    def __radd__(self, other: int | Fraction) -> "Term":
        return Add(other, self)

    def __sub__(self, other: Operand) -> "Term":
        return Sub(self, other)

    def __rsub__(self, other: int | Fraction) -> "Term":
        return Sub(other, self)

    def __mul__(self, other: Operand) -> "Term":  # type: ignore[override]
        return Mul(self, other)

    def __rmul__(self, other: int | Fraction) -> "Term":  # type: ignore[override]
        return Mul(other, self)

    def __truediv__(self, other: Operand) -> "Term":
        return Div(self, other)

    def __rtruediv__(self, other: int | Fraction) -> "Term":
        return Div(other, self)

    def __pow__(self, other: Operand) -> "Term":
        return Pow(self, other)

    def __rpow__(self, other: int) -> "Term":
        return Pow(other, self)

    def __neg__(self) -> "Term":
        """The opposite, with the sign written into a leading number where there is one."""
        match self:
            case Whole(n):
                return Whole(-n)
            case Dec(digits, places):
                return Dec(-digits, places)
            case Neg(operand):
                return operand
            case Frac(Num()) | Mixed() | Percent() | Mul(Num() | Frac(Num()) | Mul(Num())):
                return self.with_parts(-self[1], *self[2:])
        return Neg(self)


class Atom(Term):
    """A leaf, which holds plain values in place of parts."""

    __slots__ = ()

    def __new__(cls, *contents: int | str) -> Self:
        return tuple.__new__(cls, (cls.HEAD, *contents))

    parts = ()


class Num(Atom):
    """A number in decimal notation: its `digits`, read as a signed whole number, and how many are decimal `places`."""

    __slots__ = ()
    digits: int
    places: int


class Whole(Num, head="whole"):
    __slots__ = ()
    __match_args__ = ("digits",)
    places = 0


class Dec(Num, head="decimal"):
    __slots__ = ()
    __match_args__ = ("digits", "places")


class Sym(Atom, head="symbol"):
    """A letter, π, or a blank to fill."""

    __slots__ = ()
    __match_args__ = ("name",)
    name: str


class Word(Atom, head="word"):
    """Text that stands for itself, such as a unit or a hexadecimal numeral."""

    __slots__ = ()
    __match_args__ = ("text",)
    text: str


class Binary(Term):
    """An operation between two operands."""

    __slots__ = ()
    __match_args__ = ("left", "right")
    left: Term = property(itemgetter(1))  # type: ignore[assignment]
    right: Term = property(itemgetter(2))  # type: ignore[assignment]


class Add(Binary, head="+"):
    __slots__ = ()


class Sub(Binary, head="-"):
    __slots__ = ()


class Mul(Binary, head="×"):
    __slots__ = ()


class Div(Binary, head="÷"):
    __slots__ = ()


class Pow(Binary, head="^"):
    __slots__ = ()


class Index(Binary, head="index form"):
    """A power that is an answer as it stands, such as 5¹², rather than a calculation to do."""

    __slots__ = ()


class Root(Term, head="√"):
    __slots__ = ()
    __match_args__ = ("radicand", "degree")
    radicand: Term
    degree: Term


class Neg(Term, head="negative"):
    __slots__ = ()
    __match_args__ = ("operand",)
    operand: Term


class Percent(Term, head="%"):
    __slots__ = ()
    __match_args__ = ("rate",)
    rate: Term


class Frac(Term, head="/"):
    __slots__ = ()
    __match_args__ = ("top", "bottom")
    top: Term
    bottom: Term


class Mixed(Term, head="mixed"):
    """A mixed number. The sign of `whole` belongs to all of it."""

    __slots__ = ()
    __match_args__ = ("whole", "fraction")
    whole: Term
    fraction: Term


class Remainder(Binary, head="remainder"):
    """A quotient with its remainder."""

    __slots__ = ()


class Ratio(Term, head=":"):
    __slots__ = ()


class Items(Term, head=","):
    """A list, in order."""

    __slots__ = ()


class Point(Term, head="point"):
    """Coordinates, or a vector."""

    __slots__ = ()


class Matrix(Term, head="matrix"):
    """A matrix, whose parts are its rows. Each row is a `Point`."""

    __slots__ = ()


class Interval(Term):
    """An interval between two ends. Its head is its pair of brackets, such as `[)`."""

    __slots__ = ()

    def __new__(cls, brackets: str, low: Operand, high: Operand) -> Self:
        return tuple.__new__(cls, (brackets, as_term(low), as_term(high)))

    def as_statement(self, letter: Sym) -> "Rel":
        """The inequality which says that a letter lies in the interval."""
        low, high = self.parts
        return Rel(Rel(low, "≤" if self.head[0] == "[" else "<", letter), "≤" if self.head[1] == "]" else "<", high)


class Set(Term, head="set"):
    __slots__ = ()


class Either(Term, head="or"):
    """Several answers that hold in any order, such as the roots of a quadratic."""

    __slots__ = ()


class Both(Term, head="and"):
    """Inequalities that hold together, as in `x > 1 and x < 3`."""

    __slots__ = ()


class Call(Term):
    """A named task or function, such as `mean(2, 3, 7)`. Its name is its head."""

    __slots__ = ()

    def __new__(cls, name: str, *parts: Operand) -> Self:
        return tuple.__new__(cls, (name, *map(as_term, parts)))


class Rel(Binary):
    """An equation or inequality. Its head is its sign; a chain such as `1 < x < 3` nests to the left."""

    __slots__ = ()

    def __new__(cls, left: Operand, sign: str, right: Operand) -> Self:
        return tuple.__new__(cls, (sign, as_term(left), as_term(right)))

    def mirrored(self) -> "Rel":
        """The same statement with its sides swapped."""
        return Rel(self.right, MIRROR[self.head], self.left)


MIRROR = {"=": "=", "≠": "≠", "<": ">", ">": "<", "≤": "≥", "≥": "≤"}
LOOSENED = {"<": "≤", "≤": "<", ">": "≥", "≥": ">"}
"""Each inequality sign, with its boundary counted the other way."""
PI, INFINITY = Sym("π"), Sym("∞")
E, I = Sym("e"), Sym("i")  # noqa: E741
"""Euler's number and the imaginary unit. Both count as letters, since school algebra also uses them as unknowns."""
BLANKS = "□★△◯?"


def as_term(operand: Operand) -> Term:
    """A term as it is, and a Python number as a whole number or a fraction in its lowest terms."""
    if isinstance(operand, Term):
        return operand
    if operand.denominator == 1:
        return Whole(operand.numerator)
    return Frac(operand.numerator, operand.denominator)


def point_at(digits: int, places: int) -> Num:
    """The number whose last digit stands `places` after the decimal point, or before it if that is negative."""
    return Dec(digits, places) if places > 0 else Whole(digits * 10**-places)


def as_decimal(value: Fraction) -> Term:
    """The shortest decimal for a value, or its fraction if the decimal would never end."""
    rest, places = value.denominator, 0
    while rest > 1 and (common := gcd(rest, 10)) > 1:  # Each decimal place clears a 2, a 5 or both.
        rest, places = rest // common, places + 1
    return point_at(value.numerator * 10**places // value.denominator, places) if rest == 1 else as_term(value)


@term_cache(1 << 14)
def letters(term: Term) -> tuple[Sym, ...]:
    """The unknowns in a term, each once, in reading order."""
    return tuple(dict.fromkeys(node for node in term.walk() if isinstance(node, Sym) and node not in (PI, INFINITY)))


def is_number(term: Term) -> bool:
    """Whether a term is a whole number, a decimal, or a fraction or mixed number made of those."""
    return isinstance(term, Num) or (isinstance(term, (Frac, Mixed)) and is_number(term[1]) and is_number(term[2]))


def is_infinite(term: Term) -> bool:
    return term in (INFINITY, -INFINITY)


def links(term: Term) -> list[Term]:
    """The sides of a statement or of a chain such as `1 < x < 3`, from the left. Any other term is its own one link."""
    return [*links(term.left), term.right] if isinstance(term, Rel) else [term]


def each_changed(term: Term, change: Callable[[Term], Term | None]) -> Iterator[Term]:
    """Every term that differs from this one by one change at one node."""
    if (changed := change(term)) is not None:
        yield changed
    if not is_number(term):
        for place, part in enumerate(term.parts):
            for new in each_changed(part, change):
                yield term.with_parts(*term.parts[:place], new, *term.parts[place + 1 :])


def is_blank(term: Term) -> bool:
    """Whether a term is a gap to fill, with or without a percent sign after it."""
    term = term.rate if isinstance(term, Percent) else term
    return isinstance(term, Sym) and term.name in BLANKS
