"""Turning what a teacher types about one question's options into edits, and refusing what cannot be done."""

from collections.abc import Callable, Iterable

from misstep.quizzes.edited_run import edited_question, lists_of
from misstep.quizzes.edits import with_edit
from misstep.reading import read_problem
from misstep.records import InputError, Verdict
from misstep.records.decisions import Edit
from misstep.records.run import Outcome, Run


class OptionEditor:
    """The `edits` of one question of an unedited run. `remarks` are what the teacher should know of those just made.

    An option may be named in any spelling of its value, or as `shown` spells it. Asking again for what has already been
    done changes nothing.
    """

    def __init__(self, run: Run, outcome: Outcome, edits: tuple[Edit, ...], shown: Callable[[str], str]) -> None:
        self.edits = edits
        self.remarks: list[str] = []
        self._run, self._unedited, self._shown = run, outcome, shown
        self._lists, self._marker = lists_of(run, outcome.question), read_problem(outcome.question).marker

    def strike(self, typed: str) -> None:
        if self._named(typed, (edit.before for edit in self.edits if not edit.after)):
            self.remarks.append(f"{typed} was already struck out.")
            return
        text = self._option(typed)
        self._make(Edit(text, ""))
        # That may only have withdrawn an option of the teacher's, which Misstep could offer too.
        own = (option.text for option in (*self._unedited.offered, *self._unedited.spare))
        if Edit(text, "") not in self.edits and self._named(text, own):
            self._make(Edit(text, ""))

    def replace(self, typed: str, new: str) -> None:
        if any(edit.after == new and self._named(typed, [edit.before]) for edit in self.edits):
            self.remarks.append(f"{typed} was already replaced with {new}.")
            return
        old = self._option(typed)
        if repeated := self._named(new, (option.text for option in self._now.offered if option.text != old)):
            raise InputError(
                f"{new} would repeat the option {repeated}. Choose another answer, or strike out {typed} instead."
            )
        self._make(Edit(old, new))

    def add(self, new: str) -> None:
        added = [edit.after for edit in self.edits if not edit.before]
        if self._named(new, added):
            self.remarks.append(f"{new} was already added.")
            return
        if repeated := self._named(new, (option.text for option in self._now.group)):
            raise InputError(f"{new} would repeat the option {repeated}. Choose another answer.")
        self._make(Edit("", new))
        if len(added) + 1 >= self._run.settings.distractors:
            raise InputError(f"There is no room for {new} beside each student's likeliest answer. Replace an option.")

    def undo(self, typed: str) -> None:
        """Take back the changes that name an option, whether it was struck out, replaced, put in or added."""
        undone = [edit for edit in self.edits if self._named(typed, edit)]
        if not undone:
            raise InputError(f"There is no change to {typed} to undo. {self._changes or 'Its options are unchanged.'}")
        self.edits = tuple(edit for edit in self.edits if edit not in undone)

    @property
    def _now(self) -> Outcome:
        return edited_question(self._run, self._unedited, self._lists, self.edits)[0]

    @property
    def _changes(self) -> str:
        return " ".join(edit.in_words for edit in self.edits)

    def _make(self, edit: Edit) -> None:
        for earlier in self.edits:
            is_replaced = edit.after and earlier.after and self._named(edit.after, [earlier.before])
            if is_replaced and earlier.after != edit.before:
                raise InputError(f"{earlier.in_words} To have it back, undo that.")
        self.edits = with_edit(self.edits, edit, self._unedited)
        if edit.after and self._marker.verdict(edit.after) is not Verdict.WRONG:
            self.remarks.append(f"Misstep cannot tell whether {edit.after} is wrong. Check that it is.")

    def _option(self, typed: str) -> str:
        texts = [option.text for option in self._now.offered]
        if text := self._named(typed, texts):
            return text
        if self._marker.is_right(typed):
            raise InputError(f"{typed} is the right answer. To change a key, edit the questions and generate again.")
        listed = f"They are {'; '.join(map(self._shown, texts))}." if texts else "It has none."
        raise InputError(f"{typed} is not one of its wrong options. {listed} {self._changes}".strip())

    def _named(self, typed: str, texts: Iterable[str]) -> str | None:
        """The one of `texts` that the teacher means, if any."""
        identity = self._marker.identity
        named = (text for text in texts if text and (typed == self._shown(text) or identity(typed) == identity(text)))
        return next(named, None)
