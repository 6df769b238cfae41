"""The client against a loopback server, so that what is counted is what went over the wire."""

import asyncio
import socket
import threading
import time

import pytest
from model_server import ModelServer, Raw, completion
from platformdirs import user_cache_path

from misstep.llm.client import ModelCall, wait, wrappers
from misstep.llm.client.providers import open_provider
from misstep.llm.client.saved_replies import SavedReplies
from misstep.llm.roles import RATE
from misstep.records import InputError, ModelSettings

GOOD = {"plausibility": 7}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(wrappers, "FIRST_WAIT", 0.001)
    with ModelServer(lambda request: GOOD) as server:
        yield server


def rate(url, items=(1,), *, name="small", **settings):
    async def work(client):
        replies = await client.each("Rating", lambda n: client.ask(RATE, {"n": n}, place=f"item {n}"), items)
        return [reply and reply.plausibility for reply in replies.values()], client

    return wait(work, ModelSettings(name=name, base_url=url, **settings))


def test_calls_and_tokens_are_counted_as_the_server_counts_them(server):
    replies, client = rate(server.url, range(5))
    assert replies == [7] * 5
    assert client.usage.model_calls == len(server.requests) == 5
    assert client.usage.input_tokens + client.usage.output_tokens == server.tokens
    assert {exchange.completion.model for exchange in client.exchanges} == {"scripted-1"}


def test_a_server_is_sent_a_schema_and_the_token_limit_it_understands(server):
    rate(server.url, temperature=0.5, max_tokens=77)
    (body,) = [request.body for request in server.requests]
    assert (body["max_tokens"], body["temperature"], body["model"]) == (77, 0.5, "small")
    assert list(body["response_format"]["json_schema"]["schema"]["properties"]) == ["plausibility"]


