"""A teacher's changes to a question's wrong options: vetoing one, rewording one, or adding their own."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from misstep.problems.fixed_options import is_closed
from misstep.problems.words import abstains
from misstep.reading import read_problem
from misstep.records import Distractor, InputError, Question, Source, Verdict
from misstep.records.decisions import Edit
from misstep.records.run import PERSONAL, Outcome, Run

MOST_ADDED = 4
LONGEST_OPTION = 200


def vetoes(edits: Mapping[str, Sequence[Edit]]) -> frozenset[tuple[str, str]]:
    """The vetoed texts with their questions' ids. They are left out while ranking, so that others take their place."""
    return frozenset(
        (id_, edit.before) for id_, question_edits in edits.items() for edit in question_edits if not edit.after
    )


def with_edit(edits: Sequence[Edit], edit: Edit, outcome: Outcome) -> tuple[Edit, ...]:
    """A question's edits with one more. Its `before` is the option as the teacher sees it, after any earlier edit."""
    marker = read_problem(outcome.question).marker
    if is_closed(outcome.question):
        raise InputError("These options speak of each other, so they must stay as they are. Edit the question instead.")
    if edit.after and (not outcome.question.key or read_problem(outcome.question).fault):
        raise InputError(
            "Until this question has a sound key, no option is known to be wrong. Edit the question first."
        )
    if len(edit.after) > LONGEST_OPTION:
        raise InputError(f"An option is limited to {LONGEST_OPTION} characters. Shorten this one.")
    if edit.after and marker.verdict(edit.after) is Verdict.RIGHT:
        raise InputError(f"{edit.after} is a right answer to this question, so it cannot be a wrong option.")
    if abstains(edit.after):
        raise InputError("That option commits to no answer. Turn on “None of the above” for the quiz instead.")
    if earlier := next((old for old in edits if edit.before and old.after == edit.before), None):
        edits, edit = [old for old in edits if old != earlier], Edit(earlier.before, edit.after)
    if not edit.before and sum(not old.before for old in edits if old != edit) >= MOST_ADDED:
        raise InputError(f"A question has room for {MOST_ADDED} options of your own. Remove one first.")
    # The teacher's latest word stands: an option that they ask for is no longer vetoed.
    wanted = marker.identity(edit.after) if edit.after else None
    kept = [old for old in edits if old != edit and (old.after or marker.identity(old.before) != wanted)]
    return (*kept, edit) if edit.before != edit.after else tuple(kept)


def overruled(question: Question, edits: Sequence[Edit], *, by: Sequence[Edit]) -> tuple[Edit, ...]:
    """Two sets of edits as one. An edit is dropped if `by` names its option in any spelling, or takes its room."""
    if not (edits and by):
        return (*edits, *by)
    identity = read_problem(question).marker.identity
    named = {identity(text) for edit in by for text in edit if text}
    kept = [edit for edit in edits if named.isdisjoint(identity(text) for text in edit if text)]
    room = max(0, MOST_ADDED - sum(not edit.before for edit in by))
    no_room = [edit for edit in kept if not edit.before][room:]
    return (*(edit for edit in kept if edit not in no_room), *by)


def edited(run: Run, edits: Mapping[str, Sequence[Edit]]) -> Run:
    """A run with `edits`, which are by question id. Added options come right after each student's likeliest."""
    editors = {
        outcome.question.id: _Editor(outcome, question_edits)
        for outcome in run.outcomes
        if _rewrites(outcome, question_edits := edits.get(outcome.question.id, ()))
    }
    if not editors:
        return run
    outcomes = tuple(edited_outcome(outcome, edits.get(outcome.question.id, ())) for outcome in run.outcomes)
    lines = [
        (student, id_, editors[id_].apply_to_line(own) if id_ in editors else own)
        for student, id_, own in run.personal.iter_rows()
    ]
    return replace(run, outcomes=outcomes, personal=pl.DataFrame(lines, PERSONAL, orient="row"))


def edited_outcome(outcome: Outcome, edits: Sequence[Edit]) -> Outcome:
    """The class's distractors as `edited` gives them."""
    if not _rewrites(outcome, edits):
        return outcome
    editor = _Editor(outcome, edits)
    group, offered = (editor.apply(ranked, after=0) for ranked in (outcome.group, outcome.offered))
    return replace(outcome, group=group, offered=offered, edits=tuple(edits))


def teachers_options(outcome: Outcome) -> list[Distractor]:
    """The options on offer that the teacher wrote: the question's own, in any new wording, and any added."""
    if not (outcome.question.distractors or outcome.edits):
        return []
    identity = read_problem(outcome.question).marker.identity
    written = set(map(identity, outcome.question.distractors))
    written |= {
        identity(after) for before, after in outcome.edits if after and (not before or identity(before) in written)
    }
    return [option for option in outcome.offered if identity(option.text) in written and not abstains(option.text)]


def edited_for_one(outcome: Outcome, edits: Sequence[Edit], own: Sequence[Distractor]) -> tuple[Distractor, ...]:
    """One student's distractors as `edited` gives them. `outcome` is the edited run's."""
    return _Editor(outcome, edits).apply(own, after=1) if _rewrites(outcome, edits) else tuple(own)


def as_line(distractor: Distractor) -> dict[str, object]:
    """A distractor as a run's `personal` table holds it."""
    return {name: getattr(distractor, name) for name in ("text", "probability", "misconception", "source")}


def _rewrites(outcome: Outcome, edits: Sequence[Edit]) -> bool:
    return any(edit.after for edit in edits) and not is_closed(outcome.question)


class _Editor:
    def __init__(self, outcome: Outcome, edits: Sequence[Edit]) -> None:
        marker = read_problem(outcome.question).marker
        self._identity = marker.identity
        # An edit may have become a right answer since it was made, if a newer Misstep marks it differently.
        edits = [edit for edit in edits if edit.after and marker.verdict(edit.after) is not Verdict.RIGHT]
        known = {self._identity(distractor.text): distractor for distractor in outcome.offered}
        self._wording = {self._identity(text): after for before, after in edits for text in (before, after) if text}
        added = [edit.after for edit in edits if not edit.before]
        self._added = [known.get(self._identity(text)) or _teachers_option(text) for text in added]

    def apply(self, ranked: Sequence[Distractor], *, after: int) -> tuple[Distractor, ...]:
        """The options reworded and without duplicates. Added ones are inserted after the first `after` options."""
        by_text: dict[str, Distractor] = {}
        for distractor in map(self._reworded, (*ranked[:after], *self._added, *ranked[after:])):
            by_text.setdefault(distractor.text, distractor)
        return tuple(by_text.values())

    def apply_to_line(self, own: Sequence[Mapping[str, Any]]) -> list[dict[str, object]]:
        ranked = [Distractor(**line) for line in own]
        return [*map(as_line, self.apply(ranked, after=1))]

    def _reworded(self, distractor: Distractor) -> Distractor:
        """The working stays only while it still leads to the option."""
        identity = self._identity(distractor.text)
        text = self._wording.get(identity, distractor.text)
        return replace(distractor, text=text) if self._identity(text) == identity else _teachers_option(text)


def _teachers_option(text: str) -> Distractor:
    return Distractor(text, None, None, Source.TEACHER)
