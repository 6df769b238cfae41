import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from respelling import random_option, respelt

from misstep.maths import same_answer
from misstep.reports.options import typeset_options
from misstep.reports.text_segments import Formula


def plain_of(*texts, stem=""):
    typeset = typeset_options(texts, stem)
    return [typeset[text].plain for text in texts]


def latex_of(*texts):
    typeset = typeset_options(texts)
    return [
        "".join(f"${part.latex}$" if isinstance(part, Formula) else part for part in typeset[text].segments)
        for text in texts
    ]


def look(option):
    """All that a student could see of an option, on a page and in plain text."""
    return str(option.html), option.plain


def without_choices(shown):
    """A look without what a question's options decide together: the times sign, and whether thousands are grouped."""
    return tuple(re.sub(r"(?<=\d)[, \xa0](?=\d{3})", "", text.replace("·", "×")) for text in shown)


@pytest.mark.parametrize("seed", range(150))
def test_no_respelling_of_the_key_or_an_option_shows(seed):
    chance = random.Random(seed)
    kind = chance.random()
    options = list(dict.fromkeys(random_option(chance, kind) for _ in range(4)))
    looks = []
    for _ in range(3):
        texts = [respelt(option, chance) for option in options]
        typeset = typeset_options(texts)
        looks.append([without_choices(look(typeset[text])) for text in texts])
        together = " ¦ ".join(option.plain for option in typeset.values())
        assert not {"×", "·"} <= set(together), texts
        assert sum(bool(re.search(rf"\d{mark}\d{{3}}", together)) for mark in (",", " ", "")) <= 1, texts
        assert len({option.needs_latex for option in typeset.values()}) == 1
    assert looks[0] == looks[1] == looks[2]


@pytest.mark.parametrize("seed", range(60))
def test_an_option_keeps_its_value_and_its_digits(seed):
    chance = random.Random(seed)
    options = [random_option(chance, 0) for _ in range(4)]
    texts = [respelt(option, chance) for option in options]
    for option, shown in zip(options, plain_of(*texts), strict=True):
        in_latex = respelt(option, random.Random(0), latex=True)
        assert same_answer(shown, in_latex), (shown, in_latex)
        digits = shown.translate(str.maketrans("²³", "23"))
        assert re.findall(r"[\d.]", digits) == re.findall(r"[\d.]", in_latex)


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        (["x² − 10x + 25", "x^2+25", r"\(x^{2}-25\)"], ["$x^{2} - 10x + 25$", "$x^{2} + 25$", "$x^{2} - 25$"]),
        (["(2y + 3x)/(xy)", "5/(x+y)"], [r"$\frac{2y + 3x}{xy}$", r"$\frac{5}{x + y}$"]),
        (["6/8", "0.50", "1½"], [r"$\frac{6}{8}$", "$0.50$", r"$1\frac{1}{2}$"]),
        (["(2×3)+4", "(3)/4"], [r"$(2 \times 3) + 4$", r"$\frac{(3)}{4}$"]),
        (["-sinx", r"\cos(x)", "2sin^2 x"], [r"$-\sin(x)$", r"$\cos(x)$", r"$2\sin^{2}(x)$"]),
        (["log_10 100", "log₂ 8"], [r"$\log_{10}100$", r"$\log_{2}8$"]),
        (["ln|x| + C", "e^(2x)", "abs(x)"], [r"$\ln|x| + C$", "$e^{2x}$", "$|x|$"]),
        (["[4,∞)", r"\(\Bigl(-\infty,4\Bigr]\)"], [r"$[4, \infty)$", r"$(-\infty, 4]$"]),
        (["[[1,2],[3,4]]"], [r"$\left(\begin{array}{cc}1 & 2 \\ 3 & 4\end{array}\right)$"]),
        ([r"\(0.\dot3\)", r"0.1\overline{6}", "0.(123)"], [r"$0.\dot{3}$", r"$0.1\dot{6}$", r"$0.\dot{1}2\dot{3}$"]),
        (["8g/cm3"], [r"$8\ \mathrm{g}/\mathrm{cm}^{3}$"]),
        (["5m", r"\(7\text{ m}\)"], [r"$5\ \mathrm{m}$", r"$7\ \mathrm{m}$"]),
        (["5 m", "m + 5"], ["$5m$", "$m + 5$"]),
        (["Divide by x", r"Add \(x\)", "Add a number"], ["Divide by $x$", "Add $x$", "Add a number"]),
        ([r"\(\mathbf{a}+\mathbf{b}\)", "a - b"], [r"$\mathbf{a} + \mathbf{b}$", r"$\mathbf{a} - \mathbf{b}$"]),
        ([r"\(\mathbf{12}\)", r"\[13\]"], ["$12$", "$13$"]),
        (["-3/4", r"\frac{-1}{4}"], [r"$-\frac{3}{4}$", r"$-\frac{1}{4}$"]),
        (["dy/dx = 2"], [r"$\frac{dy}{dx} = 2$"]),
    ],
)
def test_school_notation_is_typeset(typed, latex):
    assert latex_of(*typed) == latex


def test_one_ambiguous_option_keeps_all_on_one_line():
    assert latex_of("1/2x", r"\(\frac{1}{2}x\)", "2/x") == ["1/2x", "(1/2)x", "2/x"]
    assert latex_of("e^2x", "x²") == ["e^2x", "x^2"]


def test_in_plain_text_all_powers_are_raised_or_none_is():
    assert plain_of("x^2", r"\(x^{-3}\)") == ["x²", "x⁻³"]
    assert plain_of("x²", r"\(x^{\frac12}\)") == ["x^2", "x^(1/2)"]


@pytest.mark.parametrize(
    "typed",
    [
        ["1,234,567", "1234567", "12,34,567"],
        ["1,250", "1250"],
        ["1,5", "1,250", "12500"],
        ["𝐚 · 𝐛", "𝐛 × 𝐚"],
        ["3·5", "3 × 5"],
        ["−3/4", "(−3)/4", "3/(−4)"],
        ["10–20", "20–30"],
        ["3 −5 −1", "−5 −1 3"],
        ["x = 1 y = 2", "x = 2 y = 1"],
        ["9:05", "21:05"],
        ["N/A", "A* grade", "No - it's 3/5/2020", "8.0E-6", "(even) - 3 ways"],
    ],
)
def test_a_difference_that_says_something_is_kept(typed):
    assert plain_of(*typed) == typed


def test_a_stem_with_decimal_commas_keeps_commas_out_of_thousands():
    assert plain_of("1,250", "12500", stem="Work out 2,5 × 0,5") == ["1,250", "12500"]
    assert plain_of("1,250", "12500", stem="Work out 2,500 ÷ 2") == ["1,250", "12,500"]


FRAGMENTS = [
    *"0123456789xyam ()[]{}|^_/-+.,:;√²½×%<&$\n\\",
    *(
        "sin",
        "cm",
        " or ",
        r"\(",
        r"\)",
        r"\frac",
        r"\text{",
        r"\left",
        r"\right.",
        r"\dot",
        r"\mathbf",
        r"\quad",
        "<b>",
    ),
    *(r"\begin{pmatrix}", r"\end{pmatrix}", r"\color{red}", r"\href", r"\not", r"\sqrt", "000"),
]


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join), min_size=1, max_size=3))
def test_any_options_can_be_typeset_and_none_becomes_markup(texts):
    typeset = typeset_options(texts)
    assert typeset.keys() == set(texts)
    assert not any("<b>" in option.html for option in typeset.values())
