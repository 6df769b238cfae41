"""Which options a question gets on a sheet."""

from collections.abc import Iterable
from itertools import chain

from misstep.problems.fixed_options import in_teachers_order, is_closed, stays_in_place
from misstep.problems.words import abstains
from misstep.quizzes.edits import teachers_options
from misstep.quizzes.handout import LETTERS, Option, OptionRole
from misstep.quizzes.limits import MOST_DISTRACTORS
from misstep.reading import read_problem
from misstep.records import Distractor, Settings, Source, Verdict
from misstep.records.run import Outcome

NONE_OF_THE_ABOVE = "None of the above"


class OptionChooser:
    """Chooses one question's options for any number of sheets.

    Every sheet has all the options that the teacher wrote, unless it is `all_personal` or is to have fewer
    `distractors` than usual.
    """

    def __init__(
        self, outcome: Outcome, *, distractors: int, none_of_the_above: bool, all_personal: bool = False
    ) -> None:
        self.question = question = outcome.question
        self.in_place = stays_in_place(question)
        self._group = outcome.group
        self._offered = {distractor.text: distractor for distractor in outcome.offered}
        self._marker = read_problem(question).marker
        self._room = min(distractors, MOST_DISTRACTORS)
        keeps_teachers = not all_personal and distractors >= Settings().distractors
        self._teachers = teachers_options(outcome) if keeps_teachers else []
        self._has_additions = any(not edit.before for edit in outcome.edits)
        self._closed = is_closed(question)
        self._last = [text for text in question.distractors if abstains(text)]
        if none_of_the_above and not self._last:
            self._last = [NONE_OF_THE_ABOVE]

    def choose(self, own: Iterable[Distractor], *, frequent: bool = True) -> list[Option]:
        """The key, the first of `own`, the teacher's, the class's commonest (if `frequent`), and the rest of `own`.

        If any of `own` rests on the student's own answers, all of `own` comes before the class's commonest.
        Options that may not move come in their final order; the others are left for the caller to shuffle.
        """
        own = [distractor for distractor in own if not abstains(distractor.text)]
        likeliest = [distractor for distractor in (own or self._group)[:1] if self._has_a_place(distractor)]
        kept = [*likeliest, *self._teachers]
        room = min(max(self._room, len({distractor.text for distractor in kept})), MOST_DISTRACTORS)
        has_evidence = any(distractor.source is Source.STUDENT for distractor in own)
        ranked = chain(kept, self._group, own) if frequent and not has_evidence else chain(kept, own, self._group)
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
                key if text == key.text else wrong.get(text) or self._teachers_option(text)
                for text in in_teachers_order(self.question)[: len(LETTERS)]
            ]
        return [key, *list(wrong.values())[:room], *(Option(text, OptionRole.ABSTAIN) for text in self._last)]

    def _has_a_place(self, likeliest: Distractor) -> bool:
        """A question that came with a full set of options gains another only on the evidence of students' answers."""
        is_full = len(self._teachers) >= self._room and not self._has_additions and not self._closed
        is_teachers = any(option.text == likeliest.text for option in self._teachers)
        return not is_full or is_teachers or likeliest.source in (Source.STUDENT, Source.CLASS)

    def _teachers_option(self, text: str) -> Option:
        if abstains(text):
            return Option(text, OptionRole.ABSTAIN)
        return self._option(
            self._offered.get(text) or Distractor(text, None, None, Source.TEACHER), OptionRole.FREQUENT
        )

    def _option(self, distractor: Distractor, role: OptionRole) -> Option:
        """An option with its working. Working that reaches it by another student's misconception is left out."""
        known = self._offered.get(distractor.text, distractor)
        steps = distractor.steps or known.steps
        taken = [step.misconception for step in steps if step.misconception]
        if distractor.misconception and distractor.misconception not in (known.misconception, *taken):
            steps, taken = (), []
        ids = tuple(dict.fromkeys(filter(None, [distractor.misconception, *taken])))
        return Option(distractor.text, role, ids, tuple(steps), distractor.source)
