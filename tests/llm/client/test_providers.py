"""Each provider's own client, pointed at a loopback server that speaks its format."""

import json

import pytest
from model_server import ModelServer, Raw

from misstep.llm.client import wait
from misstep.llm.client.providers import open_model
from misstep.llm.roles import RATE
from misstep.records import InputError, ModelSettings, Usage

TEXT = '{"plausibility": 7}'
RESPONSES = {
    "id": "1",
    "object": "response",
    "created_at": 1,
    "model": "m",
    "status": "completed",
    "output": [
        {
            "type": "message",
            "id": "2",
            "role": "assistant",
            "status": "completed",
            "content": [{"type": "output_text", "text": TEXT, "annotations": []}],
        }
    ],
    "usage": {"input_tokens": 5, "output_tokens": 3, "total_tokens": 8},
}
CHAT = {
    "id": "1",
    "object": "chat.completion",
    "created": 1,
    "model": "m",
    "choices": [{"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": TEXT}}],
    "usage": {"prompt_tokens": 5, "completion_tokens": 3, "total_tokens": 8},
}
MESSAGES = {
    "id": "1",
    "type": "message",
    "role": "assistant",
    "model": "m",
    "content": [{"type": "text", "text": TEXT}],
    "stop_reason": "end_turn",
    "usage": {"input_tokens": 5, "output_tokens": 3},
}
CONTENT = {
    "candidates": [{"content": {"role": "model", "parts": [{"text": TEXT}]}, "finishReason": "STOP"}],
    "modelVersion": "m",
    "usageMetadata": {"promptTokenCount": 5, "candidatesTokenCount": 3},
}
PROVIDERS = [
    ("openai:gpt-6.1-terra", "OPENAI_API_KEY", "OPENAI_BASE_URL", RESPONSES),
    ("openai-chat:gpt-4o", "OPENAI_API_KEY", "OPENAI_BASE_URL", CHAT),
    ("anthropic:claude-sonnet-5-5", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", MESSAGES),
    ("google:gemini-3.8-flash", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL", CONTENT),
    ("ollama:llama3.2", "OLLAMA_API_KEY", "OLLAMA_BASE_URL", CHAT),
]


def rate(server, monkeypatch, name, key, address):
    monkeypatch.setenv(key, "key")
    monkeypatch.setenv(address, server.url)
    settings = ModelSettings(name=name, retries=1)
    assert open_model(settings).base_url.startswith(server.root), "the request would leave this machine"

    async def work(client):
        return await client.ask(RATE, {}, place=""), client.usage

    return wait(work, settings)


@pytest.mark.parametrize(("name", "key", "address", "reply"), PROVIDERS)
def test_each_provider_is_sent_the_schema_and_its_reply_is_read(name, key, address, reply, monkeypatch):
    with ModelServer(lambda request: Raw(reply)) as server:
        rating, usage = rate(server, monkeypatch, name, key, address)
    assert (rating.plausibility, usage) == (7, Usage(1, 5, 3))
    assert '"properties": {"plausibility"' in json.dumps(server.requests[0].body)


@pytest.mark.parametrize(("name", "key", "address", "reply"), PROVIDERS)
def test_no_provider_retries_unseen(name, key, address, reply, monkeypatch):
    busy = Raw({"error": {"message": "slow down"}}, 429, {"Retry-After": "0"})
    with ModelServer(lambda request: busy) as server:
        rating, usage = rate(server, monkeypatch, name, key, address)
    assert (rating, usage.model_calls, len(server.requests)) == (None, 2, 2)


def test_a_reasoning_model_gets_room_to_think_and_no_temperature(monkeypatch):
    with ModelServer(lambda request: Raw(RESPONSES)) as server:
        rate(server, monkeypatch, *PROVIDERS[0][:3])
    assert server.requests[0].body["max_output_tokens"] > 8_000
    assert "temperature" not in server.requests[0].body


def rate_twice(server):
    async def work(client):
        return [await client.ask(RATE, {"n": n}, place="") for n in (1, 2)], client.usage

    return wait(work, ModelSettings(name="unknown", base_url=server.url, retries=0))


def test_a_reasoning_model_behind_a_base_url_is_sent_the_settings_that_it_takes():
    def as_a_reasoning_model(request):
        for name in {"max_tokens", "temperature"} & request.body.keys():
            return Raw(
                {"error": {"message": f"Unsupported parameter: '{name}' is not supported with this model."}}, 400
            )
        return Raw(CHAT)

    with ModelServer(as_a_reasoning_model) as server:
        ratings, _ = rate_twice(server)
    assert [rating.plausibility for rating in ratings] == [7, 7]
    assert server.requests[-1].body["max_completion_tokens"] > 8_000
    assert "response_format" in server.requests[-1].body


@pytest.mark.parametrize(
    "thoughts", [{"content": "", "reasoning": "Let me see"}, {"content": "<think>Let me see"}, {"content": ""}]
)
def test_a_local_model_that_turns_out_to_think_gets_room_for_it(thoughts):
    cut_off = CHAT | {"choices": [{"index": 0, "finish_reason": "length", "message": {"role": "assistant"} | thoughts}]}
    with ModelServer(lambda request: Raw(CHAT if request.body["max_tokens"] > 2_000 else cut_off)) as server:
        ratings, usage = rate_twice(server)
    assert ([rating.plausibility for rating in ratings], usage) == ([7, 7], Usage(3, 15, 9))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("openai:gpt-4o", "OPENAI_API_KEY"),
        ("anthropic:claude-sonnet-5-5", "ANTHROPIC_API_KEY"),
        ("google:gemini-3.8-flash", "GOOGLE_API_KEY"),
        ("ollama:llama3.2", "OLLAMA_BASE_URL"),
        ("gpt-4o", "provider:name"),
        ("opnai:gpt-4o", "opnai"),
    ],
)
def test_a_model_that_cannot_be_used_is_refused_in_one_line(name, message):
    with pytest.raises(InputError, match=message) as refusal:
        open_model(ModelSettings(name=name))
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "url",
    ["localhost:8080", "ftp://host/v1", "http://host:port/v1", "http://me:secret@host/v1", "http://h/v1?key=secret"],
)
def test_an_address_must_be_plain_and_is_never_repeated(url):
    with pytest.raises(InputError, match="base URL") as refusal:
        ModelSettings(name="small", base_url=url)
    assert "secret" not in str(refusal.value)
