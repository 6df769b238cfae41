"""`misstep.options`: list, strike out, replace or add the wrong options of a question in an output folder."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from misstep.api.generate import save
from misstep.formats.exports.handout_store import read_handouts
from misstep.formats.folder import read_run, suffix_of_tables
from misstep.formats.staging import holding_lock
from misstep.formats.stored_edits import read_edits
from misstep.pipeline.stored_working import with_working
from misstep.quizzes.checks import fillers
from misstep.quizzes.edited_run import edit_key, without_edits
from misstep.quizzes.option_editor import OptionEditor
from misstep.records import InputError, Misconception
from misstep.records.receipt import question_name
from misstep.records.run import Outcome, Run
from misstep.reports.plain import plain


@dataclass(frozen=True, slots=True)
class QuestionOptions:
    """A question as it now stands. Its `outcome` has the options `offered`, the `spare` ones and the teacher's `edits`.

    `number` is its place in the report. Its `printed_number` is lower if an earlier question is left out of the quiz,
    and None if it is left out itself. `students` counts those who have each option in their list, by its text.
    """

    number: int
    printed_number: int | None
    outcome: Outcome
    students: Mapping[str, int]
    filler: str


@dataclass(frozen=True, slots=True)
class ListedOptions:
    """The questions that were asked about, whether the folder `changed`, and what to know of the changes."""

    questions: tuple[QuestionOptions, ...]
    misconceptions: Mapping[str, Misconception]
    changed: bool
    remarks: tuple[str, ...]


@holding_lock
def options(
    folder: str | os.PathLike[str],
    question: int | str | None = None,
    *,
    strike: str | Iterable[str] = (),
    replace: Mapping[str, str] | None = None,
    add: str | Iterable[str] = (),
    undo: str | Iterable[str] = (),
    reset: bool = False,
) -> ListedOptions:
    """The wrong options of a `question`, named by its number in the report or by its id, or else of every question.

    `strike` takes an option from every list, and the class's next best takes its place. `replace` maps an option to the
    text that takes its place, and `add` gives everyone one more. `undo` takes back the change to an option, and `reset`
    all of the question's. The folder's files are rewritten, and later exports and runs in it keep the changes. If one
    change is refused, `InputError` is raised and none is made.
    """
    folder = Path(folder)
    run = read_run(folder)
    struck, added, undone = _texts(strike), _texts(add), _texts(undo)
    replaced = [_texts(pair) for pair in (replace or {}).items()]
    is_changing = bool(struck or replaced or added or undone or reset)
    if question is None and is_changing:
        raise InputError("Say which question to change: give its number after the folder.")
    places = range(len(run.outcomes)) if question is None else [_place_of(question, run, folder)]
    if not is_changing:
        return ListedOptions(_listed(run, places), run.misconceptions, changed=False, remarks=())

    record = read_edits(folder)
    unedited = without_edits(run, record)
    outcome = unedited.outcomes[places[0]]
    key = edit_key(outcome.question)
    editor = OptionEditor(unedited, outcome, () if reset else record.edits.get(key, ()), plain)
    try:
        if outcome.edits:
            raise InputError("The record of your changes, edits.json, is missing. Run `misstep generate` again.")
        for text in undone:
            editor.undo(text)
        for text in struck:
            editor.strike(text)
        for old, new in replaced:
            editor.replace(old, new)
        for text in added:
            editor.add(text)
    except InputError as error:
        raise InputError(f"{question_name(outcome.question, places[0] + 1)}: {error}") from None
    remarks, changed = editor.remarks, editor.edits != record.edits.get(key, ())
    if changed:
        if read_handouts(folder):
            remarks.append("Export again to get these options. Papers from before can still be marked as printed.")
        edits = {key: edits for key, edits in {**record.edits, key: editor.edits}.items() if edits}
        run = save(with_working(unedited), folder, parquet=suffix_of_tables(folder) == "parquet", edits=edits)
    return ListedOptions(_listed(run, places), run.misconceptions, changed, tuple(remarks))


def _texts(given: str | Iterable[str]) -> list[str]:
    texts = [" ".join(str(text).split()) for text in ([given] if isinstance(given, str | int | float) else given)]
    if not all(texts):
        raise InputError("An option is blank. Type it as the list shows it, in quotation marks if it has spaces.")
    return texts


def _place_of(question: int | str, run: Run, folder: Path) -> int:
    places = {outcome.question.id: place for place, outcome in enumerate(run.outcomes)}
    places |= {str(place + 1): place for place in range(len(run.outcomes))}
    if (label := str(question).strip()) not in places:
        raise InputError(f"{folder}: there is no question {label}. Give a number from 1 to {len(run.outcomes)}.")
    return places[label]


def _listed(run: Run, places: Iterable[int]) -> tuple[QuestionOptions, ...]:
    filler_of = fillers(run)
    printed = (place for place, outcome in enumerate(run.outcomes) if outcome.group)
    printed_numbers = {place: number for number, place in enumerate(printed, 1)}
    listed = []
    for place in places:
        outcome = run.outcomes[place]
        lists = run.personal.filter(question_id=outcome.question.id)["distractors"]
        students = Counter(lists.explode().drop_nulls().struct.field("text"))
        filler = str(filler_of[outcome.question.id])
        listed.append(QuestionOptions(place + 1, printed_numbers.get(place), outcome, students, filler))
    return tuple(listed)
