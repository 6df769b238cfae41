"""The teacher's changes to options, which a run's folder keeps in `edits.json`."""

import os
from pathlib import Path

import msgspec

from misstep.formats.folder import EDITS
from misstep.formats.versioned_json import dumped, parsed, read_stored
from misstep.quizzes.edited_run import FolderEdits

EDITS_VERSION = 1


def read_edits(folder: Path) -> FolderEdits:
    """The changes that the teacher has made to options in a folder."""
    file = folder / EDITS
    if not os.path.isfile(file):  # noqa: PTH113 (never raises)
        return FolderEdits()
    with parsed(read_stored(file), str(file), EDITS_VERSION) as stored:
        return msgspec.convert(stored, FolderEdits)


def dump_edits(edits: FolderEdits) -> bytes:
    """A folder's edits as JSON."""
    return dumped(msgspec.to_builtins(edits), EDITS_VERSION)
