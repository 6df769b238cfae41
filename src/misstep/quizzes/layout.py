"""Making a handout from a run. A sheet that has been laid out once is never changed."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from random import Random

from misstep.quizzes.handout import Handout, LayoutSettings, OptionRole, Seat, Sheet
from misstep.quizzes.limits import MOST_DISTRACTORS, MOST_ITEMS, MOST_QUESTIONS, MOST_STUDENTS
from misstep.quizzes.sheet_options import OptionChooser
from misstep.quizzes.shuffle import OptionShuffler
from misstep.quizzes.versions import Rankings, Version, chance, group_students
from misstep.records import NO_FEEDBACK, Distractor, InputError, Notice, Question, Source
from misstep.records.diagnoses import diagnosis_table
from misstep.records.receipt import question_name
from misstep.records.run import Outcome, Run

CODE_LETTERS = "BCDFGHJKMNPQRSTVWXZ"  # No vowels or digits, so a code is never a word, a date or a number.
CODE_LENGTH = 5


def lay_out(run: Run, settings: LayoutSettings, *, earlier: Sequence[Handout] = (), fresh: bool = False) -> Handout:
    """Lay out a run's quiz. The result depends only on the arguments.

    If one of the `earlier` handouts has the same class, questions, edits, settings and seed, it is returned with any
    new students added, unless a `fresh` one is asked for. New sheets never take an earlier sheet's code.
    """
    outcomes = _usable(run)
    questions = tuple(outcome.question for outcome in outcomes)
    edits = {outcome.question.id: outcome.edits for outcome in outcomes if outcome.edits}
    if run.students.is_empty():
        settings = replace(settings, versions=1)
    same = [old for old in earlier if (old.settings, old.seed) == (settings, run.settings.seed)]
    same = [old for old in same if _as_printed(old.questions) == _as_printed(questions)]
    same = [old for old in same if old.edits == edits and _is_same_class(old, run)]
    if same and not fresh:
        handout = replace(max(same, key=lambda old: old.number), questions=questions)
    else:
        handout = Handout(
            number=max((old.number for old in earlier), default=0) + 1,
            settings=settings,
            seed=run.settings.seed,
            questions=questions,
            sheets={},
            seats=(),
            misconceptions={},
            simulated=run.simulated,
            edits=edits,
        )
    handout = with_newcomers(handout, replace(run, outcomes=tuple(outcomes)), earlier=earlier)
    left_out = tuple(
        Notice(question_name(outcome.question), f"left out, as it has no wrong options. {outcome.note}".strip())
        for outcome in run.outcomes
        if not outcome.group
    )
    return replace(handout, left_out=left_out)


def with_newcomers(handout: Handout, run: Run, *, earlier: Sequence[Handout]) -> Handout:
    """A handout with a seat for each of a run's students. The run has the handout's questions, in their order."""
    return _seat_newcomers(handout, run, run.outcomes, taken={code for old in earlier for code in old.sheets})


def as_published(run: Run, handout: Handout) -> Run:
    """A later run of a quiz, with exactly the questions of a handout, whatever the run has made of them since.

    A question for which the run has no wrong options gets those that are on the handout's sheets.
    """
    by_id = {outcome.question.id: outcome for outcome in run.outcomes}
    outcomes = []
    for place, question in enumerate(handout.questions):
        outcome = by_id[question.id]
        if not outcome.group:
            printed = _wrong_options(handout, place)
            outcome = replace(outcome, group=printed, offered=printed)
        outcomes.append(replace(outcome, question=question))
    return replace(run, outcomes=tuple(outcomes), misconceptions={**run.misconceptions, **handout.misconceptions})


def _wrong_options(handout: Handout, place: int) -> tuple[Distractor, ...]:
    options = {option.text: option for sheet in handout.sheets.values() for option in sheet.options[place]}
    return tuple(
        Distractor(text, None, next(iter(option.misconceptions), None), option.source or Source.TEACHER, option.steps)
        for text, option in options.items()
        if text != handout.questions[place].key and option.role is not OptionRole.ABSTAIN
    )


def first_choices_kept(run: Run, handout: Handout) -> float | None:
    """The share of students' likeliest wrong answers that are on their sheets, or None if there are none."""
    rankings = _rankings(run, [question.id for question in handout.questions])
    kept = [
        any(option.text == own[0].text for option in options)
        for seat in handout.seats
        for own, options in zip(rankings.get(seat.student, ()), handout.sheets[seat.sheet].options, strict=False)
        if own
    ]
    return sum(kept) / len(kept) if kept else None


def _usable(run: Run) -> list[Outcome]:
    outcomes = [outcome for outcome in run.outcomes if outcome.group]
    students = len(run.students)
    if not outcomes:
        raise InputError("No question has a wrong option, so there is no quiz. The report says why for each of them.")
    if students > MOST_STUDENTS or len(outcomes) > MOST_QUESTIONS or students * len(outcomes) > MOST_ITEMS:
        raise InputError(
            f"This run has {students:,} students and {len(outcomes):,} questions. A quiz is limited to "
            f"{MOST_STUDENTS:,} students, {MOST_QUESTIONS} questions and {MOST_ITEMS:,} of the two multiplied. "
            "Generate for fewer at a time."
        )
    return outcomes


