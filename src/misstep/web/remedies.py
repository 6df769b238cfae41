"""Messages are written for the command line. Here each remedy becomes one that the page offers."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from misstep.records import Receipt

_ON_A_RECEIPT = {
    r"(?<=or )name (it|the column) with --column \w+=HEADER": "choose it under Columns",
    r"Correct --column \w+=": "Choose it again under Columns",
    r"Pass --date-order dmy or --date-order mdy": "Choose the order of dates",
    r"Pass --decimal comma or --decimal point": "Choose the decimal mark",
    r"pass --decimal comma": "choose the comma as the decimal mark",
    r"([Pp])ass the questions with --bank": r"\1ut a file of the questions beside it",
    r"Pass --bank": "Put a file of the questions beside it",
    r"(?<=\. )--bank": "A file of the questions",
    r"with --bank": "in a file of the questions",
}
"""Only the receipt of a class's results has controls for how files are read."""

_ON_ANY_PAGE = {
    r"name (it|the column) with --column (\w+)=HEADER": r'give \1 the heading "\2"',
    r"Pass --date-order [^.]*, or retype": "Retype",
    r"Pass --date-order dmy or --date-order mdy": "Write them with the year first, as in 2026-09-14",
    r"Pass --decimal comma or --decimal point": "Write decimals with a point, and thousands with no mark",
    r"pass --decimal comma": "write it with a point",
    r"Use --topic": "Choose a topic",
    r"Run `misstep topics` to see them all": "Choose one from the list",
    r"Use --like": "Choose an earlier quiz",
    r"The run found": "This class has shown",
    r"The run's": "This class's",
    r"give its spelling in a --roster": "add this spelling to the student’s record, under Students",
    r"quizzes were handed out from this folder": "layouts of this quiz were prepared",
    r"pass --sheet with the code on any one of the \w+": "choose above what the students answered from",
    r" with `misstep options`": "",
}

_COMMAND = r"(?: --[a-z]{3}| `misstep )"
_ALTERNATIVE = rf',? or [^.,"]*{_COMMAND}[^."]*'
_SENTENCE = rf'(?<=[.?!])(?=[^."]*{_COMMAND})[^."]*\.'


def in_app(message: object) -> str:
    """A message without command-line options. A remedy that has no counterpart in the app is left out."""
    text = _reworded(str(message), _ON_ANY_PAGE)
    for remedy in (_ALTERNATIVE, _SENTENCE):
        text = re.sub(f'("[^"]*")|{remedy}', r"\1", text)  # A quotation is a user's own text, and stays.
    return text


def on_receipt(message: object) -> str:
    """`in_app`, for the page that also lets the teacher choose columns, formats and further files."""
    return in_app(_reworded(str(message), _ON_A_RECEIPT))


def receipt_in_app(receipt: Receipt, reword: Callable[[str], str] = in_app) -> Receipt:
    left_out, notes = (
        tuple(replace(notice, reason=reword(notice.reason)) for notice in notices)
        for notices in (receipt.left_out, receipt.notes)
    )
    return replace(receipt, left_out=left_out, notes=notes)


def _reworded(text: str, remedies: Mapping[str, str]) -> str:
    for option, control in remedies.items():
        text = re.sub(option, control, text)
    return text
