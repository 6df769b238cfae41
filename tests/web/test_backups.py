"""Backups and restoring them, on each kind of database. All students are made up."""

import sqlite3
import stat
import threading
from contextlib import closing
from datetime import datetime, timedelta
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from databases import database_url as second_database_url  # noqa: F401 (a fixture)
from databases import fill_as_released
from fastapi.testclient import TestClient
from sqlalchemy import event, inspect, select
from stored_class import fill
from web_client import options, running, said, signed_in

import misstep
from misstep.cli import app as command_line
from misstep.records import InputError, Settings
from misstep.store import classes, library_uses, quizzes, retention, schema, students
from misstep.store.database import Database, revision_of
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web.app import create_app
from misstep.web.backups import BackupFolder, back_up, restore
from misstep.web.nightly import Nightly
from misstep.web.running import open_site

URL = "http://127.0.0.1:8000"
NIGHT = datetime(2026, 10, 1, 2, 5)


@pytest.fixture
def folder(tmp_path):
    return BackupFolder(tmp_path / "backups", tmp_path / "data")


@pytest.fixture
def backup(site, folder):
    quiz_id = fill(site.database)
    with site.database.writing() as tx:
        library_uses.keep_for_owner(tx, quizzes.find(tx, quiz_id))
        retention.choose(tx, 24, NIGHT)
    return folder.write(site.database, NIGHT).file


def rows_of(database):
    with database.reading() as tx:
        tables = (table for table in schema.metadata.sorted_tables if table is not schema.sessions)
        return {table.name: tx.execute(select(table).order_by(*table.primary_key)).all() for table in tables}


def run(*words):
    result = CliRunner().invoke(command_line, [*map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def test_every_row_comes_back_in_either_kind_of_database(database_url, second_database_url, site, backup, tmp_path):  # noqa: F811
    url = second_database_url if second_database_url.startswith("postgresql") else None
    assert restore(backup, tmp_path / "restored", url) == 1
    with closing(Database(url or tmp_path / "restored/misstep.sqlite")) as restored:
        assert rows_of(restored) == rows_of(site.database)
        assert len(rows_of(restored)["responses"]) == 6
        assert len(rows_of(restored)["library_questions"]) == 2
        fill(restored, "8c")  # New rows get numbers that are not taken.


def test_a_running_server_is_backed_up_and_its_links_work_after_a_restore(tmp_path):
    data, backups, restored = tmp_path / "data", tmp_path / "backups", tmp_path / "restored"
    with running(data) as (_, client):
        teacher = signed_in(client, data)
        group = teacher.new_class(homework="student,question,answer,response\nStudent 01,1/2 + 1/3,5/6,2/5")
        quiz = teacher.new_quiz(group, "2/3 + 1/4")
        link = teacher.publish(quiz)["Student 01"]
        client.post(link, data={"q1": options(client.get(link), 1)["11/12"], "do": "hand-in"})
        assert "Backed up 1 class in" in run("backup", backups, "--data", data)
        teacher.post(f"{group}/delete", confirm="7B")
        cookies, token = dict(client.cookies), client.headers["Authorization"]
    (file,) = backups.glob("*.zip")
    assert "Restored 1 class." in run("restore", file, "--data", restored)
    assert sorted(path.name for path in restored.glob("[!.]*")) == sorted(ZipFile(file).namelist())
    assert {stat.S_IMODE(path.stat().st_mode) for path in (file, *restored.glob("[!.]*"))} == {0o600}
    site = open_site(restored, url=URL, database=None, settings=Settings())
    with closing(site.database):
        client = TestClient(create_app(site), base_url=URL, cookies=cookies)
        assert client.get(group).url.path == "/sign-in"
        assert client.get("/api/classes", headers={"Authorization": token}).status_code == 200
        assert "1 out of 1" in said(client.get(link))
        assert "1 of 1" in said(signed_in(client, data).get(f"{quiz}/results"))


def test_a_backup_holds_one_moment_while_others_write(database_url, site, folder, tmp_path):
    def add_a_class():
        with site.database.writing() as tx:
            group = classes.create(tx, "A class", owner=FIRST_ADMINISTRATOR)
            students.add_typed(tx, group.id, ["Student 01", "Student 02"])

    def write_in_between(*_):
        if threading.current_thread() is threading.main_thread():
            writer = threading.Thread(target=add_a_class)
            writer.start()
            writer.join()

    # SQLite copies in one statement, so there the writer must run inside that statement.
    if site.database.is_sqlite:
        site.database.engine.dispose()
        hook = "connect", lambda connection, _: connection.set_progress_handler(write_in_between, 100)
        event.listen(site.database.engine, *hook, insert=False)
    else:
        hook = "before_cursor_execute", write_in_between
        event.listen(site.database.engine, *hook)
    written = folder.write(site.database, NIGHT)
    event.remove(site.database.engine, *hook)
    site.database.engine.dispose()

    restore(written.file, tmp_path / "restored", None)
    with closing(Database(tmp_path / "restored/misstep.sqlite")) as restored:
        rows = rows_of(restored)
    assert len(rows["students"]) == len(rows["appearances"]) == 2 * len(rows["classes"])
    assert len(rows["classes"]) < len(rows_of(site.database)["classes"]) - 3


def test_an_older_database_is_backed_up_as_it_is_and_upgraded_when_restored(database_url, folder, tmp_path):
    fill_as_released(database_url)
    written = back_up(folder, database_url)
    with closing(Database(database_url, upgrade=False)) as database, database.reading() as tx:
        assert revision_of(tx) == "0001"
    restore(written.file, tmp_path / "restored", None)
    with (
        closing(Database(tmp_path / "restored/misstep.sqlite")) as restored,
        closing(Database(database_url)) as upgraded,
    ):
        for table in ("students", "responses", "answers", "handouts"):
            assert rows_of(restored)[table] == rows_of(upgraded)[table] != []


def test_restoring_overwrites_nothing(database_url, site, backup, tmp_path):
    before = rows_of(site.database)
    with pytest.raises(InputError, match="has data there already"):
        restore(backup, tmp_path / "data", None)
    with pytest.raises(InputError, match="has tables already"):
        restore(backup, tmp_path / "restored", database_url)
    assert rows_of(site.database) == before
    assert list((tmp_path / "restored").glob("[!.]*")) == []


def cut_short(file):
    file.write_bytes(file.read_bytes()[:-2000])


def with_a_byte_changed(file):
    data = bytearray(file.read_bytes())
    data[2000] ^= 0xFF
    file.write_bytes(data)


def of_a_class(file):
    with ZipFile(file, "w") as archive:
        archive.writestr("class.json", "{}")


def after(statement):
    def spoil(file):
        database = ZipFile(file).extract("misstep.sqlite", file.parent)
        with closing(sqlite3.connect(database, isolation_level=None)) as connection:
            connection.execute(statement)
        with ZipFile(file, "w") as archive:
            archive.write(database, "misstep.sqlite")

    return spoil


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (cut_short, "it is damaged"),
        (with_a_byte_changed, "it is damaged"),
        (of_a_class, "it is not a backup"),
        (after("DELETE FROM students"), "its database is damaged"),
        (after("UPDATE alembic_version SET version_num = '9999'"), r"\.zip: a newer Misstep"),
        (lambda file: file.unlink(), "No such file"),
    ],
)
def test_a_bad_backup_is_refused_and_leaves_nothing(backup, tmp_path, spoil, message):
    spoil(backup)
    with pytest.raises(InputError, match=message):
        restore(backup, tmp_path / "restored", None)
    assert [path.name for path in (tmp_path / "restored").iterdir() if path.name != ".lock"] == []


