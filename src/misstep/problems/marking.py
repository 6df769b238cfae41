"""Marking: answers compared in the light of their question."""

import re
from collections.abc import Hashable
from functools import cached_property

from misstep.maths import Term, respell, show
from misstep.maths import terms as t
from misstep.maths.answers import Answer, as_words
from misstep.maths.caching import recalled
from misstep.maths.grammar import MAX_LENGTH
from misstep.maths.logic import in_standard_order, read_formula, surely_differ
from misstep.problems.clock import HALF_DAY, Time, as_written, read_time
from misstep.problems.comparison import Comparison
from misstep.problems.identities import (
    RIGHT,
    OtherWords,
    Unjudged,
    WrongForm,
    identity_for,
    is_in_other_words,
    unsure,
    verdict_of,
)
from misstep.problems.instruction import Form, Instruction
from misstep.problems.key import Key, Kind, numeral_in
from misstep.problems.responses import read_response
from misstep.problems.right_answers import RightAnswers
from misstep.problems.spoken import mathematics_between_words
from misstep.problems.words import abstains, judge_words, may_be_a_synonym, synonym_of, with_figures
from misstep.records import Question, Verdict

_NOT_MATHEMATICS = (Kind.WORDS, Kind.LETTER, Kind.NUMERAL, Kind.TIME)


