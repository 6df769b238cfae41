"""Where handouts and their answers are kept: `layouts/` and `marked/` in a run's folder, a file for each handout."""

from collections.abc import Mapping
from pathlib import Path

from misstep.formats.exports.stored import dump_handout, load_handout, load_mark_book
from misstep.formats.saving import write_run_files
from misstep.formats.versioned_json import read_stored
from misstep.quizzes.handout import Handout
from misstep.quizzes.mark_book import MarkBook
from misstep.records import InputError

LAYOUTS = "layouts"
MARKED = "marked"
SCANS = "scans.json"
DOUBTS_PAGE = "doubts.html"
DOUBTS_TABLE = "doubts.csv"
SLIPS = "slips.pdf"
GROUPS = "groups.pdf"


def read_handouts(folder: Path) -> list[Handout]:
    """Everything that has been exported from a folder, oldest first."""
    handouts = (load_handout(read_stored(file), str(file)) for file in sorted((folder / LAYOUTS).glob("[A-Z]*.json")))
    return sorted(handouts, key=lambda handout: handout.number)


def write_handout(folder: Path, handout: Handout) -> None:
    """Store a handout, whole or not at all."""
    name = f"{LAYOUTS}/{handout.code}.json"
    write_run_files(folder, {name: dump_handout(handout)}, state=[name])


def write_marked(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write mark books and their reports, all or none. A table that has been edited is kept beside its new one.

    The table of doubts is there to be edited, and has just been read. It goes with their pictures once none is left.
    Slips and groups go unless they are written again, so that none can be printed from marks that have since changed.
    """
    paths = {f"{MARKED}/{name}": data for name, data in files.items()}
    of_doubts = [f"{MARKED}/{DOUBTS_TABLE}", f"{MARKED}/{DOUBTS_PAGE}"]
    write_run_files(
        folder,
        paths,
        state=[path for path in paths if path.endswith(".json")],
        own=[f"{MARKED}/marks.html", *of_doubts],
        deleted=[path for path in (*of_doubts, f"{MARKED}/{SLIPS}", f"{MARKED}/{GROUPS}") if path not in paths],
    )


def read_mark_book(folder: Path, handout: Handout) -> MarkBook:
    """What has been marked of a handout so far."""
    file = folder / MARKED / f"{handout.code}.json"
    book = load_mark_book(read_stored(file), str(file)) if file.exists() else MarkBook()
    scripts = book.scripts.values()
    if any(script.sheet not in handout.sheets or len(script.responses) != len(handout.questions) for script in scripts):
        raise InputError(f"{file}: it does not fit the stored layout. Move it away, and mark the answers again.")
    return book
