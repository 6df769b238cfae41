"""Who owns and shares classes, on each kind of database."""

from contextlib import closing
from datetime import datetime

import pytest
from databases import fill_as_released
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlalchemy import create_engine, make_url, select, text

from misstep.records import InputError
from misstep.store import classes, schema, sessions, sharing, teachers
from misstep.store.database import ConflictError, Database
from misstep.store.sharing import TeacherRole
from misstep.store.teachers import FIRST_ADMINISTRATOR


def test_a_released_databases_classes_jobs_and_sessions_become_the_first_administrators(database_url):
    fill_as_released(database_url)
    url = make_url(database_url.replace("postgresql:", "postgresql+psycopg:"))
    with (engine := create_engine(url)).begin() as tx:
        tx.execute(text("INSERT INTO sessions VALUES ('cookie', '2999-01-01 00:00:00.000000')"))
    engine.dispose()
    with closing(Database(database_url)) as database, database.reading() as tx:
        (account,) = teachers.listed(tx)
        assert (account.id, account.is_administrator, account.created <= datetime.now()) == ("admin", True, True)
        assert [(group.id, size) for group, size in classes.listed(tx, account.id)] == [("7b", 3)]
        assert sharing.role_of(tx, "7b", account.id) is TeacherRole.OWNER
        assert sessions.teacher_of(tx, "cookie") == account
        assert tx.scalars(select(schema.jobs.c.teacher_id)).all() == [account.id] * 2


def test_an_id_that_is_taken_gives_the_class_only_to_its_teachers(database):
    with database.writing() as tx:
        other = teachers.create(tx, "Other", "other@school.example").id
        made = classes.create(tx, "7B", owner=FIRST_ADMINISTRATOR, id_="7b")
        assert classes.create(tx, "Again", owner=FIRST_ADMINISTRATOR, id_="7b") == made
        with pytest.raises(ConflictError):
            classes.create(tx, "Mine", owner=other, id_="7b")
        sharing.share(tx, "7b", other)
        assert classes.create(tx, "Mine", owner=other, id_="7b") == made
        assert sharing.role_of(tx, "7b", other) is TeacherRole.COLLEAGUE


def test_a_class_has_one_owner_whatever_happens_to_its_teachers(database):
    steps = st.tuples(st.sampled_from(["share", "stop", "give", "give and stay", "remove"]), *[st.integers(0, 3)] * 2)

    @settings(max_examples=25)
    @given(st.lists(steps, max_size=12))
    def walk(steps):
        with database.writing() as tx:
            ids = [FIRST_ADMINISTRATOR, *(teachers.create(tx, "T", f"{n}@school.example").id for n in range(3))]
            group, owner, colleagues = classes.create(tx, "7B", owner=ids[1]).id, ids[1], set()
            for step, first, second in steps:
                one, other = ids[first % len(ids)], ids[second % len(ids)]
                try:
                    if step == "share":
                        sharing.share(tx, group, one)
                        colleagues.add(one)
                    elif step == "stop":
                        sharing.stop_sharing(tx, group, one)
                        colleagues.discard(one)
                    elif step == "remove":
                        sharing.remove_teacher(tx, one, successor=other)
                        ids.remove(one)
                        owner, colleagues = other if owner == one else owner, colleagues - {one}
                    else:
                        sharing.hand_over(tx, group, one, stay="stay" in step)
                        owner, colleagues = one, colleagues | ({owner} if "stay" in step else set())
                except InputError:
                    assert one == owner if step == "stop" else step == "remove" and one in (other, FIRST_ADMINISTRATOR)
                colleagues.discard(owner)
                assert [id_ for id_ in ids if sharing.role_of(tx, group, id_) is TeacherRole.OWNER] == [owner]
                assert {teacher.id for teacher in sharing.colleagues_of(tx, group)} == colleagues
            tx.rollback()

    walk()
