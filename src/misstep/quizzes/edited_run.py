"""A teacher's edits, applied to a run that is already ranked. It keeps what they displace, so they can be undone."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from misstep.problems.fixed_options import is_closed
from misstep.quizzes.edits import as_line, edited_for_one, edited_outcome, teachers_options
from misstep.reading import read_problem
from misstep.records import Distractor, Question, Source
from misstep.records.decisions import Edit
from misstep.records.run import PERSONAL, Outcome, Run

Lists = Mapping[str, tuple[Distractor, ...]]
"""One question's distractors for each student, by the student's id."""

NONE_LEFT = "There is no other wrong answer to take the place of those struck out. Add your own with `misstep options`."


@dataclass(frozen=True, slots=True)
class Unedited:
    """All that edits change of one question, as `generate` made it."""

    group: tuple[Distractor, ...]
    offered: tuple[Distractor, ...]
    spare: tuple[Distractor, ...]
    note: str
    personal: Lists


@dataclass(frozen=True, slots=True)
class FolderEdits:
    """`edits` are by `edit_key`, and outlive a run. `unedited` is by the ids of the present run's edited questions."""

    edits: Mapping[str, tuple[Edit, ...]] = field(default_factory=dict)
    unedited: Mapping[str, Unedited] = field(default_factory=dict)


def edit_key(question: Question) -> str:
    """What makes a question the same in a later run: its stem, its key and its pictures."""
    return Question(question.stem, question.key, pictures=question.pictures).id


def with_edits(run: Run, edits: Mapping[str, tuple[Edit, ...]]) -> tuple[Run, FolderEdits]:
    """An unedited run with the `edits` that are for its questions, and the record from which to undo them."""
    unedited, changed = {}, []
    for outcome in run.outcomes if edits else ():
        question, own_edits = outcome.question, edits.get(edit_key(outcome.question))
        if own_edits and not is_closed(question) and not read_problem(question).fault:
            lists = lists_of(run, question)
            unedited[question.id] = Unedited(outcome.group, outcome.offered, outcome.spare, outcome.note, lists)
            changed.append(edited_question(run, outcome, lists, own_edits))
    return _with_questions(run, changed), FolderEdits(edits, unedited)


def without_edits(run: Run, record: FolderEdits) -> Run:
    """The inverse of `with_edits`."""
    restored = [
        (replace(outcome, group=old.group, offered=old.offered, spare=old.spare, note=old.note, edits=()), old.personal)
        for outcome in run.outcomes
        if outcome.edits and (old := record.unedited.get(outcome.question.id))
    ]
    return _with_questions(run, restored)


def lists_of(run: Run, question: Question) -> Lists:
    """Each student's distractors for a question. They have no steps."""
    rows = run.personal.filter(question_id=question.id).select("student", "distractors").iter_rows()
    return {
        student: tuple(Distractor(**line | {"source": Source(line["source"])}) for line in own) for student, own in rows
    }


def edited_question(run: Run, outcome: Outcome, lists: Lists, edits: Sequence[Edit]) -> tuple[Outcome, Lists]:
    """One question's outcome and lists after `edits`. The class's next best options fill any gaps."""
    identity, count = read_problem(outcome.question).marker.identity, run.settings.distractors
    struck: set[Hashable] = {identity(edit.before) for edit in edits if not edit.after}

    def kept(options: Iterable[Distractor]) -> tuple[Distractor, ...]:
        return tuple(option for option in options if identity(option.text) not in struck)

    others = [option for option in (*outcome.offered, *outcome.spare) if option not in outcome.group]
    ranked = kept([*outcome.group, *sorted(others, key=lambda option: -(option.probability or 0))])
    everything = edited_outcome(replace(outcome, offered=ranked), edits)

    def filled(own: Sequence[Distractor]) -> tuple[Distractor, ...]:
        texts = {option.text for option in own}
        # The class's chance of giving an option is not this student's, which the folder does not hold.
        rest = (replace(option, probability=None) for option in ranked if option.text not in texts)
        return edited_for_one(everything, edits, [*kept(own), *rest])[:count]

    personal = {student: filled(own) for student, own in lists.items()}
    group = everything.offered[:count]
    in_use = {option.text for own in (group, teachers_options(everything), *personal.values()) for option in own}
    has_run_out = len(group) < len(outcome.group)
    changed = replace(
        outcome,
        group=group,
        offered=tuple(option for option in everything.offered if option.text in in_use),
        spare=tuple(option for option in everything.offered if option.text not in in_use),
        note=NONE_LEFT if has_run_out else outcome.note if len(group) == len(outcome.group) else "",
        edits=tuple(edits),
    )
    return changed, personal


def _with_questions(run: Run, changed: Sequence[tuple[Outcome, Lists]]) -> Run:
    """The run with these outcomes and lists in place of the old ones. Its rows stay in their order."""
    if not changed:
        return run
    outcomes = {outcome.question.id: outcome for outcome, _ in changed}
    rows = [
        (student, outcome.question.id, [*map(as_line, own)])
        for outcome, lists in changed
        for student, own in lists.items()
    ]
    return replace(
        run,
        outcomes=tuple(outcomes.get(outcome.question.id, outcome) for outcome in run.outcomes),
        personal=run.personal.update(pl.DataFrame(rows, PERSONAL, orient="row"), on=["student", "question_id"]),
    )
