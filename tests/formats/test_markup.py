from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misstep.formats.markup import plain_text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>-2</sup> + 2<sup>x+1</sup> + a<sub>n</sub>", "10⁻² + 2^(x+1) + a_(n)"),
        ("1<sup>3</sup>&frasl;<sub>4</sub>, 90<sup>o</sup>, 2<sup>nd</sup>", "1 3/4, 90°, 2nd"),
        ("<p>a<b and b>c, -3<x<3</p><p>x&nbsp;&le; 2<br>so", "a<b and b>c, -3<x<3\nx ≤ 2\nso"),
        (r"$$x^2$$ and \[y\], but $3 and $5", r"\(x^2\) and \(y\), but $3 and $5"),
        ("<table><tr><th>x</th><td><p>1</p></td></tr><tr><td>y</td><td>2</td></tr></table>", "x | 1\ny | 2"),
        ("<script>alert(1)</script><!-- note -->2<o:p></o:p>", "2"),
        ('<img class="equation_image" data-equation-content="x&lt;2">', r"\(x<2\)"),
        ('<img data-mathml="«math»«mfrac»«mn»1«/mn»«mn»2«/mn»«/mfrac»«/math»">', r"\(\frac{1}{2}\)"),
        ("<math><mn>1</mn><mfrac><mn>1</mn><mn>4</mn></mfrac><mo>×</mo><mi>x</mi></math>", r"\(1\frac{1}{4}\times x\)"),
        ("<math><msup><mfenced><mi>x</mi></mfenced><mn>2</mn></msup></math>", r"\((x)^{2}\)"),
        ("<math><mroot><mn>8</mn><mn>3</mn></mroot><mo>&lt;</mo><mn>5</mn><mo>%</mo></math>", r"\(\sqrt[3]{8}<5\%\)"),
        ("<math><mn>0.</mn><mover><mn>3</mn><mo>˙</mo></mover></math>", r"\(0.\dot{3}\)"),
        ("<math><semantics><mi>x</mi><annotation>x</annotation></semantics></math>", r"\(x\)"),
    ],
)
def test_html_becomes_plain_text_with_its_mathematics(html, text):
    assert plain_text(html) == text


def test_deep_nesting_loses_no_text():
    assert plain_text("<div>" * 5000 + "1 + 1") == "1 + 1"


@given(st.text("ab<>&;/ =\"'p1", max_size=30))
def test_escaped_text_comes_back(text):
    assert plain_text(f"<p>{escape(text)}</p>") == " ".join(text.split())
