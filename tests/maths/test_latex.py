import pytest

from misstep.maths.latex import without_layout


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
