"""Random options, and the many ways in which a teacher might type each one.

An option is a tuple that names its shape and then its parts, or the text of a number or a letter.
"""

_UNITS = ("cm", "kg", "km/h", "g/cm^3", "cm^2")


def random_option(chance, kind):
    """An option. Those of one `kind`, a number from 0 to 1, belong in one question. Kind 0 is an expression."""
    if kind < 0.5:
        return _expression(chance)
    if kind < 0.6:
        return ("measure", _number(chance), chance.choice(_UNITS))
    if kind < 0.7:
        return ("thousands", str(chance.randrange(1000, 9_000_000)))
    if kind < 0.8:
        return ("function", chance.choice(["sin", "cos", "ln"]), ("sum", _term(chance), "+", _number(chance)))
    if kind < 0.9:
        return ("interval", chance.choice("(["), ("negative", _number(chance)), _number(chance), chance.choice(")]"))
    return ("either", *(("relation", "x", chance.choice("=≤≥<"), _number(chance)) for _ in range(2)))


def _number(chance):
    return chance.choice([str(chance.randrange(2, 99)), f"{chance.randrange(9)}.{chance.randrange(10)}0"])


def _term(chance):
    letter = chance.choice(["x", "y", "π"])
    factor = chance.choice([letter, ("power", letter, chance.choice("23")), ("root", str(chance.randrange(2, 30)))])
    return chance.choice([factor, ("side by side", str(chance.randrange(2, 9)), factor)])


def _expression(chance):
    total = ("sum", _term(chance), chance.choice("+-"), _term(chance))
    top, bottom = str(chance.randrange(1, 9)), str(chance.randrange(2, 12))
    return chance.choice(
        [
            total,
            ("negative", _term(chance)),
            ("fraction", total, chance.choice([bottom, "x", ("sum", "x", "+", top)])),
            ("fraction", top, bottom),
            ("mixed", "3", ("fraction", top, bottom)),
            ("times", _number(chance), ("power", bottom, "2")),
            ("power", ("brackets", total), "2"),
            ("root", total),
            _number(chance),
        ]
    )


def respelt(option, chance, *, latex=None):
    """An option in plain text, Unicode or LaTeX, with spaces and signs chosen at random."""
    if not (chance.random() < 0.4 if latex is None else latex):
        return _typed(option, chance, latex=False)
    return chance.choice([r"\({}\)", r"\( {} \)", "$${}$$", r"\[{}\]"]).format(_typed(option, chance, latex=True))


def _typed(option, chance, *, latex):
    def part(child):
        return _typed(child, chance, latex=latex)

    def one_of(in_text, in_latex):
        return chance.choice(in_latex if latex else in_text)

    def spaced(sign):
        gap = chance.choice(["", " "])
        return gap + sign + gap

    def held(child):
        return part(child) if isinstance(child, str) else f"({part(child)})"

    match option:
        case "π":
            return one_of(["π"], [r"\pi ", "π"])
        case str():
            return option
        case "sum", left, sign, right:
            return part(left) + spaced(one_of(["-", "−", "–"], ["-"]) if sign == "-" else sign) + part(right)
        case "negative", operand:
            return one_of(["-", "−"], ["-", "- "]) + part(operand)
        case "side by side", number, factor:
            return number + one_of([""], ["", " ", r"\,"] if factor[0] != "root" else ["", " "]) + part(factor)
        case "times", left, right:
            return part(left) + one_of([" × ", "×", "*", " * ", " · ", " x "], [r"\times ", r" \cdot "]) + part(right)
        case "power", base, exponent:
            raised = "²³"[int(exponent) - 2]
            return part(base) + one_of([raised, f"^{exponent}", f"^({exponent})"], [f"^{exponent}", f"^{{{exponent}}}"])
        case "root", inside:
            return one_of([f"√{held(inside)}", f"sqrt({part(inside)})"], [rf"\sqrt{{{part(inside)}}}"])
        case "fraction", top, bottom:
            stacked = [rf"\{command}{{{part(top)}}}{{{part(bottom)}}}" for command in ("frac", "dfrac")]
            slashed = f"{held(top)}/{held(bottom)}"
            return one_of([slashed], [*stacked, slashed])
        case "mixed", whole, fraction:
            return f"{whole} {part(fraction)}"
        case "brackets", inside:
            return one_of(["({})"], ["({})", r"\left({}\right)", r"\bigl({}\bigr)"]).format(part(inside))
        case "function", name, argument:
            return one_of([name], [f"\\{name}", rf"\operatorname{{{name}}}"]) + part(("brackets", argument))
        case "measure", number, unit:
            in_text = [f"{number} {unit}", number + unit, f"{number} " + unit.replace("^2", "²").replace("^3", "³")]
            name, _, power = unit.partition("^")
            styles = [r"\,\mathrm{%s}", r" \mathrm{~%s}", r"\text{ %s}"]
            return one_of(in_text, [number + style % name + f"^{power}" * bool(power) for style in styles])
        case "thousands", digits:
            return f"{int(digits):,}".replace(",", one_of([",", " ", ""], [",", "{,}", r"\,", ""]))
        case "interval", opening, low, high, closing:
            sized = one_of([("", "")], [("", ""), (r"\left", r"\right")])
            return sized[0] + opening + part(low) + chance.choice([",", ", "]) + part(high) + sized[1] + closing
        case "relation", left, sign, right:
            typed = {
                "≤": (["≤", "<="], [r"\le ", r"\leqslant "]),
                "≥": (["≥", ">="], [r"\geq "]),
                "<": ("<", [r"\lt "]),
            }
            return left + spaced(one_of(*typed.get(sign, ("=", "=")))) + right
        case "either", first, second:
            return part(first) + one_of([" or "], [r"\text{ or }", r" \text { or } "]) + part(second)
    raise ValueError(option)
