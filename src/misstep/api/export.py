"""`misstep.export`: a run's quiz, as files to hand out."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Literal

from misstep.formats.exports import Style, format_named, pack
from misstep.formats.exports.documents import Document
from misstep.formats.exports.handout_store import read_handouts, write_handout
from misstep.formats.folder import read_run
from misstep.formats.saving import write_files
from misstep.formats.staging import check_writable, explain_write_errors, holding_lock
from misstep.quizzes.checks import check_notices
from misstep.quizzes.handout import Handout, LayoutSettings
from misstep.quizzes.layout import first_choices_kept, lay_out
from misstep.records import Notice

_OTHER_ENDINGS = {".gift": (".txt",), ".gs": (".js", ".txt"), ".html": (".htm",)}


@dataclass(frozen=True, slots=True)
class Exported:
    """`files` gives each file's purpose, with the main file first. A `reused` handout had been laid out before.

    `first_choices` is the share of students' likeliest wrong answers that are on their own sheets. `checks` has the
    reasons to look at questions before printing, filler included, each under its printed number.
    """

    handout: Handout
    files: Mapping[Path, str]
    notices: tuple[Notice, ...]
    reused: bool
    first_choices: float | None
    checks: tuple[Notice, ...]


@holding_lock
def export(
    folder: str | os.PathLike[str],
    *,
    format: str,
    out: str | os.PathLike[str],
    versions: int | Literal["all"] | None = None,
    none_of_the_above: bool = False,
    all_personal: bool = False,
    fresh: bool = False,
    title: str = "Quiz",
    paper: Literal["a4", "letter"] = "a4",
    single_sided: bool = False,
    room_for_working: bool = False,
) -> Exported:
    """Write the quiz in a run's `folder` to `out`, a file or an existing folder, with an answer sheet beside it.

    By default `pdf` and `xlsx` give each student their own version, and the other formats give one to everyone.
    The layout is stored in `folder`, and exporting the same questions again reuses it, unless a `fresh` one is asked
    for. Either way, sheets that were handed out can still be marked. A file that Misstep did not write, or
    that has been edited, is never overwritten.
    """
    folder, usual = Path(folder), format_named(format).versions
    number = None if versions == "all" else usual if versions is None else versions
    layout_settings = LayoutSettings(
        versions=number, none_of_the_above=none_of_the_above, all_personal=all_personal and not number
    )
    style = Style(title=title, paper=paper, single_sided=single_sided, room_for_working=room_for_working)
    run, earlier = read_run(folder), read_handouts(folder)
    handout = lay_out(run, layout_settings, earlier=earlier, fresh=fresh)
    handout = replace(handout, formats=tuple(dict.fromkeys((*handout.formats, format))))
    # Students who have left get no paper, but their sheets stay in the stored layout so that they can still be marked.
    shown = handout.only_for(set(run.students["student"]))
    packed = pack(shown, format, style)

    main, *others, answers = packed.documents
    first = _main_path(Path(out), main.ending)
    documents = {first: main, **{first.with_name(first.stem + other.ending): other for other in others}}
    check_writable(first.parent)
    with explain_write_errors(first.parent):
        documents[_free_path(first, answers)] = answers
    write_handout(folder, handout.printed(packed.page_maps))  # The layout is stored before any sheet appears.
    write_files(first.parent, {path.name: document.data for path, document in documents.items()})
    files = {path: document.purpose for path, document in documents.items()}
    reused = any(old.code == handout.code for old in earlier)
    checks = tuple(check_notices(run, shown))
    return Exported(shown, files, packed.notices, reused, first_choices_kept(run, shown), checks)


def _main_path(out: Path, ending: str) -> Path:
    """Where the main file goes. If `out` has the ending of another type of file, the true ending is added."""
    if os.path.isdir(out):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
        return out / f"quiz{ending}"
    fits = out.suffix.lower() in ("", ending, *_OTHER_ENDINGS.get(ending, ()))
    return out if fits else out.with_name(out.name + ending)


def _free_path(main: Path, answers: Document) -> Path:
    """Where an empty answer sheet can go without replacing one that has been typed into."""
    usual = main.with_name(main.stem + answers.ending)
    paths = (usual.with_stem(f"{usual.stem}-{n}") if n > 1 else usual for n in count(1))
    return next(path for path in paths if not path.exists() or path.read_bytes() == answers.data)
