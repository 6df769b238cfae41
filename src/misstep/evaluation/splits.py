"""Splits hide responses. A method is given a `Fold`, which holds no hidden answer. Only the scorer sees a `Case`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Literal, NamedTuple, get_args

import polars as pl

from misstep.evaluation.histories import marked, with_responses
from misstep.evaluation.seeds import seeded_hash
from misstep.problems.words import abstains
from misstep.reading import read_problem
from misstep.records import InputError, Notice, Question
from misstep.records.history import History
from misstep.reports.wording import count

SplitKind = Literal["time", "question", "response"]
SPLIT_KINDS = get_args(SplitKind)

HIDDEN_SHARE = 0.3
"""The share of a student's responses that a split by time hides, as nearly as their distinct times allow."""
QUESTION_FOLDS = 20
RESPONSE_FOLDS = 5
FEWEST_STUDENTS = 3
FEWEST_CASES = 10

GROUP = ""
"""Stands in a student's place for the class as a whole."""

_HOW = {
    "time": "Each student’s latest responses are hidden, and predicted from the earlier ones.",
    "question": "Each question in turn is hidden from everyone, and predicted from the other questions.",
    "response": "A fifth of the responses is hidden at a time, so classmates’ answers to the same question are known.",
}


class Pair(NamedTuple):
    """A student, or `GROUP`, and a question's id."""

    student: str
    question: str


@dataclass(frozen=True, eq=False)
class Fold:
    """All that a method may know, and the predictions that are `wanted` of it."""

    history: History
    questions: tuple[Question, ...]
    wanted: tuple[Pair, ...]


class Case(NamedTuple):
    """What a prediction is scored against: a student's wrong answer, or for `GROUP` the teacher's distractors.

    `fold` is the index of the fold that hides it. `past` counts the student's responses that are visible in that fold.
    """

    student: str
    question: Question
    truths: tuple[str, ...]
    fold: int = 0
    past: int = 0

    @property
    def pair(self) -> Pair:
        return Pair(self.student, self.question.id)


@dataclass(frozen=True)
class Split:
    """Folds, and the cases that they hide. `how` tells the user which split this is."""

    kind: str
    how: str
    folds: tuple[Fold, ...]
    cases: tuple[Case, ...]
    notices: tuple[Notice, ...] = ()


def split_responses(
    history: History, *, kind: SplitKind | None = None, seed: int = 0, records: int | None = None, options: bool = False
) -> Split:
    """Hide some responses. With no `kind`, they are split by time if the log has times, and otherwise by question.

    The hidden wrong answers are scored, or a sample of `records` of them. What is hidden never depends on what was
    answered. A hidden question loses the teacher's options, unless it needs them or `options` is set.
    """
    history, rows, notices = marked(history)
    is_fallback = kind is None and not has_times(rows)
    kind = kind or ("question" if is_fallback else "time")
    how = f"The log’s times give no order. {_HOW[kind]}" if is_fallback else _HOW[kind]
    rows = _with_twins(history, rows)
    if kind == "time":
        if untimed := rows["time"].null_count():
            notices.append(Notice("responses", "left out, as they have no time to split them by.", untimed))
        rows = by_time(rows.drop_nulls("time")).with_columns(fold=pl.when("later").then(0))
    else:
        rows = rows.with_columns(fold=_folds(history, rows, kind, seed), again=False)
    scored = rows.filter(pl.col("fold").is_not_null() & (pl.col("verdict") == "wrong"))
    if again := scored["again"].sum():
        notices.append(Notice("responses", "not scored, as the student had met the question before.", int(again)))
    scored = scored.filter(~pl.col("again"))
    _check_size(scored, rows, kind)
    students, asked = history.students["student"].to_list(), _as_asked(history.questions, options=options)
    if records is not None:
        draws = [
            seeded_hash(seed, students[student], asked[place].id)
            for student, place in scored["student", "question"].iter_rows()
        ]
        scored = scored.sort(pl.Series(draws), maintain_order=True).head(records)

    folds: list[Fold] = []
    cases: list[Case] = []
    scored = scored.sort("fold", "student", "question", "response")
    for (number,), in_fold in scored.group_by("fold", maintain_order=True):
        is_hidden = pl.col("fold").eq_missing(number)
        seen, hidden = rows.filter(~is_hidden), rows.filter(is_hidden & (pl.col("verdict") != "unusable"))
        past = Counter(dict(seen["student"].value_counts().iter_rows()))
        fold_cases = [
            Case(students[student], asked[place], (response,), len(folds), past[student])
            for student, place, response in in_fold["student", "question", "response"].iter_rows()
        ]
        questions = tuple(asked[place] for place in hidden["question"].unique().sort())
        folds.append(
            Fold(with_responses(history, seen), questions, tuple(dict.fromkeys(case.pair for case in fold_cases)))
        )
        cases += fold_cases
    return Split(kind, how, tuple(folds), tuple(cases), tuple(notices))


