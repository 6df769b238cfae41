"""What a student is told about an answer: the teacher's own feedback, the likely mistake, and a way that works."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from misstep.engine.advice import advice_on
from misstep.engine.paths import reason
from misstep.engine.registry import RULES
from misstep.engine.working.endings import ending_on
from misstep.maths import Term
from misstep.maths.terms import Binary
from misstep.problems import RIGHT
from misstep.prototypes.explanations import explanations_of
from misstep.quizzes.answer_checks import check_of
from misstep.quizzes.handout import Option
from misstep.quizzes.marks import Mark
from misstep.quizzes.story_working import story_working
from misstep.reading import read_problem
from misstep.records import Misconception, Question, Settings, Source, Step, Verdict
from misstep.records.reasoning import TRUSTED

LEAST_CHANCE_SHOWN = 0.5
"""The explanation of a typed answer is shown to its student only if it is at least this likely."""
LEAST_TRUST_IN_A_STORY = 0.85
"""Many calculations reach a story's key by chance. A teacher can tell and a student cannot, so students need more."""
MOST_STEPS_TO_A_MISTAKE = 6
_FINE_ARITHMETIC = {"decimals", "fractions", "fractions with other numbers", "mixed numbers"}
_COMPARE = "Cover this working, and try the question again. Then compare, one line at a time."
_TRY_AGAIN = "Work it through again, and check each step."


@dataclass(frozen=True, slots=True)
class Mistake:
    """One way to a wrong answer, in words for the student. `why` says why it does not work."""

    misconceptions: tuple[Misconception, ...] = ()
    steps: tuple[Step, ...] = ()
    why: str = ""


@dataclass(frozen=True, slots=True)
class StudentFeedback:
    """All that a student reads about one marked answer. `solution` is right working that ends on the key."""

    from_teacher: tuple[str, ...] = ()
    mistake: Mistake = Mistake()
    solution: tuple[Step, ...] = ()
    check: str = ""  # how to see that the answer is wrong, where no mistake is known
    prompt: str = ""  # what to do next, where nothing else says what went wrong


def feedback_on(mark: Mark, misconceptions: Mapping[str, Misconception], *, seed: int = 0) -> StudentFeedback:
    """The feedback for a mark. `misconceptions` has those of its options. No model is asked on a student's behalf."""
    if mark.verdict in (Verdict.UNSURE, Verdict.VOID):
        return StudentFeedback()
    from_teacher = teachers_notes(mark)
    if mark.verdict is Verdict.RIGHT:
        return StudentFeedback(from_teacher)
    mistake, solution = mistake_in(mark, misconceptions, seed=seed), worked_solution(mark.question)
    check = "" if mistake.steps or mistake.why else check_on(mark)
    is_explained = from_teacher or mistake.steps or mistake.why or check
    return StudentFeedback(
        from_teacher, mistake, solution, check, "" if is_explained else _COMPARE if solution else _TRY_AGAIN
    )


def check_on(mark: Mark) -> str:
    """A check that a wrong answer fails, if there is a simple one."""
    if mark.verdict is not Verdict.WRONG or _may_be_misread(mark.question):
        return ""
    return check_of(read_problem(mark.question), mark.response)


def teachers_notes(mark: Mark) -> tuple[str, ...]:
    """The teacher's own feedback for a mark, and then that for everyone."""
    own = teachers_feedback(mark.question, mark.response, is_right=mark.verdict is Verdict.RIGHT)
    return tuple(filter(None, [*own, mark.question.feedback.general]))


def mistake_in(mark: Mark, misconceptions: Mapping[str, Misconception], *, seed: int = 0) -> Mistake:
    """The likely mistake behind a wrong answer, whether it was chosen or typed. It is empty if none is known."""
    if mark.verdict is not Verdict.WRONG:
        return Mistake()
    if mark.chosen:
        return mistake_behind(mark.question, mark.chosen, misconceptions)
    return _typed_mistake(mark.question, mark.response, seed)


def teachers_feedback(question: Question, answer: str, *, is_right: bool) -> list[str]:
    """The feedback for an answer, in any spelling, without the general feedback that everyone gets."""
    feedback = question.feedback
    if is_right:
        return [text for written, text in feedback.by_answer if written == question.key]
    identity = read_problem(question).marker.identity
    own = [text for written, text in feedback.by_answer if answer and identity(written) == identity(answer)]
    return list(dict.fromkeys(filter(None, [*own, feedback.if_wrong])))


