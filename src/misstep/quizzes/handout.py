"""A quiz as it was handed out: who got which options, under which letters."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from misstep.quizzes.page_maps import PageMap, paper_code
from misstep.records import InputError, Misconception, Notice, Question, Source, Step
from misstep.records.decisions import Edit

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
NO_LETTER = "-"
MOST_VERSIONS = 100


class OptionRole(StrEnum):
    """Why an option is on a sheet."""

    KEY = "key"
    PERSONAL = "personal"  # The likeliest wrong answer of the sheet's student, or of the version's students
    FREQUENT = "frequent"  # Any other wrong option
    ABSTAIN = "abstain"  # "None of the above", where that is not the key


@dataclass(frozen=True, slots=True)
class Option:
    """One of a question's options. `misconceptions` are the ids of those that lead to it, the main one first."""

    text: str
    role: OptionRole
    misconceptions: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()
    source: Source | None = None

    @property
    def is_distractor(self) -> bool:
        return self.role in (OptionRole.PERSONAL, OptionRole.FREQUENT)


@dataclass(frozen=True, slots=True)
class Sheet:
    """One layout: for each of the handout's questions, its options in the order of their letters."""

    code: str
    version: int
    options: tuple[tuple[Option, ...], ...]

    @property
    def key_letters(self) -> list[str]:
        """The letter of each question's key, or `NO_LETTER` where a correction has left it with none."""
        return [letter_for(OptionRole.KEY, options) or NO_LETTER for options in self.options]


@dataclass(frozen=True, slots=True)
class Seat:
    """A student and the code of their sheet. `held` has their misconceptions' chances when the quiz was laid out.

    `paper` stands for the student in the code on their pages. It is set when their paper is first printed.
    `merged_papers` has the sheet and the `paper` of each student who has since been merged into this one.
    """

    student: str
    name: str
    group: str
    sheet: str
    held: Mapping[str, float | None] = field(default_factory=dict)
    paper: str = ""
    merged_papers: tuple[tuple[str, str], ...] = ()

    @property
    def papers(self) -> tuple[tuple[str, str], ...]:
        """The sheet and the `paper` of each paper that this student may hand in."""
        return (self.sheet, self.paper), *self.merged_papers


@dataclass(frozen=True, slots=True, kw_only=True)
class LayoutSettings:
    """How to lay a quiz out. With no number of `versions`, each student has their own.

    A student's own sheet has their likeliest wrong answers to a question that their past answers bear on. To any other
    it has their likeliest one and the class's commonest, as in the paper, unless it is to be `all_personal`. A shared
    version has the likeliest wrong answers of the students who share it.
    """

    versions: int | None = None
    none_of_the_above: bool = False
    all_personal: bool = False

    def __post_init__(self) -> None:
        if self.versions is not None and not 1 <= self.versions <= MOST_VERSIONS:
            raise InputError(f"versions is {self.versions}. Choose a number from 1 to {MOST_VERSIONS}, or all.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Handout:
    """Sheets and who gets them. It holds all that printing and marking need, so it outlives the run that it came from.

    `number` counts the handouts of one folder. `formats` are those in which it has been exported. `left_out` lists
    the run's questions that have no wrong options to offer. `edits` are the teacher's changes to the options when
    it was laid out, by question id. `page_maps` say where the letters are on each sheet that has been printed.
    """

    number: int
    settings: LayoutSettings
    seed: int
    questions: tuple[Question, ...]
    sheets: Mapping[str, Sheet]
    seats: tuple[Seat, ...]
    misconceptions: Mapping[str, Misconception]
    left_out: tuple[Notice, ...] = ()
    formats: tuple[str, ...] = ()
    simulated: bool = False
    edits: Mapping[str, tuple[Edit, ...]] = field(default_factory=dict)
    page_maps: tuple[PageMap, ...] = ()

    @property
    def code(self) -> str:
        """The code of the first sheet, which stands for the whole handout."""
        return next(iter(self.sheets))

    @property
    def option_sets(self) -> int:
        """How many different sets of options the sheets have. Sheets that differ only in their letters count as one."""
        sheets = self.sheets.values()
        return len({tuple(frozenset(option.text for option in item) for item in sheet.options) for sheet in sheets})

    @property
    def personal_share(self) -> float:
        """The share of the students' questions with an option that rests on the past answers of its sheet's student."""
        items = [item for seat in self.seats for item in self.sheets[seat.sheet].options]
        return sum(any(option.source is Source.STUDENT for option in item) for item in items) / max(len(items), 1)

    def only_for(self, students: Container[str]) -> "Handout":
        """The handout without any other student, or their personal sheet."""
        seats = tuple(seat for seat in self.seats if seat.student in students)
        codes = set(self.sheets) if self.settings.versions else {code for seat in seats for code, _ in seat.papers}
        sheets = {code: sheet for code, sheet in self.sheets.items() if code in codes}
        page_maps = tuple(page_map for page_map in self.page_maps if page_map.sheet in codes)
        return replace(self, seats=seats, sheets=sheets, page_maps=page_maps)

    def printed(self, page_maps: Sequence[PageMap]) -> "Handout":
        """The handout with all that is needed to read papers that were printed with these maps, if there are any."""
        if not page_maps:
            return self
        return replace(self.with_paper_codes(), page_maps=tuple(dict.fromkeys((*self.page_maps, *page_maps))))

    def with_paper_codes(self) -> "Handout":
        """The handout with a code for each student's paper. One that has been printed stays as it is."""
        seats = (replace(seat, paper=seat.paper or paper_code(seat.student, seat.name)) for seat in self.seats)
        return replace(self, seats=tuple(seats))

    def counted(self, sheet: Sheet) -> Iterator[tuple[int, Question, tuple[Option, ...]]]:
        """The number, question and options of each of a sheet's questions that has a right option."""
        for number, (question, options) in enumerate(zip(self.questions, sheet.options, strict=True), 1):
            if letter_for(OptionRole.KEY, options):
                yield number, question, options

    def mistake(self, option: Option) -> str:
        """The names of an option's misconceptions, for the teacher."""
        return " ".join(f"{self.misconceptions[id_].name.rstrip('.')}." for id_ in option.misconceptions)


def lettered(options: Iterable[Option]) -> dict[str, Option]:
    """A question's options by their letters."""
    return dict(zip(LETTERS, options, strict=False))


def letter_for(role: OptionRole, options: Iterable[Option]) -> str:
    """The letter of the first option in a role, or nothing if there is none."""
    return next((letter for letter, option in lettered(options).items() if option.role is role), "")
