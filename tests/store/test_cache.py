import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from misstep.store.cache import Cache, forget, latest


def test_the_least_recently_used_value_goes_first():
    cache = Cache(2)
    for key in "abac":
        cache.get("7A", key, lambda: "old")
    assert [cache.get("7A", key, lambda: "new") for key in "acb"] == ["old", "old", "new"]


def test_threads_that_want_one_value_make_it_once():
    cache, all_asking = Cache(2), threading.Barrier(4)

    def ask(_):
        all_asking.wait(60)
        return cache.get("7A", "key", lambda: list(range(300_000)))

    with ThreadPoolExecutor(4) as threads:
        values = list(threads.map(ask, range(4)))
    assert all(value is values[0] for value in values)


def test_classes_share_no_value_and_are_forgotten_one_at_a_time():
    cache, owners = Cache(3), ("7A", "7B", None)
    assert tuple(cache.get(owner, "key", lambda owner=owner: owner) for owner in owners) == owners
    cache.forget("7A")
    assert [cache.get(owner, "key", lambda: "new") for owner in owners] == ["new", "7B", None]


def test_a_failure_is_not_kept():
    cache = Cache(2)
    with pytest.raises(ZeroDivisionError):
        cache.get("7A", "key", lambda: 1 / 0)
    assert cache.get("7A", "key", lambda: 1) == 1


def test_a_value_that_was_being_made_when_its_class_was_forgotten_is_not_kept():
    cache = Cache(2)

    def make_while_a_student_is_erased():
        cache.forget("7A")
        return "with the student"

    cache.get("7A", "key", make_while_a_student_is_erased)
    assert cache.get("7A", "key", lambda: "without") == "without"


def test_a_classes_value_stays_until_it_has_a_new_revision_however_often_others_change():
    latest("7A", "run", "first", lambda: "old")
    for revision in range(1000):
        assert latest("7B", "run", revision, lambda revision=revision: revision) == revision
    assert [latest("7A", "run", revision, lambda: "new") for revision in ("first", "second")] == ["old", "new"]
    forget("7A")
    assert latest("7A", "run", "second", lambda: "newer") == "newer"
