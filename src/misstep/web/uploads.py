"""Files that a teacher has dropped in and not yet added to a class. They are held in memory, and never stored."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from cachetools import TTLCache

from misstep.formats.grid import read_grids
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import Upload, suffix_of
from misstep.formats.table import HeadedTable, tables_in
from misstep.records import InputError
from misstep.store.database import MissingError, new_id
from misstep.web.limits import MB

KINDS = {"results": "Students’ answers", "bank": "The questions", "roster": "A class list", "none": "Leave it out"}
MOST_WAITING_BYTES = 160 * MB
WAITING_SECONDS = 3600
_BANK_ENDINGS = (".xml", ".gift", ".aiken", ".zip", ".imscc")


@dataclass(frozen=True)
class PendingUpload:
    """Files, what each holds (one of `KINDS`), how to read them, and the answers to the receipt's questions."""

    class_id: str
    files: tuple[tuple[Upload, str], ...] = ()
    options: ReadOptions = AUTOMATIC
    answers: Mapping[str, str] = field(default_factory=dict)
    id: str = field(default_factory=new_id)

    def with_files(self, files: Sequence[Upload]) -> "PendingUpload":
        return replace(self, files=(*self.files, *((file, _likely_kind(file)) for file in files)))

    def of_kind(self, kind: str) -> list[Upload]:
        return [file for file, file_kind in self.files if file_kind == kind]

    def table(self) -> HeadedTable | None:
        """The first results file under its likeliest header, for choosing columns."""
        try:
            grids = [grid for file in self.of_kind("results")[:1] for grid in read_grids(file, self.options)]
        except InputError:
            return None  # `read_upload` reports the error.
        tables = (table for grid in grids for table in tables_in(grid, self.options))
        return max(tables, key=lambda table: (len(table.roles), sum(map(bool, table.header))), default=None)


def _likely_kind(file: Upload) -> str:
    return "bank" if suffix_of(file) in _BANK_ENDINGS else "results"


def _size_of(upload: PendingUpload) -> int:
    """A small upload counts as a megabyte, which also limits their number. The cache refuses one that overfills it."""
    return min(max(sum(len(file.data) for file, _ in upload.files), MB), MOST_WAITING_BYTES)


class PendingUploads:
    """All teachers' latest uploads, each for an hour after it was last changed."""

    def __init__(self) -> None:
        self._uploads: TTLCache[str, PendingUpload] = TTLCache(MOST_WAITING_BYTES, WAITING_SECONDS, getsizeof=_size_of)
        self._lock = threading.Lock()

    def put(self, upload: PendingUpload) -> None:
        with self._lock:
            self._uploads[upload.id] = upload

    def get(self, class_id: str, id_: str) -> PendingUpload:
        with self._lock:
            upload = self._uploads.get(id_)
        if upload is None or upload.class_id != class_id:
            raise MissingError("These files are no longer waiting. If they are not in the class, drop them in again.")
        return upload

    def clear(self, class_id: str, id_: str | None = None) -> None:
        """Discard one upload, or all of a class's uploads."""
        with self._lock:
            for upload_id in list(self._uploads) if id_ is None else [id_]:
                upload = self._uploads.get(upload_id)
                if upload and upload.class_id == class_id:
                    self._uploads.pop(upload_id, None)