def mistake_behind(question: Question, option: Option, misconceptions: Mapping[str, Misconception]) -> Mistake:
    """The mistake that an option was made from. It is empty for an option with no believable reasoning."""
    if _may_be_misread(question) or (option.source is not Source.STUDENT and _is_far_fetched(question, option)):
        return Mistake()
    return _in_students_words([misconceptions[id_] for id_ in option.misconceptions], option.steps)


@lru_cache(maxsize=512)
def worked_solution(question: Question) -> tuple[Step, ...]:
    """Right working that ends on the key. It is empty if the question cannot be read with confidence."""
    problem = read_problem(question)
    paths = () if problem.fault or _may_be_misread(question) else reason(problem, only_to_responses=True).paths
    sound = (
        path for path in paths if path.confidence >= TRUSTED and not path.misconceptions and path.identity == RIGHT
    )
    steps = next((path.steps for path in sound), ())
    # For a story of one calculation, the engine may show how that is done, which says more than the story's words do.
    if (story := _story_in(question)) and (_has_several_steps(story) or len(steps) < 2):
        steps = story_working(question.stem, story) or steps
    return ending_on(steps, problem.question.key, problem.marker)


def _may_be_misread(question: Question) -> bool:
    best = read_problem(question).readings[:1]
    return any(reading.reader == "quantities" and reading.confidence < LEAST_TRUST_IN_A_STORY for reading in best)


def _story_in(question: Question) -> Term | None:
    """The calculation of a story that has no plan, if it is trusted."""
    problem = read_problem(question)
    if problem.fault or not problem.is_understood or _may_be_misread(question):
        return None
    reading = problem.readings[0]
    return reading.term.parts[0] if (reading.reader, reading.term.head) == ("quantities", "word_problem") else None


def _has_several_steps(story: Term) -> bool:
    return any(isinstance(part, Binary) for part in story.parts)


def _is_far_fetched(question: Question, option: Option) -> bool:
    """Whether an option needs two mistakes, long working, or a mistake deep in the arithmetic of a longer story.

    It is still a good option, but a student who chooses it probably came another way, unless their past says otherwise.
    """
    topics = {RULES[id_].topic for id_ in option.misconceptions if id_ in RULES}
    story = _story_in(question)
    has_several_steps = story is not None and _has_several_steps(story)
    is_long = len(option.steps) > MOST_STEPS_TO_A_MISTAKE
    return len(option.misconceptions) > 1 or is_long or (has_several_steps and bool(topics & _FINE_ARITHMETIC))


def _typed_mistake(question: Question, response: str, seed: int) -> Mistake:
    problem = read_problem(question)
    if problem.is_understood and not _may_be_misread(question) and problem.marker.verdict(response) is Verdict.WRONG:
        reasoning = reason(problem, [response], Settings(seed=seed), only_to_responses=True)
        for _, explanation in explanations_of(reasoning, response)[:1]:
            if (explanation.probability or 0) >= LEAST_CHANCE_SHOWN:
                return _in_students_words(explanation.misconceptions, explanation.steps)
    return Mistake()


def _in_students_words(misconceptions: Sequence[Misconception], steps: Sequence[Step]) -> Mistake:
    """The steps with the student's sentence wherever they have the teacher's, and the reasons that go with them.

    A reason starts with what was done, unless it is the only one and the steps have just said that.
    """
    reasons = []
    for misconception in misconceptions:
        name = misconception.name.rstrip(".")
        did, why = advice_on(misconception.id) or (f"{name}.", "")
        steps = [_reworded(step, name, did.rstrip(".")) for step in steps]
        is_said = any(step.misconception == misconception.id for step in steps)
        if why or not any(name in step.text for step in steps):
            reasons += [why] if is_said and why and len(misconceptions) == 1 else [did, why]
    return Mistake(tuple(misconceptions), tuple(steps), " ".join(filter(None, reasons)))


def _reworded(step: Step, old: str, new: str) -> Step:
    return replace(step, text=new + step.text.removeprefix(old)) if step.text.startswith(old) else step