def split_distractors(questions: Sequence[Question], history: History) -> Split:
    """Hide teachers' distractors. Students' answers to the same questions are hidden too, as they may reveal them."""
    cases, reasons = [], Counter[str]()
    for question in questions:
        marker = read_problem(question).marker
        wrong = {marker.identity(text): text for text in question.distractors if not abstains(text)}
        truths = tuple(text for text in wrong.values() if not marker.is_right(text))
        if reason := read_problem(question).need_for_options or (
            "" if truths else "it has no distractor to compare with."
        ):
            reasons[reason] += 1
        else:
            cases.append(Case(GROUP, replace(question, distractors=(), key_place=None), truths))
    notices = tuple(Notice(count(n, "question"), f"left out of Recall: {why}") for why, n in sorted(reasons.items()))
    if not cases:
        raise InputError(
            f"No question can be scored. {notices[0]} Recall needs questions that stand without their options, "
            "with the teacher's wrong options in the columns distractor_1, distractor_2 and distractor_3."
        )
    hidden = {(case.question.stem, case.question.key) for case in cases}
    twins = [place for place, question in enumerate(history.questions) if (question.stem, question.key) in hidden]
    seen = with_responses(history, history.responses.filter(~pl.col("question").is_in(twins)))
    fold = Fold(seen, tuple(case.question for case in cases), tuple(case.pair for case in cases))
    return Split("distractors", "Each question is given with its key alone.", (fold,), tuple(cases), notices)


def is_studied(question_id: str) -> bool:
    """Whether a bank's question is in the half that rules and weights are fitted to. The other half is for testing."""
    return sha256(question_id.encode()).digest()[0] % 2 == 0


def has_times(rows: pl.DataFrame) -> bool:
    """Whether most responses are from students who answered at two times or more."""
    ordered = pl.col("time").is_not_null() & (pl.col("time").min() < pl.col("time").max()).over("student")
    return bool(rows.height) and bool(rows.select(ordered.fill_null(False).mean() > 0.5).item())


def _with_twins(history: History, rows: pl.DataFrame) -> pl.DataFrame:
    """Add the column `twin`, a number that questions share if they have the same id or the same content.

    Twins of twins are twins, so the groups are found by union-find.
    """
    first: dict[object, int] = {}
    twins = list(range(len(history.questions)))

    def root(place: int) -> int:
        while twins[place] != place:
            place = twins[place]
        return place

    for place, question in enumerate(history.questions):
        for name in (question.id, (question.stem, question.key, question.expression, question.pictures)):
            low, high = sorted((root(first.setdefault(name, place)), root(place)))
            twins[high] = low
    roots = pl.Series([root(place) for place in range(len(twins))], dtype=pl.UInt32)
    return rows.with_columns(twin=roots.gather(rows["question"]))


def by_time(rows: pl.DataFrame) -> pl.DataFrame:
    """Cut each student's responses in two by time, and add the columns `later` and `again`.

    `later` is true after the cut. `again` is true for a later response to a question that the student answered before
    the cut. Responses that share a time stay on one side, and a student's earliest responses are never later.
    """
    time, before = pl.col("time"), pl.col("before")
    distance = pl.when(before > 0).then((before - (1 - HIDDEN_SHARE)).abs())
    return (
        rows.with_columns(before=((time.rank("min") - 1) / pl.len()).over("student"))
        .with_columns(later=(time >= time.filter(distance == distance.min()).max()).over("student").fill_null(False))
        .with_columns(again=pl.col("later") & (~pl.col("later")).any().over("student", "question"))
        .drop("before")
    )


def shortened(fold: Fold, length: int, seed: int) -> Fold:
    """The fold with only each student's latest `length` responses. Equal or missing times are ordered at random."""
    history, rows = fold.history, fold.history.responses
    students = history.students["student"].to_list()
    draws = [
        seeded_hash(seed, students[student], history.questions[place].id)
        for student, place in rows["student", "question"].rows()
    ]
    age = pl.struct(pl.col("time").to_physical().fill_null(0), pl.lit(pl.Series("draw", draws, pl.Int64)))
    rows = rows.with_columns(age=age).filter(pl.col("age").rank("ordinal", descending=True).over("student") <= length)
    return replace(fold, history=with_responses(history, rows))


def _folds(history: History, rows: pl.DataFrame, kind: SplitKind, seed: int) -> pl.Series:
    ids, students = [question.id for question in history.questions], history.students["student"].to_list()
    if kind == "response":
        draws = (
            seeded_hash(seed, students[student], ids[twin]) for student, twin in rows["student", "twin"].iter_rows()
        )
        return pl.Series([draw % RESPONSE_FOLDS for draw in draws], dtype=pl.Int64)
    order = sorted(rows["twin"].unique(), key=lambda twin: seeded_hash(seed, ids[twin]))
    return rows["twin"].replace_strict(
        {twin: n % QUESTION_FOLDS for n, twin in enumerate(order)}, return_dtype=pl.Int64
    )


def _as_asked(questions: Sequence[Question], *, options: bool) -> list[Question]:
    """The questions in the form that a method is given. Each variant gets an id of its own."""
    ids = Counter(question.id for question in questions)
    return [
        replace(
            question
            if options or read_problem(question).need_for_options
            else replace(question, distractors=(), key_place=None),
            id=question.id if ids[question.id] == 1 else f"{question.id} (variant {place})",
        )
        for place, question in enumerate(questions)
    ]


def _check_size(scored: pl.DataFrame, rows: pl.DataFrame, kind: SplitKind) -> None:
    students, questions = scored["student"].n_unique(), rows["twin"].n_unique()
    if students < FEWEST_STUDENTS or scored.height < FEWEST_CASES or questions < 2:
        other = ", or pass --split question" if kind == "time" else ""
        raise InputError(
            f"The log is too small to evaluate. Split by {kind}, it has {count(scored.height, 'wrong answer')} to "
            f"predict, from {count(students, 'student')} and {count(questions, 'question')}. At least {FEWEST_CASES} "
            f"are needed, from {FEWEST_STUDENTS} students and 2 questions. Add more responses{other}."
        )
