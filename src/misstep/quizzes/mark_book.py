"""What students answered on one handout, and what the teacher has decided about its keys."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from misstep.quizzes.corrections import keys_in, place_of, with_key
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import Script
from misstep.reading import read_problem
from misstep.records import InputError, Notice, Question


@dataclass(frozen=True, slots=True)
class MarkBook:
    """Scripts by student, and keys by their question's place.

    `keys` were given when marking, and None voids a question. They overrule `later_keys`, which come from generating
    the same questions again.
    """

    scripts: Mapping[str, Script] = field(default_factory=dict)
    keys: Mapping[int, str | None] = field(default_factory=dict)
    later_keys: Mapping[int, str] = field(default_factory=dict)

    def with_scripts(self, scripts: Iterable[Script], *, date: datetime | None = None) -> tuple[Self, list[Notice]]:
        """The book with newer scripts, and a notice of each that displaces one from another file or withdraws one.

        An empty row withdraws only what the same file gave before, so a sheet of latecomers leaves the others alone.
        """
        kept, notices, now = dict(self.scripts), [], datetime.now().replace(microsecond=0)
        for script in scripts:
            old = kept.get(script.student)
            if any(script.responses):
                kept[script.student] = replace(script, time=script.time or date or (old.time if old else now))
                if old and old.file != script.file and old.responses != script.responses:
                    notices.append(Notice(script.file, f"replaces the answers of {script.student} from {old.file}."))
            elif old and old.file == script.file:
                del kept[script.student]
                notices.append(Notice(script.file, f"the row of {script.student} is now empty, so it is withdrawn."))
        return replace(self, scripts=kept), notices

    def with_keys(self, handout: Handout, keys: Mapping[str, str | None]) -> Self:
        """The book with keys given by a question's number or id."""
        placed = dict(self.keys)
        for label, key in keys.items():
            if (place := place_of(handout, label)) is None:
                raise InputError(f"The quiz has no question {label!r}. Give a number up to {len(handout.questions)}.")
            if key is not None and not key.strip():
                raise InputError(f"Question {label} has been given an empty key. Give its answer, or void it.")
            placed[place] = key and with_key(handout, place, key.strip()).key
        return replace(self, keys=placed)

    def following(self, handout: Handout, current: Sequence[Question]) -> Self:
        """The book with the keys of the folder's current run, if that is a run of the same quiz."""
        keys = {**self.later_keys, **keys_in(handout, current)}
        return replace(self, later_keys={n: key for n, key in keys.items() if key != handout.questions[n].key})

    def corrections(self, handout: Handout) -> dict[int, Question | None]:
        """What `mark_scripts` needs."""
        keys = sorted({**self.later_keys, **self.keys}.items())
        return {n: with_key(handout, n, key) if key else None for n, key in keys if key != handout.questions[n].key}

    def notices(self, handout: Handout) -> list[Notice]:
        """A notice of each correction, which says so if the question's own mathematics contradicts the new key."""

        def told(printed: Question, now: Question | None) -> str:
            return f"its key is now {now.key}, not {printed.key}. {read_problem(now).fault}".strip() if now else "void."

        return [
            Notice(f"Question {n + 1}", told(handout.questions[n], now)) for n, now in self.corrections(handout).items()
        ]
