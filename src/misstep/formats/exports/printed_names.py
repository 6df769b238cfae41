"""Students' names as this computer's fonts can print them, so that one name does not stop a whole class's papers."""

from collections.abc import Sequence, Set

from misstep.formats.exports.typst import can_print_text, font_for
from misstep.quizzes.handout import Seat
from misstep.records import Notice
from misstep.reports.text_segments import printable

MISSING = "□"


class PrintedNames:
    """Names and classes with a box for each character that has no font. `notices` lists those that were changed.

    Such a name is followed by the student's place in the class list, since a paper must reach the right student even if
    several names are nothing but boxes.
    """

    def __init__(self, seats: Sequence[Seat]) -> None:
        self._stand_ins = _stand_ins({printable(text) for seat in seats for text in (seat.name, seat.group)})
        self._places = {seat.student: place for place, seat in enumerate(seats, 1)}
        changed = [
            *((seat.name, self.of_student(seat), "Write the name on that paper, or install") for seat in seats),
            *{seat.group: (seat.group, self.of_class(seat), "Install") for seat in seats}.values(),
        ]
        self.notices = tuple(_notice(*change) for change in changed if printable(change[0]) in self._stand_ins)

    def of_student(self, seat: Seat) -> str:
        """The student's name, as it is printed."""
        name = printable(seat.name)
        return f"{self._stand_ins[name]} (no. {self._places[seat.student]})" if name in self._stand_ins else name

    def of_class(self, seat: Seat) -> str:
        """The student's class, as it is printed."""
        return self._stand_ins.get(printable(seat.group), printable(seat.group))


def _notice(name: str, printed: str, remedy: str) -> Notice:
    lost = next((character for character in printable(name) if character not in printed), name[0])
    return Notice(
        name,
        f'no font on this computer can print {lost!r}, so this is printed as "{printed}". '
        f"{remedy} the font {font_for(lost)} and export again.",
    )


def _stand_ins(texts: Set[str]) -> dict[str, str]:
    """What to print instead of each text that cannot be printed."""
    faulty = _unprintable(sorted(text for text in texts if not text.isascii()))
    missing = _unprintable(sorted({character for text in faulty for character in text if not character.isascii()}))
    boxes = dict.fromkeys(map(ord, missing), MISSING)
    boxed = {text: text.translate(boxes) for text in faulty}
    # Some characters can be printed alone, but not together.
    still_faulty = set(_unprintable(list(boxed.values())))
    return {text: MISSING * len(text) if stand_in in still_faulty else stand_in for text, stand_in in boxed.items()}


def _unprintable(texts: Sequence[str]) -> list[str]:
    """The texts that cannot be printed. They are tried together, and then by halves, since most can be."""
    if not texts or can_print_text(" ".join(texts)):
        return []
    middle = len(texts) // 2
    return _unprintable(texts[:middle]) + _unprintable(texts[middle:]) if middle else list(texts)
