"""What students answered on one handout, and what the teacher has decided about its keys and marks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from misstep.quizzes.answer_groups import answers_in, with_hand_mark
from misstep.quizzes.answer_references import find_group
from misstep.quizzes.corrections import keys_in, require_place, with_key
from misstep.quizzes.hand_marks import HandMark
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import MarkedScript, Script, mark_scripts
from misstep.reading import read_problem
from misstep.records import InputError, Notice, Question, Verdict


@dataclass(frozen=True, slots=True)
class MarkBook:
    """Scripts by student, keys by their question's place, and hand marks.

    `keys` were given when marking, and None voids a question. They overrule `later_keys`, which come from generating
    the same questions again.
    """

    scripts: Mapping[str, Script] = field(default_factory=dict)
    keys: Mapping[int, str | None] = field(default_factory=dict)
    later_keys: Mapping[int, str] = field(default_factory=dict)
    hand_marks: tuple[HandMark, ...] = ()

    def with_scripts(self, scripts: Iterable[Script], *, date: datetime | None = None) -> tuple[Self, list[Notice]]:
        """The book with newer scripts, and a notice for each script that is withdrawn or replaced from another file.

        A blank withdraws only what the same file gave before. So a sheet of latecomers leaves the others alone, and a
        row with one missing answer adds to that student's others.
        """
        kept, notices, now = dict(self.scripts), [], datetime.now().replace(microsecond=0)
        for script in scripts:
            old = kept.get(script.student)
            if script.is_empty and not (old and script.file in _files_of(old).values()):
                continue
            if old and (files := _files_overruled(old, script)):
                notices.append(
                    Notice(script.file, f"replaces the answers of {script.student} from {', '.join(files)}.")
                )
            merged = _merged(old, script) if old else script
            if merged.is_empty:
                del kept[script.student]
                notices.append(Notice(script.file, f"the row of {script.student} is now empty, so it is withdrawn."))
            else:
                kept[script.student] = replace(merged, time=script.time or date or (old.time if old else now))
        return replace(self, scripts=kept), notices

    def with_revised(self, script: Script, *, date: datetime | None = None) -> Self:
        """The book with a script to which a page or a letter has been added. One that is now empty is taken out."""
        others = {student: other for student, other in self.scripts.items() if student != script.student}
        return replace(self, scripts=others).with_scripts([script], date=date)[0]

    def with_keys(self, handout: Handout, keys: Mapping[str, str | None]) -> Self:
        """The book with new keys, given by a question's number or id. None voids a question."""
        by_place = dict(self.keys)
        for label, key in keys.items():
            place = require_place(handout, label)
            if key is not None and not key.strip():
                raise InputError(f"Question {label} has been given an empty key. Give its answer, or void it.")
            by_place[place] = key and with_key(handout, place, key.strip()).key
        return replace(self, keys=by_place)

    def with_later_keys(self, handout: Handout, current: Sequence[Question]) -> Self:
        """The book with the keys of the folder's current run, if that is a run of the same quiz."""
        keys = {**self.later_keys, **keys_in(handout, current)}
        changed = {place: key for place, key in keys.items() if key != handout.questions[place].key}
        return replace(self, later_keys=changed)

    def with_hand_marks(self, handout: Handout, verdicts: Iterable[tuple[str, Verdict | None]]) -> Self:
        """The book with a verdict for each of some references, such as `3=18`. None means automatic marking."""
        answers, hand_marks = answers_in(self.results(handout)), self.hand_marks
        decided: dict[str, Verdict | None] = {}
        for reference, verdict in verdicts:
            group = find_group(reference, handout, answers)
            if decided.setdefault(group.codes[0], verdict) is not verdict:
                raise InputError(f"{reference!r} has been given two different marks. Keep one.")
            hand_marks = with_hand_mark(hand_marks, group, verdict)
        return replace(self, hand_marks=hand_marks)

    def results(self, handout: Handout) -> list[MarkedScript]:
        """The scripts, marked with every correction and hand mark."""
        corrections = self.corrections(handout)
        return mark_scripts(handout, self.scripts.values(), corrections=corrections, hand_marks=self.hand_marks)

    def corrections(self, handout: Handout) -> dict[int, Question | None]:
        """The questions whose key has changed, by their place. A void question is None."""
        return {
            place: with_key(handout, place, key) if key else None
            for place, key in sorted({**self.later_keys, **self.keys}.items())
            if key != handout.questions[place].key
        }

    def notices(self, handout: Handout) -> list[Notice]:
        """A notice of each correction. It also says if the question's own mathematics contradicts the new key."""

        def describe(printed: Question, now: Question | None) -> str:
            return f"its key is now {now.key}, not {printed.key}. {read_problem(now).fault}".strip() if now else "void."

        return [
            Notice(f"Question {place + 1}", describe(handout.questions[place], corrected))
            for place, corrected in self.corrections(handout).items()
        ]


def _files_of(script: Script) -> dict[int, str]:
    """The file that each response or doubt came from, by its place."""
    places = (place for place, response in enumerate(script.responses) if response or place in script.doubts)
    return {place: script.other_files.get(place, script.file) for place in places}


def _files_overruled(old: Script, new: Script) -> list[str]:
    changed = (file for place, file in _files_of(old).items() if new.responses[place] not in ("", old.responses[place]))
    return sorted(set(changed) - {new.file})


def _merged(old: Script, new: Script) -> Script:
    """The new script, with whatever other files gave for the questions that it leaves blank."""
    kept = {place: file for place, file in _files_of(old).items() if file != new.file and place not in _files_of(new)}
    doubts = {place: doubt for place, doubt in old.doubts.items() if place in kept and old.sheet == new.sheet}
    return replace(
        new,
        responses=tuple(old.responses[place] if place in kept else text for place, text in enumerate(new.responses)),
        scanned=new.scanned or bool(old.scanned and kept),
        doubts={**doubts, **new.doubts},
        other_files=kept,
    )
