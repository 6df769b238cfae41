"""A model's answer, made fit to stand beside the key, or refused."""

import re

from misstep.maths import Term, respell
from misstep.maths import terms as t
from misstep.problems import Marker, Notation
from misstep.reading.problem import has_many_answers
from misstep.records import Question

LONGEST_OPTION = 200

_LEAD_IN = re.compile(r"^\D*?(?:\bis\b:?|:)\s*(?=\S)")
_NEGATIONS = {"not", "no", "non", "never", "neither"}


def stands_alone(question: Question) -> bool:
    """Whether a model can safely write options: the key is no option's letter, and no other answer is right."""
    return question.key.strip("(). ") not in set("ABCDEFGH") and not has_many_answers(question.stem)


def as_option(question: Question, marker: Marker, answer: str) -> str | None:
    """An answer in the key's notation. None if it is right, or is so unlike the key that nobody would choose it."""
    key = marker.bare(marker.key.term)
    if len(answer) > LONGEST_OPTION + len(question.key) or may_be_right(question, marker, answer):
        return None
    if isinstance(key, t.Word):
        return answer
    read = marker.read(answer := _unwrapped(marker, answer))
    term = marker.bare(read.term)
    if isinstance(term, t.Word) or (_is_number(key) and not _is_number(term)):
        return None
    if read.unit != marker.key.unit:
        # Another unit may be the mistake, but "3 apples" beside a bare 3 is the key again.
        return answer if marker.key.unit else as_option(question, marker, Notation(question.key, marker)(term))
    option = Notation(question.key, marker)(term)
    return None if marker.is_right(option) else option


def may_be_right(question: Question, marker: Marker, answer: str) -> bool:
    """Whether a model's answer is the key, however it is wrapped or, if the key is in words, padded."""
    if isinstance(marker.key.term, t.Word):
        return marker.is_right(answer) or _rewords(answer, question.key)
    return marker.is_right(answer) or marker.is_right(_unwrapped(marker, answer))


def _unwrapped(marker: Marker, answer: str) -> str:
    """The 2/5 of `The answer is 2/5.` and of `1/2 + 1/3 = 2/5`."""
    if isinstance(marker.read(answer).term, t.Word):
        answer = _LEAD_IN.sub("", answer).rstrip(".")
    if any(isinstance(node, t.Rel | t.Either) for node in marker.bare(marker.key.term).walk()):
        return answer
    return answer.rpartition("=")[2].strip()


def _is_number(term: Term) -> bool:
    """Whether a term is a finished number, with no calculation left in it."""
    return all(isinstance(node, t.Num | t.Frac | t.Mixed | t.Percent | t.Remainder | t.Neg) for node in term.walk())


def _rewords(answer: str, key: str) -> bool:
    """Whether an answer in words only adds words to the key, or leaves some out, and so may be right."""
    ours, theirs = (set(re.findall(r"\w+|[-+×÷/<>≤≥=]", respell(text).casefold())) for text in (answer, key))
    return (ours <= theirs or theirs <= ours) and not (ours ^ theirs) & _NEGATIONS
