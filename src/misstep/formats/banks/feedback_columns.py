"""The teacher's feedback in a table of questions."""

import re
from collections.abc import Sequence

import polars as pl

from misstep.formats.headers import distractor_columns, fold, option_columns
from misstep.formats.markup import cells_as_plain
from misstep.records import NO_FEEDBACK, Feedback

_FEEDBACK = re.compile("feedback|explanation")


class FeedbackColumns:
    """Columns such as `Feedback`, `Correct feedback`, `Incorrect feedback`, `Feedback B` and `feedback_2`."""

    def __init__(self, header: Sequence[str]) -> None:
        names = [fold(cell) for cell in header]
        self._columns = {_label(name): column for column, name in enumerate(names) if _FEEDBACK.search(name)}
        options = distractor_columns(header) or option_columns(header)
        self._options = {label: column for column in options if (label := re.sub(r"^\D*(?=\d|\w$)", "", names[column]))}

    def read(self, cells: Sequence[str], key: str) -> Feedback:
        """One row's feedback."""
        if not self._columns:
            return NO_FEEDBACK
        plain = cells_as_plain(pl.Series(cells, dtype=pl.String)).to_list()
        texts = {label: plain[column] for label, column in self._columns.items()}
        by_answer = [(plain[column], texts.get(label, "")) for label, column in self._options.items()]
        by_answer.append((key, texts.get("correct") or texts.get("right", "")))
        return Feedback(
            general=texts.get("") or texts.get("general", ""),
            if_wrong=texts.get("incorrect") or texts.get("wrong", ""),
            by_answer=tuple(filter(all, by_answer)),
        )


def _label(name: str) -> str:
    """What tells a column of feedback from the others: `b` for `feedbackforoptionb`."""
    return re.sub("feedback|explanation|distractor|option|choice|answer|for|if", "", name)
