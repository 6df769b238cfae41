"""Trigonometric, hyperbolic and logarithmic functions: their names, their spellings and their values."""

from fractions import Fraction
from functools import cache
from typing import Any

from misstep.compiled import lazy_regex
from misstep.maths.terms import MathsError, TooLarge

TRIGONOMETRIC = ("sin", "cos", "tan", "sec", "csc", "cot")
FUNCTIONS = (*TRIGONOMETRIC, "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "ln", "log")
"""The heads of the terms that stand for these functions. A second operand of `log` is its base."""

SPELLINGS = {name: name for name in FUNCTIONS} | {"cosec": "csc", "lg": "log", "exp": "exp"}
LARGEST_HYPERBOLIC_ARGUMENT = 2_000

NAME = "|".join(sorted(SPELLINGS, key=len, reverse=True))
SCRIPTS = r"(?: ?_(?:\{[^{}]*\}|\d+|[a-z]))?(?: ?\^(?:\{[^{}]*\}|\(-1\)|-?\d))?"
"""The base and the power that may stand between a function's name and its argument, as in log₂ and sin²."""

_NUMBER = r"(?:\\frac(?:\{(?:[^{}]|\{[^{}]*\})*\}){2}|√?\d+(?:\.\d+)?)"
_LETTER = r"[A-Za-zα-ω](?![A-Za-z])(?:\^(?:\{[^{}]*\}|\d+|[a-z]))?"
_BARE_ARGUMENT = (
    rf" ?(?:\|[^|]+\||(?:{_NUMBER} ?)?π(?:/\d+)?|{_NUMBER}(?: ?°|(?: (?=[xθ]))?{_LETTER})?)"
    rf"|(?: |(?=[xθ])|(?<=[\d}}])){_LETTER}"
)
_MENTIONS_A_FUNCTION = lazy_regex(NAME)
_REWRITES = [
    (lazy_regex(pattern), replacement)
    for pattern, replacement in [
        (rf"(?<=[xyθ])(?=(?:{NAME})[ (^_|\dxθ])", " "),
        (r"(?<![A-Za-z])log(?:arithm)?(?: to the)? base (\d+|[a-z]) of ", r"log_{\1} "),
        (rf"(?<![A-Za-z])((?:{NAME}) ?\(? ?-?[\d.]+) deg(?:rees)?\b", r"\1°"),
        (r"(?<![A-Za-z])(sin|cos|tan) (-[\d.]+ ?°)", r"\1(\2)"),
        (r"(?<![A-Za-z])log(\d+) ?\(", r"log_{\1}("),
        # The "sec" of "5 sec 3" is a unit of time.
        (rf"(?<![A-Za-z])(?!sec \d+(?![\d°xθ]))((?:{NAME})(?>{SCRIPTS}))({_BARE_ARGUMENT})", r"\1(\2)"),
        (rf"(?<![A-Za-z])({NAME}) ?({SCRIPTS}) ?\( ?", r"\1\2("),
        (rf"(?<![A-Za-z])((?:{NAME}){SCRIPTS})\((-?[\d.]+) ?° ?\)", r"\1(degrees(\2))"),
    ]
]


def with_bracketed_arguments(text: str) -> str:
    """Text in which each function is followed at once by its argument in brackets, so `sin 2x` becomes `sin(2x)`."""
    if _MENTIONS_A_FUNCTION.search(text):
        for pattern, replacement in _REWRITES:
            text = pattern.sub(replacement, text)
    return text


def function_value(name: str, *arguments: Fraction) -> Fraction:
    """A function's value to 75 digits. Raises `MathsError` where it has no real value."""
    context = high_precision()
    if name.endswith("h") and abs(arguments[0]) > LARGEST_HYPERBOLIC_ARGUMENT:
        raise TooLarge(f"it takes {name} of a number past {LARGEST_HYPERBOLIC_ARGUMENT:,}")
    numbers = [context.mpf(argument.numerator) / argument.denominator for argument in arguments]
    if name == "log" and len(numbers) == 1:
        numbers.append(10)
    result = getattr(context, name.replace("arc", "a"))(*numbers)
    is_at_a_pole = name in TRIGONOMETRIC and abs(result) > 10**50
    if context.im(result) or not context.isfinite(result) or is_at_a_pole:
        raise MathsError(f"{name} has no value there")
    return as_fraction(result)


def as_fraction(number: Any) -> Fraction:
    """One of mpmath's real numbers as a fraction. What is left of zero after rounding errors is zero."""
    return Fraction(str(high_precision().chop(number, 1e-60)))


@cache
def high_precision() -> Any:
    """An mpmath context of Misstep's own. mpmath is imported only when a question needs it."""
    from mpmath import MPContext

    context = MPContext()
    context.dps = 75
    return context
