import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misstep.reports.plain import plain
from misstep.reports.typeset import typeset

ELEMENTS = {
    *("math", "mrow", "mn", "mi", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "msup", "msub", "msubsup"),
    *("mover", "munder", "mphantom", "mtable", "mtr", "mtd", "table", "tr", "td", "span", "br"),
}
ATTRIBUTES = {
    *("class", "display", "mathvariant", "stretchy", "lspace", "rspace", "width", "height", "accent"),
    *("linethickness", "role", "aria-label", "border"),
}


class Parsed(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(str(markup))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= dict(attrs).keys()

    def handle_data(self, data):
        self.text += data


THREE_FIFTHS = "<mfrac><mn>3</mn><mn>5</mn></mfrac>"


@pytest.mark.parametrize(
    "text",
    [r"\(\frac{3}{5}\)", r"\[\dfrac35\]", r"$\frac{3}{5}$", r"$$\frac{3}{5}$$", "3/5", r"\frac{3}{5}", "(of 3/5)"],
)
def test_a_fraction_is_stacked_however_it_was_typed(text):
    assert THREE_FIFTHS in typeset(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 3/5", f"<mn>1</mn>{THREE_FIFTHS}"),
        ("x^2", "<msup><mi>x</mi><mn>2</mn></msup>"),
        ("sqrt(2)", "<msqrt><mn>2</mn></msqrt>"),
        (r"\(1,000\)", "<mn>1,000</mn>"),
        (r"\(3{,}5\)", "<mn>3,5</mn>"),
        ("12 cm^2", '<msup><mi mathvariant="normal">cm</mi><mn>2</mn></msup>'),
        ("x² − 25", "<msup><mi>x</mi><mn>2</mn></msup>"),
        ("Find sin(x)", '<mi mathvariant="normal" class="function">sin</mi>'),
        (r"\(\therefore x\)", "∴"),
        ("the ____ of 60", 'aria-label="blank"'),
    ],
)
def test_school_notation(text, expected):
    assert expected in typeset(text)


@pytest.mark.parametrize(
    "text",
    [
        "A pen costs $3 and a book $5",
        "6/2(1+2)",
        "1/2x",
        "on 3/5/2020",
        "5 km/h and/or 3 m/s",
        "pages 3-5",
        "007/2",
        "Take - 3 red",
        "- 3 red",
    ],
)
def test_money_dates_units_and_ambiguous_slashes_stay_as_typed(text):
    assert typeset(text) == text


@pytest.mark.parametrize("text", ["(2×3)+4^2", "3 - -2", ".5 + 1/2", "6/8 + 0.50", "2×x", "-(-3)", "+3/4"])
def test_no_bracket_zero_or_sign_is_added_or_lost(text):
    assert Parsed(typeset(text)).text.replace(" ", "").replace("−", "-") == re.sub(r"[ /^]", "", text)


@given(st.text("0123456789xy+-/^(). ×", max_size=14))
def test_bare_digits_and_letters_keep_their_order(text):
    shown, typed = (version.replace("×", "x") for version in (Parsed(typeset(text)).text, text))
    assert re.findall(r"[\dxy.]", shown) == re.findall(r"[\dxy.]", typed)


def test_a_bare_per_cent_sign_swallows_nothing():
    assert Parsed(typeset(r"\(5% \text{ of } 80\)")).text.split() == ["5%", "of", "80"]


@pytest.mark.parametrize("text", [r"\(\Bigl\{1,2\Bigr\}\)", r"\Bigl\{1,2\Bigr\}", r"\(\left\{1,2\right\}\)"])
def test_a_sized_bracket_is_a_bracket(text):
    assert Parsed(typeset(text)).text == "{1,2}"


def test_a_comment_is_not_printed():
    assert Parsed(typeset("\\(x + 1 % add one\n= 50%\\)")).text == "x+1=50%"


def test_a_mixed_number_typed_with_a_slash_keeps_its_space():
    assert plain(r"\(1 1/2\)") == "1 1/2"


@pytest.mark.parametrize("text", ["(" * 900 + "1" + ")" * 900, "2^" * 900 + "2", "√" * 1800 + "2", "x" + "²₁" * 900])
@pytest.mark.parametrize("delimited", [False, True])
def test_deep_mathematics_is_shown(text, delimited):
    assert Parsed(typeset(rf"\({text}\)" if delimited else text)).text[-1] in text


def test_tabular_becomes_a_table():
    text = r"See \begin{tabular}{|c|c|} \hline \(x\) & R\&D \\ \hline \(\frac35\) & \\ \hline \end{tabular} now"
    markup = typeset(text)
    assert (markup.count("<tr>"), markup.count("<td>")) == (2, 4)
    assert THREE_FIFTHS in markup
    assert Parsed(markup).text == "SeexR&D35now"


def test_aligned_lines_become_rows():
    assert typeset(r"\[\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}\]").count("<mtr>") == 2


@pytest.mark.parametrize("latex", [r"\frac{1}", "x^", "{1", "{" * 500 + "1" + "}" * 500, r"\def\a{\a\a}\a"])
def test_broken_or_runaway_latex_is_shown_as_typed(latex):
    assert Parsed(typeset(rf"\({latex}\)")).text == latex


MARKUP = [
    *("<script>alert(1)</script>", '"><img src=x onerror=1>', r"\text{<b>x</b>}", r"\href{javascript:1}{x}", "&#x3c;"),
    *(
        r"\style{color:red}{x}",
        r'\color{" onclick="1}x',
        r"\hspace{1em;x}",
        r"\(",
        r"\)",
        "$",
        "{",
        "}",
        r"\frac",
        "\x0c",
    ),
    *(r"\begin{tabular}{c}", r"\end{tabular}", r"\begin{array}{r|l}", r"\end{array}", "&", r"\\", "1/2", "^", "_"),
]


@given(st.lists(st.sampled_from(MARKUP), max_size=8).map("".join), st.booleans())
def test_no_text_becomes_markup(text, delimited):
    parsed = Parsed(typeset(rf"\({text}\)" if delimited else text))
    assert set(parsed.tags) <= ELEMENTS
    assert parsed.attributes <= ATTRIBUTES
    assert "\x0c" not in parsed.text


@pytest.mark.parametrize(
    ("latex", "spelt"),
    [
        (r"1\frac14", "1 1/4"),
        (r"\frac{x+1}{2}", "(x + 1)/2"),
        (r"\frac{1}{2x}", "1/(2x)"),
        (r"\frac12 x", "(1/2)x"),
        (r"\left(\frac12\right)^2", "(1/2)²"),
        (r"2^{a+b}", "2^(a + b)"),
        (r"\sqrt{x+1}", "√(x + 1)"),
        (r"\sqrt{2}x", "(√2)x"),
        (r"-3\lt x\le 1,000", "−3 < x ≤ 1,000"),
        (r"|-3| - 2", "|−3| − 2"),
        (r"12\mathrm{~cm}^2", "12 cm²"),
        (r"30^{\circ}", "30°"),
    ],
)
def test_plain_text_keeps_the_meaning(latex, spelt):
    assert plain(rf"\({latex}\)") == spelt
