"""Algebraic expressions as lists of signed terms, which is how students see them."""

from misstep.maths.terms import Add, Frac, Index, Mul, Neg, Num, Pow, Sub, Sym, Term, Whole, letters

ZERO, ONE = Whole(0), Whole(1)


def is_negative(term: Term) -> bool:
    """Whether a term is written with a minus sign in front."""
    if isinstance(term, Num):
        return term.digits < 0
    return isinstance(term, Neg) or (isinstance(term, Mul | Frac) and is_negative(term.parts[0]))


def tidy(term: Term) -> Term:
    """Algebra as it is written down: no 1x, x¹, 0x or + −3. Arithmetic is left as it stands."""
    return term.rewrite(_tidy) if any(isinstance(node, Sym) for node in term.walk()) else term


def _tidy(term: Term) -> Term:
    match term:
        case Pow(Sym() as base, Whole(1)) | Index(Sym() as base, Whole(1)):
            return base
        case Mul(left, right) if letters(term) and not isinstance(right, Num):
            return {ZERO: ZERO, ONE: right, -ONE: -right}.get(left, term)
        case Add(left, right) | Sub(left, right) if letters(term):
            if ZERO in (left, right):
                return left if right == ZERO else right if isinstance(term, Add) else -right
            if is_negative(right) and isinstance(term, Add):
                return Sub(left, -right)
    return term
