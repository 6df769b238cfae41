"""Checks a question's key with SymPy, and with none of Misstep's code."""

import re
import statistics
import unicodedata

import sympy
from sympy.parsing.sympy_parser import implicit_multiplication, parse_expr, rationalize, standard_transformations


def to_sympy(text):
    """Plain mathematics, read with none of Misstep's code."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", lambda m: f"^({unicodedata.normalize('NFKC', m[0])})", text).replace("−", "-")
    text = text.replace("≤", "<=").replace("≥", ">=")
    for pattern, new in [
        (r"(\d+) (\d+/\d+)", r"(\1+\2)"),
        (r"(?<![\d^(])(\d+/\d+)", r"(\1)"),
        (r"√([\d.]+|[a-z])", r" sqrt(\1)"),
        (r"√", " sqrt"),
        (r"∛(\d+)", r" cbrt(\1)"),
        (r"∛", " cbrt"),
        (r"\|(.*?)\|", r"Abs(\1)"),
        (r"([\d.]+)%", r"(\1/100)"),
        (r"(?<![a-zA-Z])([a-z])([a-z])(?![a-z])", r"\1*\2"),
    ]:
        text = re.sub(pattern, new, text)
    text = text.replace("×", "*").replace("÷", "/").replace("^", "**").replace(" mod ", " % ").replace("π", " pi")
    return parse_expr(text, transformations=(*standard_transformations, implicit_multiplication, rationalize))


def sides_of(equation):
    return sympy.Matrix([to_sympy(side) for side in equation.split("=")])


def solves(equations, key):
    """Whether a key lists all the solutions, as `x = 1 and y = 2`, `x = 1, y = 2` or bare roots do."""
    sides = [
        to_sympy(left) - to_sympy(right)
        for left, right in (each.split("=") for each in re.split(" and |, ", equations))
    ]
    letters = sorted(set().union(*(side.free_symbols for side in sides)), key=str)
    is_complex = "i" in key and not key[0].isalpha()
    unknowns = [sympy.Symbol(letter.name, real=None if is_complex else True) for letter in letters]
    sides = [side.subs(dict(zip(letters, unknowns, strict=True))) for side in sides]
    if key == "All real numbers":
        return sympy.expand(sides[0]) == 0
    solutions = sympy.solve(sides, unknowns, dict=True)
    if key == "Infinitely many solutions":
        return bool(solutions) and len(solutions[0]) < len(unknowns)
    written = [] if key == "No solution" else re.split(" or | and |, ", re.sub(r"\(([^()]*,[^()]*)\)", r"\1", key))
    values = [to_sympy(part.split("=")[-1]).subs("i", sympy.I) for part in written]
    given = {tuple(values[n : n + len(unknowns)]) for n in range(0, len(values), len(unknowns))}
    return given == {tuple(solution[unknown] for unknown in unknowns) for solution in solutions}


def region_of(text):
    """The real numbers that inequalities or intervals describe."""
    if text in ("No solution", "All real numbers"):
        return sympy.EmptySet if text == "No solution" else sympy.Reals
    for word, join in ((" or | ∪ ", sympy.Union), (" and ", sympy.Intersection)):
        if len(parts := re.split(word, text)) > 1:
            return join(*map(region_of, parts))
    if interval := re.fullmatch(r"([(\[])(.*), (.*)([)\]])", text.replace("∞", "oo ")):
        low, high = (sympy.S(end) for end in interval.group(2, 3))
        return sympy.Interval(low, high, interval[1] == "(", interval[4] == ")")
    sides = re.split("([<>≤≥])", text)
    links = (to_sympy("".join(sides[n : n + 3])) for n in range(0, len(sides) - 1, 2))
    return sympy.Intersection(*(sympy.solveset(link, domain=sympy.Reals) for link in links))


def is_right_by_sympy(question):
    """None for a question whose words this oracle does not know."""
    stem, key = question.stem, question.key
    if re.match(r"Solve .*(log|\^\(?\d*x|ˣ)", stem):  # SymPy would give the complex roots too.
        return None
    if match := re.fullmatch(r"Solve ([^<>]*=[^<>]*)", stem):
        return solves(match[1], key)
    if match := re.fullmatch(r"Solve (.*[<>≤≥].*)", stem):
        return region_of(match[1]) == region_of(key)
    if match := re.fullmatch(r"Find the (mean|median|mode) of ([\d, ]+)", stem):
        return getattr(statistics, match[1])(list(to_sympy(match[2]))) == to_sympy(key)
    if match := re.fullmatch(r"Find the value of (.*) when x = (.*)", stem):
        return to_sympy(match[1]).subs("x", to_sympy(match[2])) == to_sympy(key)
    if match := re.fullmatch(r"If ([^,]*) = ([^,]*), what is the value of (.*)\?", stem):
        (solution,) = sympy.solve(to_sympy(match[1]) - to_sympy(match[2]), dict=True)
        return to_sympy(match[3]).subs(solution) == to_sympy(key)
    if match := re.fullmatch(r"What is ([\d/%]+) of (\d+)\?", stem):
        return to_sympy(match[1]) * int(match[2]) == to_sympy(key)
    if match := re.fullmatch(r"What is the (highest|lowest) common \w+ of (.*[a-z].*) and (.*)\?", stem):
        common = sympy.gcd if match[1] == "highest" else sympy.lcm
        return common(to_sympy(match[2]), to_sympy(match[3])) == to_sympy(key)
    if match := re.fullmatch(r"Multiply the equation (.*) by (\d+)", stem):
        return sides_of(match[1]) * int(match[2]) == sides_of(key)
    if match := re.fullmatch(r"Subtract the equation (.*) from (.*)", stem):
        difference = sides_of(match[2]) - sides_of(match[1])
        return sides_of(key) in (difference, -difference)  # The direction has a test of its own.
    if match := re.fullmatch(r"How many solutions does (.*) = 0 have\?", stem):
        return len(set(sympy.real_roots(to_sympy(match[1])))) == int(key)
    same_value = (
        r"(?:Work out|Simplify|Expand and simplify|Expand|Factorise fully|Factorise|Complete the square:|Write) "
        r"((?:(?![a-z]{3})[^,:])+?)"
    )
    if match := re.fullmatch(rf"{same_value}(?: as an? [a-z ]+| in standard form| in the form √n)?", stem):
        difference = (to_sympy(match[1]) - to_sympy(key)).subs("i", sympy.I)
        return sympy.simplify(sympy.posify(difference)[0]) == 0  # Letters stand for positive numbers.
    return None
