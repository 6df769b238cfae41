"""Which options a question gets on a sheet, and which of them must not move."""

import re
from collections.abc import Iterable
from itertools import chain

from misstep.problems.abstaining import OF_THE_REST, abstains
from misstep.quizzes.handout import LETTERS, Option, OptionRole
from misstep.reading import read_problem
from misstep.records import Distractor, Question, Source, Verdict
from misstep.records.run import Outcome

NONE_OF_THE_ABOVE = "None of the above"
MOST_DISTRACTORS = 7

_SUMS_UP = re.compile(rf"\W*((all|both|any|either){OF_THE_REST}|neither (is|are)\b)", re.IGNORECASE)
_NAMES_LETTERS = re.compile(
    r"\W*((both|either|neither|only|options?|answers?|choices?) )*"
    r"\(?[A-E]\)?((, ?|,? (and|or|nor|&) )\(?[A-E]\)?)+( only| are (both )?(correct|right|true))?\W*",
    re.IGNORECASE,
)


def goes_last(text: str) -> bool:
    """Whether an option speaks of those above it."""
    return abstains(text) or bool(_SUMS_UP.match(text))


def stays_in_place(question: Question) -> bool:
    """Whether the teacher's options name each other ("Both A and B") or are only letters, so that none may move."""
    texts = (question.key, *question.distractors)
    return _only_letters(question) or (len(texts) > 2 and any(map(_NAMES_LETTERS.fullmatch, texts)))


def is_closed(question: Question) -> bool:
    """Whether any change of options could change what is right, as with "All of the above" or a key that sums up."""
    return stays_in_place(question) or goes_last(question.key) or any(map(_SUMS_UP.match, question.distractors))


def _only_letters(question: Question) -> bool:
    texts = sorted((question.key, *question.distractors))
    return len(texts) > 1 and texts == list(LETTERS[: len(texts)])


def in_teachers_order(question: Question) -> list[str]:
    """The teacher's options as they stood. Where the key's place was not recorded, it is first unless it sums up."""
    if _only_letters(question):
        return sorted((question.key, *question.distractors))
    place = question.key_place
    if place is None and _NAMES_LETTERS.fullmatch(question.key):
        place = sum(not goes_last(text) for text in question.distractors)
    elif place is None:
        place = len(question.distractors) * goes_last(question.key)
    return [*question.distractors[:place], question.key, *question.distractors[place:]]


class OptionChooser:
    """Chooses one question's options for any number of sheets."""

    def __init__(self, outcome: Outcome, *, distractors: int, none_of_the_above: bool) -> None:
        self.question = question = outcome.question
        self.in_place = stays_in_place(question)
        self._group = outcome.group
        self._offered = {distractor.text: distractor for distractor in outcome.offered}
        self._marker = read_problem(question).marker
        self._room = min(distractors, MOST_DISTRACTORS)
        self._closed = is_closed(question)
        self._last = [text for text in question.distractors if abstains(text)]
        if none_of_the_above and not self._last:
            self._last = [NONE_OF_THE_ABOVE]

    def choose(self, own: Iterable[Distractor], *, frequent: bool = True) -> list[Option]:
        """The key, the first of `own`, then the class's commonest (if `frequent`), then the rest of `own`.

        Options that may not move come in their final order; the others are left for the caller to shuffle.
        """
        own = [distractor for distractor in own if not abstains(distractor.text)]
        ranked = chain(own[:1], self._group, own[1:]) if frequent else chain(own, self._group)
        wrong: dict[str, Option] = {}
        for distractor in ranked:
            text = distractor.text
            if text not in wrong and not abstains(text) and self._marker.verdict(text) is not Verdict.RIGHT:
                wrong[text] = self._option(
                    distractor, OptionRole.PERSONAL if own and distractor is own[0] else OptionRole.FREQUENT
                )
        key = Option(self.question.key, OptionRole.KEY)
        if self._closed:
            return [
                key if text == key.text else wrong.get(text) or self._teachers(text)
                for text in in_teachers_order(self.question)[: len(LETTERS)]
            ]
        return [key, *list(wrong.values())[: self._room], *(Option(text, OptionRole.ABSTAIN) for text in self._last)]

    def _teachers(self, text: str) -> Option:
        if abstains(text):
            return Option(text, OptionRole.ABSTAIN)
        return self._option(
            self._offered.get(text) or Distractor(text, None, None, Source.TEACHER), OptionRole.FREQUENT
        )

    def _option(self, distractor: Distractor, role: OptionRole) -> Option:
        """An answer can be reached in several ways, so the stored working is kept only if it is this student's way."""
        known = self._offered.get(distractor.text, distractor)
        steps = distractor.steps or known.steps
        taken = [step.misconception for step in steps if step.misconception]
        if distractor.misconception and distractor.misconception not in (known.misconception, *taken):
            steps, taken = (), []
        ids = tuple(dict.fromkeys(filter(None, [distractor.misconception, *taken])))
        return Option(distractor.text, role, ids, tuple(steps), distractor.source)