def test_a_mistyped_place_is_not_backed_up_as_an_empty_school(database_url, folder):
    with pytest.raises(InputError, match="has no database"):
        back_up(folder, None)
    with pytest.raises(InputError, match="has stored nothing"):
        back_up(folder, database_url)
    with closing(Database(database_url, upgrade=False)) as database:
        assert inspect(database.engine).get_table_names() == []
    assert folder.listed() == {}


def test_one_backup_is_written_each_night_and_all_are_kept(site, folder):
    nightly = Nightly(site.database, folder)
    for hours in (0, 1, 23, 24, 30, 100):
        nightly.do_what_is_due(NIGHT + timedelta(hours=hours))
    assert [*folder.listed().values()] == [NIGHT + timedelta(hours=hours) for hours in (0, 24, 100)]


def test_only_backups_beyond_the_days_kept_are_deleted(site, tmp_path):
    folder = BackupFolder(tmp_path / "backups", tmp_path / "data", days_kept=2)
    times = [NIGHT + timedelta(hours=hours) for hours in (0, 24, 25, 2400)]
    folder.check_writable()
    (other := folder.path / "misstep-before-the-upgrade.zip").touch()
    for time in times:
        folder.write(site.database, time)
    assert [*folder.listed().values()] == times[1:]
    assert other.exists()
    with pytest.raises(InputError, match="1 or more"):
        run("backup", folder.path, "--data", folder.data, "--keep-backups", 0)


def test_a_failed_backup_is_reported_deletes_nothing_and_is_tried_again(site, tmp_path, caplog):
    folder = BackupFolder(tmp_path / "backups", tmp_path / "data", days_kept=1)
    nightly, next_night = Nightly(site.database, folder), NIGHT + timedelta(days=1)
    nightly.do_what_is_due(NIGHT)
    (obstacle := folder.path / ".unfinished").touch()
    nightly.do_what_is_due(next_night)
    assert "no backup was written" in nightly.backup_failure
    assert nightly.backup_failure in caplog.text
    assert folder.latest() == NIGHT
    obstacle.unlink()
    nightly.do_what_is_due(next_night)
    assert (nightly.backup_failure, [*folder.listed().values()]) == ("", [next_night])


def test_a_server_backs_up_as_it_starts_and_refuses_a_folder_that_it_cannot_write(tmp_path, folder):
    with misstep.serve(port=0, data=folder.data, browser=False, backups=folder.path):
        for _ in range(600):
            if folder.listed() or threading.Event().wait(0.05):
                break
    (file,) = folder.listed()
    with pytest.raises(InputError, match="Choose another --backups"):
        misstep.serve(port=0, data=folder.data, browser=False, backups=file)
    with pytest.raises(InputError, match="needs --backups"):
        misstep.serve(port=0, data=folder.data, browser=False, keep_backups=30)
