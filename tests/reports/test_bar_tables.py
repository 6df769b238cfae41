import pytest

from misstep.formats.markup import plain_text
from misstep.reports.bar_tables import split_at_tables
from misstep.reports.plain import plain
from misstep.reports.typeset import typeset

ROWS = [["x", "1", "2"], ["y", "-3", "?"]]


@pytest.mark.parametrize(
    "table",
    [
        "x | 1 | 2\ny | -3 | ?",
        "| x | 1 | 2 |\n| y | -3 | ? |",
        "| x | 1 | 2 |\n|---|:-:|--:|\n| y | -3 | ? |",
        "|x|1|2|\n|-|-|-|\n|y|-3|?|",
        "x | 1 | 2\n--- | --- | ---\ny | -3 | ?",
    ],
)
def test_lines_with_bars_are_a_table(table):
    text = f"Look at this.\n{table}\nWhat is missing?"
    assert list(split_at_tables(text)) == ["Look at this.", ROWS, "What is missing?"]
    assert (typeset(text).count("<td>"), "|" in typeset(text)) == (6, False)
    assert plain(text) == "Look at this.\nx | 1 | 2\ny | -3 | ?\nWhat is missing?"


def test_empty_cells_of_a_banks_table_keep_their_columns():
    rows = [["", "Bus", "Walk"], ["Girls", "4", ""], ["Boys", "", "7"]]
    html = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    assert list(split_at_tables(plain_text(f"<table>{html}</table>"))) == [rows]


def test_bars_of_mathematics_stay_in_their_cell():
    text = "| x | |x| | P(A | B) |\n|---|---|---|\n| -2 | \\(| -2 |\\) | 0.5 |"
    assert list(split_at_tables(text)) == [[["x", "|x|", "P(A | B)"], ["-2", "\\(| -2 |\\)", "0.5"]]]


@pytest.mark.parametrize(
    "text",
    [
        "Solve |x - 1| = 3\nand |y| = 2",
        "| x - 1 | = 3\n| y | = 2",
        "y = | x |\nz = 2 + | x |",
        "P(A | B) = 0.2\nP(B | A) = 0.5",
        "A = {x | x > 0}\nB = {x | x < 3}",
        "Does 3 | 12?\nExplain.",
        "\\(a | b\\)\n\\(b | c\\)",
        "One line.\n\nAnother.",
    ],
)
def test_other_bars_make_no_table(text):
    assert list(split_at_tables(text)) == [text]
