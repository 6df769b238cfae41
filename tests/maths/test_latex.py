import pytest
from hypothesis import given
from hypothesis import strategies as st

from misstep.maths.latex import segments, without_layout


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"2\sin^{2} x", "2 sin^{2} x"),
        (r"\log_{2} 8", " log_{2} 8"),
        (r"\ln(x)\cosec\theta", " ln(x) cosecθ"),
        (r"x\in\mathbb{R}", "x∈ℝ"),
        (r"\Bigl[4,\infty\Bigr)", "[4,∞)"),
        (r"\langle\lambda,\mp\Omega\rangle", "⟨λ,∓Ω⟩"),
        (r"\begin{pmatrix}1\\2\end{pmatrix}", "(1, 2)"),
        (r"\begin{bmatrix}1 & 2\end{bmatrix}", "(1, 2)"),
        (r"\begin{bmatrix}1 & 2 \\ 3 & 4\end{bmatrix}", "[[1, 2], [3, 4]]"),
        (r"\left(\begin{array}{cc}1 & 2 \\ 3 & 4\end{array}\right)", "[[1, 2], [3, 4]]"),
    ],
)
def test_the_grammar_is_given_plain_signs_and_names(latex, text):
    assert without_layout(latex) == text


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"Work out \dfrac34 of 20", r"Work out \frac{3}{4} of 20"),
        (r"\sqrt[3]{8}\times\sqrt 16", "√[3]{8}×√16"),
        (r"1\,250{,}000", "1250000"),
        (r"\mathbf{2 . 5}\boldsymbol{x^{2}}", "2.5 x^{2} "),
        (r"0.1\dot{2}\dot3", " recurring(0.123, 2) "),
        (r"\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}", " a = 1, b = 2 "),
        (r"\begin{array}{r} 31 \\ -9 \\ \hline \end{array}", " 31 -9 "),
        (r"\angle A \Bigl\{1\Bigr\}", r"\angle A \{1\}"),
    ],
)
def test_layout_goes_and_prose_stays(latex, text):
    assert without_layout(latex) == text


@pytest.mark.parametrize(
    "latex", ["x + 1 % add one", "x + 1% add one\n", "% the sum\nx + 1", "x % \\frac{1}{2}\n+ 1", "x + 1 %% add {one}"]
)
def test_a_comment_is_no_part_of_a_formula(latex):
    assert [segment.text.replace(" ", "").replace("\n", "") for segment in segments(rf"\({latex}\)")] == ["x+1"]


@pytest.mark.parametrize(
    "latex",
    [
        *("50%", "50 %", "\n50%\n", "20% of 80", "x = 20 % of 80", "\n20% increase\n", "5% + 10%", r"\square % = 0.3"),
        *(r"5 + 20\% more", r"\text{a rise of 20 % each year}", "\nx % \\text{ of } 80\n", "\n25 % + 5 %\n"),
    ],
)
def test_a_teachers_per_cent_sign_starts_no_comment(latex):
    assert [segment.text for segment in segments(rf"\({latex}\)")] == [latex]


FRAGMENTS = [
    *("{", "}", "^", "_", "&", "\\", "[", "]", "(", ")", " ", "1", "x", r"\frac", r"\sqrt", r"\left", r"\text"),
    *(r"\begin{array}", r"\begin{pmatrix}", r"\end{array}", r"\dot", r"\textcolor", r"\mathbb", r"\hline"),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join))
def test_any_text_can_be_read(latex):
    assert without_layout(f"7 {latex}").startswith("7")


@pytest.mark.parametrize("opening", ["{", r"\sqrt", "x^{", r"(\begin{matrix}"])
def test_deep_nesting_is_read_without_overflow(opening):
    assert "7" in without_layout(opening * 2000 + "7" + r"\end{matrix})" * 2000)
