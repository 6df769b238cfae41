"""Making a question's `Problem`: its instruction, its key, the readings that reach that key, and its right answers."""

from dataclasses import replace
from functools import lru_cache

from misstep.engine.errors import names_the_question_on_error
from misstep.engine.extensions import load_extensions
from misstep.engine.registry import CACHE_CLEARERS
from misstep.maths import MathsError, TooLarge
from misstep.maths.grammar import MAX_DIGITS
from misstep.problems import Problem
from misstep.problems.instruction import Instruction
from misstep.problems.key import Key, read_key, with_its_type, without_float_noise
from misstep.reading.clues import Clues
from misstep.reading.instructions import read_instruction, with_forms_from_the_key
from misstep.reading.keys import NO_KEY, worked_out_key, worked_out_note
from misstep.reading.plans import with_plan
from misstep.reading.readings import with_readings
from misstep.reading.right_answers import choices_in, right_answers_of
from misstep.reading.spellings import spellings_of
from misstep.reading.tokens import MAX_STEM
from misstep.records import Question


@names_the_question_on_error
def read_problem(question: Question) -> Problem:
    """What a question asks. Each question is read once, and remembered until a rule is added."""
    load_extensions()
    return _remembered(question, question.key_place)


@lru_cache(maxsize=1 << 10)
def _remembered(question: Question, key_place: int | None) -> Problem:
    question = replace(question, key=without_float_noise(question.key))
    try:
        if len(question.stem) > MAX_STEM:
            raise TooLarge(f"it is longer than {MAX_STEM:,} characters")
        return _with_a_key(question) if question.key else _without_a_key(question)
    except MathsError as error:
        trouble = "cannot be read" if isinstance(error, TooLarge) else "has no answer"
        return _unusable(question, f"The question {trouble}: {error}.")


CACHE_CLEARERS.append(_remembered.cache_clear)


def _with_a_key(question: Question) -> Problem:
    """Where the stem can be taken in several ways, the key settles which is meant."""
    problems = []
    for stem, key in spellings_of(question.stem, question.key):
        problems.append(_read(question, Clues.of(stem, key), key))
        if problems[-1].is_understood:
            return problems[-1]
    return next((problem for problem in problems if not problem.fault), problems[0])


def _read(question: Question, clues: Clues, written_key: str) -> Problem:
    return with_right_answers(with_plan(with_readings(unread_problem(question, clues, written_key), clues)), clues)


def with_right_answers(problem: Problem, clues: Clues) -> Problem:
    """A problem that has its readings, with the values that it lists to choose from and its set of right answers."""
    if choices := choices_in(problem, clues):
        problem = replace(problem, choices=choices)
    return replace(problem, right_answers=right_answers_of(problem, clues))


def unread_problem(question: Question, clues: Clues, key: str | Key) -> Problem:
    """The problem with its instruction and its key, before any reader has looked at it."""
    return _unread(question, read_instruction(clues), key)


def _unread(question: Question, instruction: Instruction, key: str | Key) -> Problem:
    if isinstance(key, str):
        key = read_key(key, instruction, has_options=bool(question.distractors))
    else:
        key = with_its_type(key, instruction)
    return Problem(question=question, instruction=with_forms_from_the_key(instruction, key), key=key)


def _without_a_key(question: Question) -> Problem:
    """A key is worked out only where every way of taking the stem gives the same one."""
    stems = [Clues.of(stem) for stem, _ in spellings_of(question.stem, "")]
    keys = list(dict.fromkeys(worked_out_key(unread_problem(question, clues, ""), clues) for clues in stems))
    if None in keys or not keys[0]:
        return _unusable(question, NO_KEY)
    if len(keys) > 1:
        return _unusable(question, f"It has no key, and could mean {keys[0]} or {keys[1]}. Add its answer.")
    problem = _with_a_key(replace(question, key=keys[0]))
    if not problem.is_understood or len(keys[0]) > MAX_DIGITS:  # Then it could not tell the key from a wrong answer.
        raise TooLarge("its answer is too long or too odd to compare with others")
    return replace(problem, note=worked_out_note(keys[0]))


def _unusable(question: Question, fault: str) -> Problem:
    return replace(_unread(question, Instruction(), question.key), fault=fault)
