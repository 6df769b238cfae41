"""The notation of calculus, respelt as calls that the grammar reads.

| Written | Call |
|---|---|
| `∫ 2x dx`, `∫₁³ 2x dx` | `integral(2x, x)`, `integral(2x, x, 1, 3)` |
| `lim x→2 (x + 1)` | `limit(x + 1, x, 2)` |
| `Σ_{k=1}^{5} k²` | `sigma(k², k, 1, 5)` |
| `d/dx (x²)`, `dy/dx`, `y'` | `derivative(x², x)`, `derivative(y, x)`, `derivative(y)` |

These calls only record what is written. A reader decides which task each one asks for.
"""

import re

from misstep.compiled import lazy_regex
from misstep.maths.functions import NAME

CALCULUS_NOTATIONS = ("integral", "limit", "sigma", "derivative")

_SHORT_WORD = "a[nst]|b[ey]|i[fnst]|o[fnr]|[st]o"
_EXPRESSION = (
    rf"(?P<body>(?:{NAME}|\\frac|degrees|(?!(?:{_SHORT_WORD}) )[A-Za-z]{{1,2}}(?![A-Za-z])"
    r"|\.(?=\d)|[-+×÷/^_(){}\[\]|√!\dα-ω ]){1,300})"
)
"""Mathematics, as far as the next word or mark of punctuation."""
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_BRACKETED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_BOUND = rf"{_BRACED}|{_BRACKETED}|-?(?:\d+(?:\.\d+)?|[a-zπ∞])"
_LETTER = r"(?P<letter>[a-zθ])"
_SQUARED = r"\^(?:2|\{2\})"

_MENTIONS_AN_OPERATOR = lazy_regex(r"[∫Σ∑]|\\int|\\sum|lim|d ?[/}^]")
_INTEGRAL = lazy_regex(
    rf"(?:∫|\\int(?![a-z])) ?(?:_ ?(?P<low>{_BOUND}) ?\^ ?(?P<high>{_BOUND})|\^(?P<top>{_BOUND})_(?P<foot>{_BOUND}))?"
    rf"(?P<body>[^∫=]{{0,300}}?)d ?{_LETTER}(?![A-Za-z])"
)
_DIFFERENTIAL_ON_TOP = lazy_regex(
    rf"(?P<opening>(?:∫|\\int)[^∫=]{{0,60}}?\\frac)\{{ ?d ?{_LETTER} ?\}}(?P<bottom>{_BRACED})"
)
_LIMIT = lazy_regex(
    rf"\\?lim(?: as)? ?_? ?(?P<opening>[{{(])? ?{_LETTER} ?(?:→|->) ?"
    rf"(?P<target>(?(opening)(?:[^{{}}()]|{_BRACED}){{1,40}}?|[-+]?[\w.∞/]+))(?:\^\{{?[-+]\}}?)?"
    rf"(?(opening) ?[}})])(?: of)?{_EXPRESSION}"
)
_SIGMA = lazy_regex(
    rf"(?:[Σ∑]|\\sum) ?_? ?[{{(] ?{_LETTER} ?= ?(?P<low>-?\d+) ?(?:[}})] ?\^ ?(?P<high>{_BOUND})|to (?P<last>\w+)\))"
    rf"(?: of)?{_EXPRESSION}"
)
_DERIVATIVE_OF = lazy_regex(
    rf"(?:(?<![A-Za-z])d ?/ ?d|\\frac\{{ ?d ?\}}\{{ ?d ?){_LETTER}(?: ?\}})?(?: of)?{_EXPRESSION}"
)

_LEIBNIZ = lazy_regex(
    rf"(?P<fraction>\\frac\{{ ?)?(?<![A-Za-z])d(?P<second>{_SQUARED})? ?(?P<name>[A-Za-z])"
    rf"(?(fraction) ?\}}\{{ ?| ?/ ?)d ?{_LETTER}(?(second){_SQUARED})(?(fraction) ?\}}|(?![A-Za-z]))"
)
_PRIMED = lazy_regex(
    r"(?<![\w'‘’])(?P<name>[a-z](?=[^(]{1,6}\()|[fy])(?:\^\{?)?(?P<primes>['′’]{1,3}|″)\}?(?![A-Za-z])"
)
_COMPOSED = lazy_regex(
    rf"(?<![A-Za-z])(?P<opening>\()?(?P<outer>[a-z]) ?(?:[∘°◦]|(?(opening)o|(?!))) ?(?P<inner>[a-z])(?![A-Za-z])"
    rf"(?(opening)\)) ?(?P<argument>{_BRACKETED})?"
)


def with_calculus_operators(text: str) -> str:
    """Text in which each integral, limit, sum and d/dx is a call."""
    if not _MENTIONS_AN_OPERATOR.search(text):
        return text
    text = _INTEGRAL.sub(_integral, _DIFFERENTIAL_ON_TOP.sub(r"\g<opening>{1}\g<bottom> d\g<letter>", text))
    text = _LIMIT.sub(lambda match: _operator("limit", match, match["target"]), text)
    text = _SIGMA.sub(lambda match: _operator("sigma", match, match["low"], match["high"] or match["last"]), text)
    return _DERIVATIVE_OF.sub(lambda match: _operator("derivative", match), text)


def with_function_notation(stem: str) -> str:
    """A stem in which dy/dx and f' are calls, and (f∘g)(x) is f(g(x)). In an answer these are only labels."""
    stem = _COMPOSED.sub(lambda match: f"{match['outer']}({match['inner']}{match['argument'] or '(x)'})", stem)
    stem = re.sub(r"\(([fgh])([fgh])\)(?= ?\()", r"(\1×\2)", stem)
    return _PRIMED.sub(_primed, _LEIBNIZ.sub(_leibniz, stem))


def _call(name: str, *operands: str) -> str:
    """Each operand has brackets of its own, so that a lone letter is not taken for a word."""
    return f"{name}({','.join(f'({operand.strip()})' for operand in operands)})"


def _operator(name: str, match: re.Match[str], *operands: str) -> str:
    if not match["body"].strip():
        return match[0]
    return f" {_call(name, match['body'], match['letter'], *map(_without_braces, operands))} "


def _without_braces(bound: str) -> str:
    return bound[1:-1] if re.fullmatch(_BRACED, bound) else bound


def _integral(match: re.Match[str]) -> str:
    bounds = filter(None, (match["low"], match["foot"], match["high"], match["top"]))
    return _operator("integral", match, *bounds)


def _leibniz(match: re.Match[str]) -> str:
    first = _call("derivative", match["name"], match["letter"])
    return _call("derivative", first, match["letter"]) if match["second"] else first


def _primed(match: re.Match[str]) -> str:
    text = match["name"]
    for _ in match["primes"].replace("″", "''"):
        text = _call("derivative", text)
    return text