def _as_printed(questions: Sequence[Question]) -> list[Question]:
    """Feedback is on no sheet, so changing it needs no new layout."""
    return [replace(question, feedback=NO_FEEDBACK) for question in questions]


def _is_same_class(handout: Handout, run: Run) -> bool:
    """Whether the run has any of the handout's students. Two classes may share ids, so any names must agree too."""
    names = dict(run.students.select("student", "name").iter_rows())
    return not handout.seats or any(
        seat.student in names and (seat.name == seat.student or names[seat.student] in (seat.name, seat.student))
        for seat in handout.seats
    )


def _rankings(run: Run, questions: Sequence[str]) -> dict[str, Rankings]:
    lists = {
        (student, question): [
            Distractor(line["text"], line["probability"], line["misconception"], Source(line["source"]))
            for line in ranking
        ]
        for student, question, ranking in run.personal.iter_rows()
    }
    return {student: [lists.get((student, id_), []) for id_ in questions] for student in run.students["student"]}


def _seat_newcomers(handout: Handout, run: Run, outcomes: Sequence[Outcome], *, taken: set[str]) -> Handout:
    """Give a sheet to each of the run's students who has none: their own, or the version that suits them best."""
    seated = {seat.student: seat for seat in handout.seats}
    everyone = _rankings(run, [question.id for question in handout.questions])
    rankings = {student: own for student, own in everyone.items() if student not in seated}
    if handout.sheets and handout.settings.versions:
        new, codes = [], {student: _best_sheet(own, handout.sheets) for student, own in rankings.items()}
    else:
        versions = _versions(rankings, handout, run)
        new = _sheets(versions, handout, run, outcomes, taken)
        codes = {
            student: sheet.code for version, sheet in zip(versions, new, strict=True) for student in version.students
        }

    chances: dict[str, dict[str, float | None]] = defaultdict(dict)
    for student, id_, probability in diagnosis_table(run).select("student", "id", "probability").collect().iter_rows():
        chances[student][id_] = probability
    for student, name, group in run.students.select("student", "name", "class").iter_rows():
        seat = seated.get(student) or Seat(student, name, "", codes[student], chances[student])
        seated[student] = replace(seat, name=name, group=group or "")
    return replace(
        handout,
        sheets={**handout.sheets, **{sheet.code: sheet for sheet in new}},
        seats=tuple(sorted(seated.values(), key=lambda seat: (seat.group, seat.name.casefold(), seat.student))),
        misconceptions={**run.misconceptions, **handout.misconceptions},
    )


def _versions(rankings: Mapping[str, Rankings], handout: Handout, run: Run) -> list[Version]:
    if handout.settings.versions is None:
        return [Version((student,), own) for student, own in rankings.items()]
    if handout.settings.versions == 1:
        return [Version(tuple(rankings), [() for _ in handout.questions])]
    room = min(run.settings.distractors, MOST_DISTRACTORS)
    return group_students(rankings, versions=handout.settings.versions, room=room, seed=handout.seed)


def _sheets(
    versions: Sequence[Version], handout: Handout, run: Run, outcomes: Sequence[Outcome], taken: set[str]
) -> list[Sheet]:
    settings = handout.settings
    # The stems are in the seed, so that next week's quiz does not repeat this week's letters and codes.
    stems = [question.stem for question in handout.questions]
    random = Random(repr((handout.seed, handout.number, len(handout.sheets), settings.versions, stems)))
    shuffler = OptionShuffler(random)
    frequent = settings.versions is None and not settings.all_personal
    columns = {}
    # The questions are taken in random order. Otherwise each run of four would use every key letter once.
    for n in random.sample(range(len(outcomes)), len(outcomes)):
        chooser = OptionChooser(
            outcomes[n],
            distractors=run.settings.distractors,
            none_of_the_above=settings.none_of_the_above,
            all_personal=settings.all_personal,
        )
        chosen = [chooser.choose(version.rankings[n], frequent=frequent) for version in versions]
        columns[n] = [tuple(options) for options in chosen] if chooser.in_place else shuffler.shuffle(chosen)

    # A code depends on its sheet's options, so a sheet from another folder is refused rather than marked wrongly.
    sheets = []
    for n, options in enumerate(zip(*(columns[n] for n in sorted(columns)), strict=True), len(handout.sheets) + 1):
        texts = [[option.text for option in item] for item in options]
        code = _code(Random(repr((random.random(), texts))), taken)
        taken.add(code)
        sheets.append(Sheet(code, n, options))
    return sheets


def _code(random: Random, taken: Container[str]) -> str:
    while (code := "".join(random.choices(CODE_LETTERS, k=CODE_LENGTH))) in taken:
        pass
    return code


def _best_sheet(rankings: Rankings, sheets: Mapping[str, Sheet]) -> str:
    def served(code: str) -> float:
        return sum(
            chance(distractor, rank)
            for own, options in zip(rankings, sheets[code].options, strict=True)
            for rank, distractor in enumerate(own)
            if any(option.text == distractor.text and option.role is not OptionRole.ABSTAIN for option in options)
        )

    return max(sheets, key=served)
