"""A class's imported responses, import by import, and which of them stand where two imports disagree."""

from collections import defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

import polars as pl
from sqlalchemy import Connection, select

from misstep.formats.question_json import question_from_json
from misstep.formats.results.combining import combined
from misstep.formats.results.repeats import as_compared, in_one_sitting, stems_as_compared
from misstep.records import Question
from misstep.records.history import BATCH, RESPONSES, History
from misstep.store import classes
from misstep.store import schema as s
from misstep.store.batches import batches_of

_NUMBER = pl.col("import_number")
_ROWS = pl.Schema({**RESPONSES, BATCH: pl.UInt32(), "import_number": pl.UInt32(), "row_id": pl.Int64()})


class Stands(StrEnum):
    """Which answer counts where an import and an earlier one disagree about what a student gave in one sitting."""

    BOTH = "both"
    NEW = "new"
    OLD = "old"


@dataclass(frozen=True, slots=True)
class ImportHeader:
    id: str
    name: str
    layout: str
    stands: Stands = Stands.BOTH


@dataclass(frozen=True)
class ImportedResponses:
    """`imports` are in the order in which they were added, and each row of `rows` has its import's `import_number`.

    Nothing is deleted when a corrected copy overrules an answer, so removing the copy brings the answer back.
    """

    students: pl.DataFrame
    questions: tuple[Question, ...]
    rows: pl.DataFrame
    imports: tuple[ImportHeader, ...]

    @classmethod
    def of(cls, tx: Connection, class_id: str) -> Self:
        students = classes.student_table(tx, class_id)
        row_of = {student: row for row, student in enumerate(students["student"])}
        places: dict[Question, int] = {}
        place_of = {
            digest: places.setdefault(question_from_json(content), len(places))
            for _, digest, content in tx.execute(select(s.questions).filter_by(class_id=class_id).order_by("digest"))
        }
        added = tx.execute(select(s.imports).filter_by(class_id=class_id).order_by("created", "id"))
        imports = tuple(ImportHeader(row.id, row.name, row.layout, Stands(row.stands)) for row in added)
        number_of = {header.id: number for number, header in enumerate(imports)}
        batch_of = {(batch.import_id, batch.place): batch.number for batch in batches_of(tx, class_id)}
        about = s.responses.c["id", "student_id", "question", "import_id", "batch"]
        stored = select(*about, *s.responses.c["response", "time", "options"]).filter_by(class_id=class_id)
        rows = [
            (row_of[student], place_of[digest], *rest, batch_of[import_id, place], number_of[import_id], id_)
            for id_, student, digest, import_id, place, *rest in tx.execute(stored)
        ]
        return cls(students, tuple(places), pl.DataFrame(rows, _ROWS, orient="row"), imports)

    def with_import(self, header: ImportHeader, history: History) -> Self:
        """The responses as they would be after another import. Its history may list a student more than once."""
        students = pl.concat([self.students, history.students]).unique("student", keep="first").sort("student")
        ids = students["student"]
        new = history.in_batch(len(self.imports) + 1).responses.with_columns(
            student=ids.search_sorted(history.students["student"]).gather(history.responses["student"]),
            question=pl.col("question") + len(self.questions),
            import_number=len(self.imports),
            row_id=None,
        )
        old = self.rows.with_columns(student=ids.search_sorted(self.students["student"]).gather(self.rows["student"]))
        rows = pl.concat([old.cast(_ROWS), new.cast(_ROWS)])
        return type(self)(students, (*self.questions, *history.questions), rows, (*self.imports, header))

    def without_import(self, id_: str) -> Self:
        numbers = [number for number, header in enumerate(self.imports) if header.id == id_]
        return replace(self, rows=self.rows.filter(~_NUMBER.is_in(numbers)))

    def history(self) -> History:
        """The responses that stand, each once."""
        rows = self._standing(len(self.imports)).select(_ROWS.names()).drop("row_id")
        numbers_by_layout = defaultdict(list)
        for number, header in enumerate(self.imports):
            numbers_by_layout[header.layout].append(number)
        by_layout = [
            History(self.students, self.questions, rows.filter(_NUMBER.is_in(numbers)))
            for numbers in numbers_by_layout.values()
        ]
        return combined(by_layout, list(numbers_by_layout)) if by_layout else History(self.students)

    def overruled(self) -> set[int]:
        """The ids in the database of the responses that do not stand."""
        return set(self.rows["row_id"]) - set(self._standing(len(self.imports))["row_id"])

    def beside_the_last(self) -> pl.DataFrame:
        """The earlier responses that stand, each beside the last import's from the same student, question and sitting.

        The columns of the last import end in `_new`, and are null where it has no such response. `agrees` says whether
        the two have the same response and key.
        """
        last = len(self.imports) - 1
        earlier = self._comparable.filter(pl.col("index").is_in(self._standing(last)["index"].implode()))
        pairs = _pairs(earlier, self._comparable.filter(last == _NUMBER))
        best = pairs.sort("agrees", descending=True, maintain_order=True).unique("index", keep="first")
        return earlier.join(best.select("index", "agrees", "^.*_new$"), on="index", how="left", maintain_order="left")

    def _standing(self, count: int) -> pl.DataFrame:
        """The rows of the first `count` imports, without those that one of these imports has overruled."""
        rulings = [(n, header.stands) for n, header in enumerate(self.imports[:count]) if header.stands != Stands.BOTH]
        rows = (self._comparable if rulings else self.rows.with_row_index()).filter(count > _NUMBER)
        for number, stands in rulings:
            pairs = _pairs(rows.filter(number > _NUMBER), rows.filter(number == _NUMBER))
            loser = "index" if stands is Stands.NEW else "index_new"
            overruled = pairs.group_by(loser).agg(pl.col("agrees").any()).filter(~pl.col("agrees"))[loser]
            rows = rows.filter(~pl.col("index").is_in(overruled.implode()))
            # A correction belongs to the lesson that it corrects, however much later it was added.
            lessons = pairs.group_by(index="index_new").agg(pl.col(BATCH).min(), pl.col("time").min())
            rows = rows.update(lessons, on="index")
        return rows

    @cached_property
    def _comparable(self) -> pl.DataFrame:
        """The rows, each with an `index`, and with its `stem`, `key` and `answer` in forms that can be compared."""
        questions = pl.DataFrame(
            {
                "stem": stems_as_compared(self.questions),
                "pictures": pl.Series([hash(question.pictures) for question in self.questions], dtype=pl.Int64),
                "id": pl.Series([question.id for question in self.questions], dtype=pl.String),
                "key": as_compared([question.key for question in self.questions]),
            }
        )
        rows = self.rows.with_row_index().hstack(questions[self.rows["question"]])
        # Where one import has a stem twice, such as "Find x.", only its id says which question is meant.
        is_reused = (
            (pl.col("id").n_unique().over("stem", "pictures", "import_number") > 1).any().over("stem", "pictures")
        )
        return rows.with_columns(
            id=pl.when(is_reused).then("id").otherwise(pl.lit("")), answer=as_compared(rows["response"])
        )


def _pairs(earlier: pl.DataFrame, later: pl.DataFrame) -> pl.DataFrame:
    """Each pair of rows about the same student, question and sitting, and whether the two agree."""
    pairs = earlier.join(later, on=["student", "stem", "pictures", "id"], suffix="_new", maintain_order="left_right")
    keys_agree = (pl.col("key") == pl.col("key_new")) | (pl.col("key") == "") | (pl.col("key_new") == "")
    agrees = keys_agree & (pl.col("answer") == pl.col("answer_new"))
    return pairs.filter(in_one_sitting(pl.col("time"), pl.col("time_new"))).with_columns(agrees=agrees)
