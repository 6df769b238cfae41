"""What to look at before printing: the doubts about each question, and the filler among its options."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from misstep.problems.fixed_options import is_closed
from misstep.quizzes.limits import MOST_DISTRACTORS
from misstep.records import Notice, Source
from misstep.records.receipt import question_name
from misstep.records.run import Run

if TYPE_CHECKING:
    from misstep.quizzes.handout import Handout

MOST_NAMED = 4
MOST_QUESTIONS_NAMED = 30


class Filler(NamedTuple):
    """A question's options that are only near misses, and how many wrong options it `has` of those `asked` for."""

    near_misses: tuple[str, ...]
    has: int
    asked: int

    @property
    def is_short(self) -> bool:
        """A question with no options at all is not printed, and its note says why."""
        return 0 < self.has < self.asked

    def __str__(self) -> str:
        """What the teacher is told. It is empty if there is nothing to tell."""
        sentences = []
        if self.is_short:
            sentences.append(f"It has only {self.has} of the {self.asked} wrong options asked for.")
        if len(self.near_misses) == 1:
            sentences.append(
                f"The option {self.near_misses[0]} is filler: a near miss with no known mistake behind it."
            )
        elif self.near_misses:
            named = _listed([f'"{text}"' if "," in text else text for text in self.near_misses], MOST_NAMED)
            sentences.append(f"The options {named} are filler: near misses with no known mistake behind them.")
        return " ".join(sentences)


def fillers(run: Run, handout: "Handout | None" = None) -> dict[str, Filler]:
    """Each question's filler, by its id: on the sheets of a `handout`, or else in the class's and students' lists."""
    asked = min(run.settings.distractors, MOST_DISTRACTORS)
    places = {question.id: place for place, question in enumerate(handout.questions)} if handout else {}
    by_id = {}
    for outcome in run.outcomes:
        id_ = outcome.question.id
        if is_closed(outcome.question):  # Only the teacher's own options are printed.
            by_id[id_] = Filler((), asked, asked)
        elif handout and id_ in places:
            by_id[id_] = _on_sheets(handout, places[id_], asked)
        else:
            near_misses = (option.text for option in outcome.offered if option.source is Source.NEAR_MISS)
            by_id[id_] = Filler(tuple(near_misses), len(outcome.group), asked)
    return by_id


def check_notices(run: Run, handout: "Handout | None" = None) -> list[Notice]:
    """A notice for each question that has something to check, with those that are not understood first.

    Questions that have nothing but near misses share one last notice, so that they do not drown the others. With a
    `handout`, questions have their printed numbers. Without one, each also has its note, but not what the run's own
    notices have said.
    """
    numbered = handout.questions if handout else [outcome.question for outcome in run.outcomes]
    numbers = {question.id: number for number, question in enumerate(numbered, 1)}
    said = set() if handout else {notice.reason for notice in run.notices}
    filler_of, notices, only_filler = fillers(run, handout), [], []
    for outcome in sorted(run.outcomes, key=lambda outcome: (outcome.understood, not outcome.check)):
        filler, number = filler_of[outcome.question.id], numbers.get(outcome.question.id)
        note = "" if handout else outcome.note_beside_check
        if filler.is_short or _unsaid([*outcome.check, note], said):
            reasons = _unsaid([*outcome.check, str(filler), note], said)
            notices.append(Notice(question_name(outcome.question, number), reasons))
        elif filler.near_misses and number:
            only_filler.append(number)
    return [*notices, _filler_notice(sorted(only_filler))] if only_filler else notices


def _on_sheets(handout: "Handout", place: int, asked: int) -> Filler:
    wrong = [[option for option in sheet.options[place] if option.is_distractor] for sheet in handout.sheets.values()]
    near_misses = (option.text for options in wrong for option in options if option.source is Source.NEAR_MISS)
    return Filler(tuple(sorted(set(near_misses))), min(map(len, wrong), default=0), asked)


def _filler_notice(numbers: Sequence[int]) -> Notice:
    return Notice(
        f"the filler in question{'s' * (len(numbers) > 1)} {_listed([*map(str, numbers)], MOST_QUESTIONS_NAMED)}",
        "Some options are near misses, with no known mistake behind them. `misstep options` lists and changes them.",
    )


def _unsaid(reasons: Iterable[str], said: set[str]) -> str:
    return " ".join(reason for reason in reasons if reason and reason not in said)


def _listed(texts: Sequence[str], most: int) -> str:
    """`a, b and c`, or `a, b and 5 more`."""
    *others, last = texts if len(texts) <= most else [*texts[: most - 1], f"{len(texts) - most + 1:,} more"]
    return f"{', '.join(others)} and {last}" if others else last
