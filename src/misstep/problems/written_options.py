"""A model's answer, made fit to stand beside the key, or refused."""

from misstep.maths import terms as t
from misstep.problems.forms import is_worked_out
from misstep.problems.identities import is_in_other_words
from misstep.problems.key import Kind
from misstep.problems.problem import Problem
from misstep.records import Verdict

LONGEST_OPTION = 200


def as_option(problem: Problem, answer: str) -> str | None:
    """An answer in the key's notation. It is None unless it is surely wrong, and is of the key's kind."""
    key, marker = problem.key, problem.marker
    if len(answer) > LONGEST_OPTION + len(key.text):
        return None
    if is_in_other_words(marker.identity(answer)):  # The model knows better than Misstep what is a synonym.
        return answer
    if not problem.is_safe_to_offer(marker.identity(answer)):
        return None
    if key.kind is Kind.WORDS:
        return answer
    read = marker.read(answer)
    term = key.bare(read.term)
    if term.head == "=" and not isinstance(key.value, t.Rel):  # It shows its working.
        term = t.links(term)[-1]
    if isinstance(term, t.Word):  # Such as "undefined", which is known not to be the key in other words.
        return answer
    if is_worked_out(key.value) and not is_worked_out(term):
        return None
    if read.unit != key.unit and key.unit:  # Another unit may be the very mistake.
        return answer
    option = problem.notation(term)
    return option if problem.is_safe_to_offer(marker.identity(option)) else None


def may_be_right(problem: Problem, answer: str) -> bool:
    """Whether a model's answer is the key, or, where the key is in words, may be a rewording of it."""
    verdict = problem.marker.verdict(answer)
    is_a_rewording = problem.key.kind is Kind.WORDS and not is_in_other_words(problem.marker.identity(answer))
    return verdict is Verdict.RIGHT or (verdict is Verdict.UNSURE and is_a_rewording)
