"""Merges the results of any number of sheets into one history, in an order that depends only on their content."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import polars as pl

from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.hand_marks import HAND_MARKS, with_hand_marks
from misstep.formats.results.repeats import equivalent_questions, split_off_repeats
from misstep.formats.results.sheet_results import SheetResults
from misstep.records import Question, Receipt
from misstep.records.history import BATCH, RESPONSES


def merge(
    all_results: Sequence[SheetResults], student_ids: pl.Series
) -> tuple[tuple[Question, ...], pl.DataFrame, list[Receipt]]:
    """The questions, a frame of `RESPONSES`, and each sheet's receipt. `student_ids` must be sorted."""
    questions, question_indices = _merged_questions(all_results)
    texts = pl.concat(results.texts for results in all_results).unique().sort()
    frames = []
    for sheet, (results, indices) in enumerate(zip(all_results, question_indices, strict=True)):
        option_counts = pl.Series([min(question.option_count, 255) for question in results.questions], dtype=pl.UInt8)
        options = pl.lit(option_counts).gather(pl.col("question"))
        frames.append(
            results.rows.select(
                "row",
                "time",
                pl.col("^(hand_mark|import_number)$"),  # As a pattern, this selects only the columns that exist.
                pl.col(BATCH) if BATCH in results.rows.columns else pl.lit(sheet, pl.UInt32).alias(BATCH),
                sheet=pl.lit(sheet, pl.UInt16),
                student=pl.lit(student_ids.search_sorted(results.students["id"])).gather(pl.col("student")),
                question=pl.lit(indices).gather(pl.col("question")),
                text=pl.lit(texts.search_sorted(results.texts)).gather(pl.col("text")),
                options=pl.coalesce("options", options) if "options" in results.rows.columns else options,
            )
        )
    layouts = [results.layout for results in all_results]
    equivalents = equivalent_questions(questions, list(zip(layouts, frames, strict=True)))
    rows, repeats = split_off_repeats(pl.concat(frames, how="diagonal", rechunk=True), questions, equivalents, texts)
    receipts = []
    for sheet, results in enumerate(all_results):
        import_log = results.import_log
        import_log.leave_out_rows(repeats.filter(sheet=sheet)["row"], "repeats a response that is already counted.")
        own = rows.filter(sheet=sheet) if len(all_results) > 1 else rows
        counts = {"students": own["student"].n_unique(), "questions": own["question"].n_unique()}
        receipts.append(import_log.receipt(results.layout, responses=own.height, **counts))
    needs_batches = rows["time"].has_nulls() and rows[BATCH].min() != rows[BATCH].max()
    columns = [*RESPONSES.names(), *([BATCH] if needs_batches else [])]
    responses = rows.with_columns(response=texts.gather(rows["text"])).select(columns)
    if "hand_mark" in rows.columns:
        # A hand mark holds even if its row was left out as a repeat.
        marked = pl.concat([rows, repeats.select(rows.columns)]).filter(pl.col("hand_mark").is_in(HAND_MARKS))
        if marked.height:
            marked = marked.with_columns(response=texts.gather(marked["text"])).sort("time", "hand_mark")
            questions, responses = with_hand_marks(questions, responses, marked)
    return questions, responses, receipts


def _merged_questions(all_results: Sequence[SheetResults]) -> tuple[tuple[Question, ...], list[pl.Series]]:
    """The distinct questions that were answered, and for each sheet the index among them of each of its questions."""
    answered = [results.rows["question"].unique() for results in all_results]
    raw_questions = [
        question
        for results, indices in zip(all_results, answered, strict=True)
        for question in _made_identifiable(results, indices)
    ]
    names = pl.DataFrame(
        {"id": [question.id for question in raw_questions], "stem": [question.stem for question in raw_questions]},
        schema={"id": pl.String, "stem": pl.String},
    )
    same_name = names.with_row_index().filter(names.is_duplicated()).group_by("id", "stem").agg("index")["index"]
    for group in same_name.to_list():
        for index, question in zip(group, _reconciled([raw_questions[index] for index in group]), strict=True):
            raw_questions[index] = question
    questions = [question.to_question() for question in raw_questions]

    ranks = _dense_ranks(questions, names["stem"])
    firsts = ranks.arg_unique()
    distinct = tuple(questions[index] for index in firsts.gather(ranks.gather(firsts).arg_sort()).to_list())
    indices_by_sheet, start = [], 0
    for results, indices in zip(all_results, answered, strict=True):
        merged_indices = pl.zeros(len(results.questions), pl.UInt32, eager=True)
        indices_by_sheet.append(merged_indices.scatter(indices, ranks[start : start + len(indices)]))
        start += len(indices)
    return distinct, indices_by_sheet


def _dense_ranks(questions: Sequence[Question], stems: pl.Series) -> pl.Series:
    """Each question's rank from 0, by id, then stem, then the rest of its content. Equal questions share a rank."""
    ids = pl.Series([question.id for question in questions], dtype=pl.String)
    content = stems.to_frame().select(id=ids, stem="stem").with_columns(rest=pl.lit(""))
    tied = content.is_duplicated().arg_true()  # `repr` is slow, so it is only used to break ties.
    content = content.with_columns(content["rest"].scatter(tied, [repr(questions[index]) for index in tied]))
    return content.select(pl.struct(pl.all()).rank("dense") - 1).to_series()


def _made_identifiable(results: SheetResults, indices: pl.Series) -> Iterator[RawQuestion]:
    """The questions at these indices. One without a stem is given one, and columns that read the same get ids."""
    questions = results.questions
    columns_alike = Counter(
        (question.stem, question.key) for question in questions if question.number and not question.id
    )
    stems_by_id: dict[str, set[str]] = defaultdict(set)
    if not all(question.stem for question in questions):
        for question in questions:
            if question.id and question.stem:
                stems_by_id[question.id].add(question.stem)
    for index in indices.to_list():
        question = questions[index]
        if not question.stem and len(stems_by_id[question.id]) == 1:  # The stem was typed on only some of its rows.
            question = question._replace(stem=min(stems_by_id[question.id]))
        if not question.stem and not question.pictures:
            yield question._replace(stem=_placeholder_stem(question))
        elif question.number and columns_alike[question.stem, question.key] > 1:
            yield question._replace(id=f"{question.to_question().id}-{question.number}")
        else:
            yield question


def _placeholder_stem(question: RawQuestion) -> str:
    if question.id:
        return f"Item {question.id}"
    return f"Question {question.number} of {question.quiz}" if question.quiz else f"Question {question.number}"


def _reconciled(questions: Sequence[RawQuestion]) -> list[RawQuestion]:
    """Makes questions that share an id and a stem identical, unless their keys, options or pictures differ.

    So a key that only one export gives is used for the others too, and the order of the options does not matter.
    """
    keys = {question.key for question in questions if question.key}
    only_key = keys.pop() if len(keys) == 1 else ""
    contents, groups = [], defaultdict(list)
    for question in questions:
        key = question.key or only_key
        content = key, frozenset(question.options) - {key, ""}, question.expression, question.pictures
        contents.append(content)
        groups[content].append(question)
    kept = {}
    for content, group in groups.items():
        best = min(group, key=lambda question: (not question.key, question.options, not question.ordered))
        kept[content] = best._replace(
            key=best.key or only_key,
            concept=max(question.concept for question in group),
            plan=max(question.plan for question in group),
            tolerance=max(question.tolerance for question in group),
        )
    return [kept[content] for content in contents]
