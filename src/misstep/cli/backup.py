"""`misstep backup` and `misstep restore`."""

from pathlib import Path
from typing import Annotated

from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument
from misstep.cli.terminal import say
from misstep.records.errors import missing_extra


def backup(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write it in.")],
    *,
    data: shared.Data = None,
    database: shared.Database = None,
    keep_backups: shared.KeepBackups = None,
) -> None:
    """Write a backup of the web app, which may be running."""
    try:
        from misstep.web.backups import BackupFolder, back_up
    except ModuleNotFoundError as error:
        raise missing_extra("A backup", "web") from error
    from misstep.reports.wording import count
    from misstep.web.data_folder import data_folder

    written = back_up(BackupFolder(folder, data_folder(data), keep_backups), database)
    say(f"Backed up {count(written.classes, 'class')} in {written.file}")


def restore(
    file: Annotated[Path, Argument(metavar="FILE", help="A backup.")],
    *,
    data: shared.Data = None,
    database: shared.Database = None,
) -> None:
    """Bring back the web app's data from a backup, into a new folder or an empty database."""
    try:
        from misstep.web import backups
    except ModuleNotFoundError as error:
        raise missing_extra("Restoring a backup", "web") from error
    from misstep.reports.wording import count
    from misstep.web.data_folder import data_folder

    classes = backups.restore(file, data_folder(data), database)
    say(f"Restored {count(classes, 'class')}. Start the server with --data {data_folder(data)}")