def test_a_server_gets_its_own_key_and_nothing_of_openais(server, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nAuthorization: Bearer private")
    rate(server.url, [1])
    monkeypatch.setenv("MISSTEP_API_KEY", "own")
    rate(server.url, [2])
    assert "private" not in repr(server.requests)
    assert server.requests[1].headers["authorization"] == "Bearer own"


def test_a_repeat_is_free_even_where_the_reply_was_malformed(server):
    server.answer = lambda request: "no" if request.facts["n"] else GOOD
    rate(server.url, [0, 1])
    replies, client = rate(server.url, [0, 1])
    assert (replies, client.usage.model_calls, len(server.requests)) == ([7, None], 0, 2)
    assert [notice.place for notice in client.notices] == ["item 1"]


@pytest.mark.parametrize(
    "change",
    [{"name": "big"}, {"temperature": 1}, {"repeat": 1}, {"cache": False}, {"max_tokens": 9}],
)
def test_whatever_shapes_a_reply_is_in_its_cache_key(server, change):
    rate(server.url)
    rate(server.url, **change)
    assert len(server.requests) == 2


def test_a_damaged_cache_entry_is_asked_for_again(server):
    rate(server.url)
    (entry,) = user_cache_path("misstep").rglob("*.json")
    entry.write_text('{"text": ')
    assert (rate(server.url)[0], len(server.requests)) == ([7], 2)


def test_a_reply_that_the_first_release_saved_is_found(tmp_path):
    (tmp_path / "ac").mkdir()
    (tmp_path / "ac" / "ac5d5fcb8fbac664f523b86e57a213ef2412574d50b189c0d714bf93ad627f89.json").write_text(
        '{"text": "7", "model": "m-1", "input_tokens": 12, "output_tokens": 5, '
        '"truncated": false, "refused": false, "cached": false}'
    )
    cache = wrappers.Cached(pytest.fail, SavedReplies(tmp_path, ModelSettings(name="small")))
    saved = asyncio.run(cache(ModelCall(role="rate", instructions="Rate it.", prompt="{}", schema="{}", max_tokens=9)))
    assert (saved.text, saved.input_tokens, saved.cached) == ("7", 12, True)


def test_without_the_cache_nothing_is_saved_but_equal_calls_are_sent_once(server):
    async def twice(client):
        return await asyncio.gather(*(client.ask(RATE, {}, place="") for _ in range(2)))

    wait(twice, ModelSettings(name="small", base_url=server.url, cache=False))
    assert len(server.requests) == 1
    assert not user_cache_path("misstep").exists()


def test_no_more_calls_are_open_than_the_limit(server):
    lock, open_now, seen = threading.Lock(), set(), []

    def slow(request):
        with lock:
            open_now.add(request.facts["n"])
            seen.append(len(open_now))
        time.sleep(0.1)
        open_now.discard(request.facts["n"])
        return GOOD

    async def all_at_once(client):
        await asyncio.gather(*(client.ask(RATE, {"n": n}, place="") for n in range(9)))

    server.answer = slow
    wait(all_at_once, ModelSettings(name="small", base_url=server.url, concurrency=3))
    assert 1 < max(seen) <= 3


def test_the_cap_ends_the_run_and_the_next_one_carries_on(server):
    replies, client = rate(server.url, range(6), max_calls=4)
    assert (replies.count(7), len(server.requests)) == (4, 4)
    assert "partial" in client.notices[0].reason
    replies, client = rate(server.url, range(6), max_calls=4)
    assert (replies, len(server.requests), client.stopped) == ([7] * 6, 6, "")


@pytest.mark.parametrize("status", [429, 500, 503])
def test_a_lasting_fault_loses_only_its_item_and_is_not_cached(server, status):
    server.answer = lambda request: Raw(status=status) if request.facts["n"] == 1 else GOOD
    replies, client = rate(server.url, range(3), retries=2)
    assert (replies, client.usage.model_calls, len(server.requests)) == ([7, None, 7], 5, 5)
    assert [(notice.place, str(status) in notice.reason) for notice in client.notices] == [("item 1", True)]
    server.answer = lambda request: GOOD
    assert rate(server.url, range(3))[0] == [7, 7, 7]


def test_retry_after_is_obeyed(server):
    times = []

    def busy_once(request):
        times.append(time.monotonic())
        return Raw(status=429, headers={"Retry-After": "1"}) if len(times) == 1 else GOOD

    server.answer = busy_once
    assert rate(server.url)[0] == [7]
    assert times[1] - times[0] >= 1


def test_a_wait_of_hours_is_not_sat_out(server):
    server.answer = lambda request: Raw(status=429, headers={"Retry-After": "7200"})
    assert (rate(server.url)[0], len(server.requests)) == ([None], 1)


def test_a_hang_loses_only_its_item(server):
    rate(server.url, [9])  # so that no import eats into the time limit
    release = threading.Event()
    server.answer = lambda request: GOOD if request.facts["n"] or release.wait() else None
    replies, client = rate(server.url, range(2), timeout=2, retries=0)
    release.set()
    assert replies == [None, 7]
    assert "no reply in 2 s" in client.notices[0].reason


def test_a_provider_that_stays_down_is_given_up_on(server):
    server.answer = lambda request: Raw(status=500)
    _, client = rate(server.url, range(100), retries=0, concurrency=1)
    assert (len(server.requests), "in a row" in client.stopped) == (10, True)


@pytest.mark.parametrize(("finish", "reason"), [("length", "cut off"), ("content_filter", "refused")])
def test_truncation_and_refusal_are_listed(server, finish, reason):
    server.answer = lambda request: completion(request, '{"plaus', finish)
    assert reason in rate(server.url)[1].notices[0].reason


@pytest.mark.parametrize("retries", [0, 3])
def test_a_server_that_takes_no_schema_is_asked_without_one(server, retries):
    server.answer = lambda request: Raw(status=400) if "response_format" in request.body else GOOD
    assert rate(server.url, range(8), retries=retries)[0] == [7] * 8


def test_a_schema_that_is_rejected_after_another_call_was_answered_loses_nothing(server):
    slow_call_arrived, quick_call_answered = threading.Event(), threading.Event()

    def reject_schemas(request):
        if request.facts["slow"]:
            slow_call_arrived.set()
        (quick_call_answered if request.facts["slow"] else slow_call_arrived).wait(60)
        return Raw(status=400) if "response_format" in request.body else GOOD

    async def ask_both(client):
        slow_call = asyncio.create_task(client.ask(RATE, {"slow": True}, place=""))
        quick_reply = await client.ask(RATE, {"slow": False}, place="")
        quick_call_answered.set()
        return quick_reply, await slow_call

    server.answer = reject_schemas
    replies = wait(ask_both, ModelSettings(name="small", base_url=server.url))
    assert [reply and reply.plausibility for reply in replies] == [7, 7]


def test_one_rejected_request_does_not_cost_the_others_their_schema(server):
    server.answer = lambda request: Raw(status=400) if request.facts["n"] == 1 else GOOD
    assert rate(server.url, range(3), concurrency=1)[0] == [7, None, 7]
    assert ["response_format" in request.body for request in server.requests] == [True] * 3


@pytest.mark.parametrize(
    ("status", "message"),
    [(401, "MISSTEP_API_KEY"), (404, "no model small"), (402, "credit"), (400, "rejected"), (200, "end in /v1")],
)
def test_a_fault_that_no_call_can_escape_ends_the_run_at_once(server, status, message):
    server.answer = lambda request: Raw({"error": {"message": "no"}}, status)
    with pytest.raises(InputError, match=message):
        rate(server.url, range(100), concurrency=1)
    assert len(server.requests) <= 2


def test_an_unreachable_server_is_named():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held but not listening, so connections are refused
        url = f"http://127.0.0.1:{ours.getsockname()[1]}/v1"
        with pytest.raises(InputError, match=f"Cannot reach {url}"):
            rate(url)


def test_connections_are_closed_before_their_event_loop(server):
    async def enter_and_leave():
        async with open_provider(ModelSettings(name="small", base_url=server.url)) as provider:
            return provider.model.client

    assert asyncio.run(enter_and_leave()).is_closed()


def test_it_works_inside_a_running_event_loop(server):
    async def notebook():
        return rate(server.url)[0]

    assert asyncio.run(notebook()) == [7]