class Marker:
    """Judges answers to one question, as a teacher would.

    An answer is a student's text, or a term that the engine has worked out, which is taken to be in the key's unit.
    `planned` are the wrong answers in words that the question's plan gives.
    """

    def __init__(
        self,
        question: Question,
        instruction: Instruction,
        key: Key,
        right_answers: RightAnswers,
        planned: tuple[str, ...] = (),
    ) -> None:
        self._planned = planned
        self._question, self._instruction, self.key, self._right_answers = question, instruction, key, right_answers
        self._identities: dict[str | Term, Hashable] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """Another process gets the marker without the answers that it remembers."""
        return Marker, (self._question, self._instruction, self.key, self._right_answers, self._planned)

    def verdict(self, response: str) -> Verdict:
        """Whether a response is right, wrong, unsure or an abstention."""
        return verdict_of(self.identity(response))

    def is_right(self, answer: str | Term) -> bool:
        return self.identity(answer) == RIGHT

    def identity(self, answer: str | Term) -> Hashable:
        """A value that equal answers share: `RIGHT` for all the right ones. A mark set by hand comes first."""
        return recalled(self._identities, answer, self._identify_with_the_teacher)

    def reaches(self, result: Term) -> bool:
        """Whether a worked result is the key, in any form, or is what the key was rounded from."""
        is_text = self.key.kind in _NOT_MATHEMATICS or isinstance(result, t.Word)
        return self.is_right(result) if is_text else self._comparison.reaches(result)

    def read(self, text: str) -> Answer:
        """An answer as it was written, with the key's unit if it has none. It is a `Word` if it is not mathematics."""
        if self.key.kind is Kind.TIME:
            return Answer(time.term) if (time := self._time_in(text[:MAX_LENGTH])) else as_words(text)
        if self.key.kind is Kind.NUMERAL:
            return Answer(t.Word(numeral)) if (numeral := numeral_in(text[:MAX_LENGTH])) else as_words(text)
        answer = read_response(text, self.key, self._instruction)
        return answer if isinstance(answer.term, t.Word) else answer._replace(unit=answer.unit or self.key.unit)

    def bare(self, term: Term) -> Term:
        return self.key.bare(term)

    @cached_property
    def _comparison(self) -> Comparison:
        return Comparison(self.key, self._instruction, self._right_answers)

    @cached_property
    def _unsure_distractors(self) -> set[Hashable]:
        """The teacher has said that these are wrong, so only showing one to be right can overrule that.

        A plan is believed only when it says that other words are no synonym of the key.
        """
        identities = map(self._identify, self._question.distractors)
        teachers = {identity for identity in identities if verdict_of(identity) is Verdict.UNSURE}
        return teachers.union(filter(is_in_other_words, map(self._identify, self._planned)))

    def _identify_with_the_teacher(self, answer: str | Term) -> Hashable:
        identity = self._identify(answer)
        if isinstance(identity, Unjudged) and identity in self._unsure_distractors:
            identity = identity.value
        response, verdict = self._question.marked_by_hand or (None, None)
        if answer == response and verdict is not verdict_of(identity):
            return RIGHT if verdict is Verdict.RIGHT else ("marked wrong", answer)
        return identity

    def _identify(self, answer: str | Term) -> Hashable:
        if isinstance(answer, Term) and not isinstance(answer, t.Word) and self.key.kind not in _NOT_MATHEMATICS:
            return self._comparison.identify(Answer(answer, larger_unit=self.key.larger_unit))
        text = answer if isinstance(answer, str) else as_written(answer) if answer.head == "clock" else show(answer)
        if text and text == self._question.key:
            return RIGHT
        if len(text) > MAX_LENGTH:
            return unsure(text)
        if abstains(text) and as_words(text).term != self.key.term:
            return Unjudged(Verdict.ABSTAINED, as_words(text).fingerprint)
        match self.key.kind:
            case Kind.WORDS:
                return self._identify_words(text)
            case Kind.LETTER:
                return self._identify_letter(text)
            case Kind.NUMERAL:
                numeral = numeral_in(text)
                return RIGHT if t.Word(numeral or "") == self.key.term else numeral or unsure(text)
            case Kind.TIME:
                return self._identify_time(text, is_typed=isinstance(answer, str))
        return self._identify_mathematics(text)

    def _identify_mathematics(self, text: str) -> Hashable:
        answer = read_response(text, self.key, self._instruction)
        if not isinstance(answer.term, t.Word):
            identity = self._comparison.identify(answer)
            is_plainly_wrong = verdict_of(identity) is Verdict.WRONG and not isinstance(identity, WrongForm)
            return unsure(identity) if is_plainly_wrong and self._comparison.may_be_misread(answer) else identity
        is_left_in_words = Form.IN_FIGURES in self._instruction.forms and with_figures(text) != text
        return answer.fingerprint if is_left_in_words or synonym_of(text) else unsure(answer.fingerprint)

    def _identify_words(self, text: str) -> Hashable:
        words = as_words(text)
        if words.term == self.key.term:
            return RIGHT
        if Form.IN_WORDS in self._instruction.forms and re.search(r"\d", text) and not re.search(r"\d", self.key.text):
            return words.fingerprint
        if (right := read_formula(self.key.text)) and (given := read_formula(text)):
            ordered = in_standard_order(given)
            if ordered == in_standard_order(right):
                return RIGHT
            return str(ordered) if surely_differ(given, right) else unsure(str(ordered))
        if self._instruction.is_ordered and sorted(words.term[1].split(",")) == sorted(self.key.term[1].split(",")):
            return words.fingerprint
        verdict = judge_words(text, self.key.text, self._instruction.words)
        if verdict is Verdict.WRONG:
            verdict = self._right_answers.judge(words.term, self.key.term)
        if verdict is Verdict.WRONG and may_be_a_synonym(text, self.key.text, self._instruction.words):
            return unsure(OtherWords(words.fingerprint))
        return identity_for(verdict, words.fingerprint)

    def _identify_letter(self, text: str) -> Hashable:
        letter = re.fullmatch(r"\W*(?:option )?([a-z])\W*", respell(text), re.IGNORECASE)
        if letter is None:
            return unsure(as_words(text).fingerprint)
        chosen = t.Sym(letter[1].upper())
        return RIGHT if chosen == self.key.term else chosen

    def _identify_time(self, text: str, *, is_typed: bool) -> Hashable:
        key, time, forms = self.key.time, self._time_in(text), self._instruction.forms
        assert key is not None
        if time is None:
            words = as_words(text)
            if past_the_hour := re.fullmatch(r"(\d\d?):(\d+)(?:[ap]m)?", words.term[1]):  # 7:80 pm is 19:80.
                return "mistaken time", int(past_the_hour[1]) % 12, past_the_hour[2]
            is_a_mistaken_time = re.fullmatch(r"[\d:. ]+(?:[ap]m)?", words.term[1])
            return words.fingerprint if is_a_mistaken_time else unsure(words.fingerprint)
        if Form.TWENTY_FOUR_HOUR_CLOCK in forms and not key.has_am_or_pm:
            is_equal, is_in_form = time.minutes == key.minutes, not time.has_am_or_pm
        else:
            needs_am_or_pm = Form.TWELVE_HOUR_CLOCK in forms and key.has_am_or_pm and is_typed
            is_equal, is_in_form = time.may_equal(key), time.has_am_or_pm or not needs_am_or_pm
        if is_equal:
            return RIGHT if is_in_form else WrongForm(as_written(time.term), is_asked_for=True)
        minutes = time.minutes % HALF_DAY if key.is_ambiguous else time.minutes
        return identity_for(self._right_answers.judge(time.term, self.key.term), ("time", minutes))

    def _time_in(self, text: str) -> Time | None:
        spelt = with_figures(respell(text))
        stretches = [stretch for _, stretch, _ in mathematics_between_words(spelt, self._instruction)]
        return read_time(spelt, loosely=True) or (
            read_time(stretches[0], loosely=True) if len(stretches) == 1 else None
        )
