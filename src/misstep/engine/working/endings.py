"""Making working end on the answer that it is shown beside, in the form in which that answer is written."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from misstep.engine.working.notation import equals_sign, is_showable, labelled, latex
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.problems import Marker
from misstep.records import Step

SO_THE_ANSWER_IS = "So the answer is "


def closed(
    steps: Sequence[Step], last_shown: Term | None, reached: Term, written: Term, answer: str
) -> tuple[Step, ...]:
    """Steps that come to `reached`, with a closing one unless they plainly end on `answer`, whose term is `written`."""
    is_shown = last_shown is not None and latex(written) in (latex(last_shown), latex(_value_in(last_shown)))
    # A time is always said again, since working keeps to the 24-hour clock.
    if last_shown is not None and is_shown and written.head != "clock" and _says(latex(last_shown), answer):
        return (*steps[:-1], replace(steps[-1], result=answer))
    return (*steps, Step(_rewriting(reached, written) or SO_THE_ANSWER_IS + answer.strip(), answer))


def ending_on(steps: Sequence[Step], answer: str, marker: Marker) -> tuple[Step, ...]:
    """Working for an answer that it reaches in another form, such as the key 7/3 where it comes to 56/24."""
    if not steps or steps[-1].result == answer or not steps[-1].result:
        return tuple(steps)
    reached, written = (marker.bare(marker.read(text).term) for text in (steps[-1].result, answer))
    if steps[-1].text.startswith(SO_THE_ANSWER_IS):
        if len(steps) > 1 and steps[-2].text.endswith(rf" {latex(written)}\)"):
            return closed(steps[:-1], written, written, written, answer)
        return closed(steps[:-1], None, reached, written, answer)
    return closed(steps, reached if is_showable(reached) else None, reached, written, answer)


def _says(formula: str, answer: str) -> bool:
    """Whether a formula has an answer's numbers, and any = or ± that it has."""
    given, wanted = (
        Counter(re.findall(r"[0-9]+|=|±|\\pm", re.sub(r"(?<=\d),(?=\d{3})", "", text))) for text in (formula, answer)
    )
    return wanted <= given


def _value_in(shown: Term) -> Term:
    return shown.right if isinstance(shown, t.Rel) and shown.head == "=" and isinstance(shown.left, t.Sym) else shown


def _rewriting(reached: Term, written: Term) -> str:
    """The step from one way of writing a number to another. It is empty if there is nothing to work out."""
    amount, shown_amount = number(reached), number(written)
    if amount is None or shown_amount is None or latex(reached) == latex(written):
        return ""
    if equals_sign(reached, written) == "=":
        shown_amount = amount  # Two forms of a surd differ in their last carried digits.
    if abs(amount - shown_amount) > abs(amount) / 2 or (
        amount == shown_amount and isinstance(reached, t.Num) and isinstance(written, t.Num)
    ):
        return ""
    stages = [latex(reached), equals_sign(reached, written), latex(written)]
    match reached, written:
        case t.Frac(t.Whole(top), t.Whole(bottom)), t.Frac(t.Whole(_), t.Whole(lower)) if (
            amount == shown_amount and 0 < lower < bottom and bottom % lower == 0
        ):
            sentence, factor = "Simplify", bottom // lower
            stages[1:1] = ["=", latex(t.Frac(t.Div(top, factor), t.Div(bottom, factor)))]
        case t.Frac(top, bottom), t.Num():
            sentence = "Divide" if amount == shown_amount else "Divide, and round"
            stages[1:1] = ["=", latex(top / bottom)]
        case _ if amount != shown_amount:
            sentence = "Round it"
        case _ if type(reached) is type(written):
            sentence = "Write it another way"
        case _:
            forms = {t.Mixed: "a mixed number", t.Frac: "a fraction", t.Dec: "a decimal", t.Percent: "a percentage"}
            sentence = f"Write it as {forms[type(written)]}" if type(written) in forms else "Write it another way"
    return labelled(sentence, rf"\({' '.join(stages)}\)")
