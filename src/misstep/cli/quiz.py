"""`misstep quiz`."""

from pathlib import Path
from typing import Annotated, Literal

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Option
from misstep.cli.terminal import progress_bars, say, show_notices

MOST_SHOWN = 20


def quiz(
    *,
    out: Annotated[Path, Option(metavar="FILE", help="The table to write: .csv, or .xlsx to edit in a spreadsheet.")],
    topic: Annotated[str | None, Option(metavar="NAME", help="A topic in your words, or a Common Core code.")] = None,
    age: Annotated[int | None, Option(metavar="N", help="The students' age, from 7 to 18, for a topic.")] = None,
    difficulty: Annotated[Literal["easy", "medium", "hard"] | None, Option(help="By default, easy to hard.")] = None,
    like: Annotated[Path | None, Option(metavar="QUESTIONS", help="Your own questions, to give new numbers.")] = None,
    follow_up: Annotated[Path | None, Option(metavar="DIR", help="A folder that `generate` wrote.")] = None,
    plans: shared.Plans = None,
    count: Annotated[int | None, Option(metavar="N", help="By default 10, or one for each of your own.")] = None,
    seed: shared.Seed = 0,
    files: shared.Files,
) -> None:
    """Write new questions, with numbers that tell misconceptions apart."""
    from misstep.reports import wording
    from misstep.reports.plain import plain

    with progress_bars() as progress:
        written = misstep.quiz(
            topic=topic,
            age=age,
            difficulty=difficulty,
            like=like,
            follow_up=follow_up,
            plans=plans,
            count=count,
            seed=seed,
            out=out,
            reading=files.reading(),
            progress=progress,
        )
    for chosen in written.topics:
        say(f"Topic: {chosen.name} ({chosen.ages_in_words})")
    for number, question in enumerate(written.questions[:MOST_SHOWN], 1):
        first_line, *other_lines = _as_text(question.stem).splitlines() or [""]
        say(f"{number:>3}. {first_line}   [{_as_text(question.key)}]")
        for line in other_lines:
            say(f"       {line}")
        if options := written.options.get(question.id):
            say(f"     wrong options: {'  |  '.join(map(_as_text, options))}")
    if len(written.questions) > MOST_SHOWN:
        say(f"     … and {len(written.questions) - MOST_SHOWN:,} more.")
    revealed = wording.count(
        len({misconception for listed in written.reveals.values() for misconception in listed}), "misconception"
    )
    say(f"Wrote {out}: {wording.count(len(written.questions), 'question')} that can reveal {revealed}.")
    if written.untested:
        say(f"It leaves {len(written.untested)} more untested, such as: {plain(written.untested[0].name)}")
    for notice in written.left_out:  # All are shown, since no file lists them.
        say(f"  left out: {notice}")
    show_notices(written.notes)


def _as_text(text: str) -> str:
    """Mathematics for a terminal, with each matrix on one line."""
    from misstep.quizzes.writing.key_style import with_superscripts
    from misstep.reports.formulas.to_plain import PlainWriter
    from misstep.reports.plain import plain_segments
    from misstep.reports.text_segments import text_segments

    return with_superscripts(plain_segments(text_segments(text, latex_only=True), PlainWriter(is_strict=True)))
