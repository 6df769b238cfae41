"""Asking a model: one interface, with the cache, the limits and the retries wrapped round it."""

from importlib.util import find_spec

from misstep.records.errors import missing_extra

if not (find_spec("pydantic_ai") and find_spec("fastembed")):
    raise missing_extra("Using a model", "llm")

from misstep.llm.client.calls import Completion, ModelCall, TooLongError, room_for
from misstep.llm.client.client import Client, wait
from misstep.llm.client.replies import Reply, ReplyText, Role

__all__ = ["Client", "Completion", "ModelCall", "Reply", "ReplyText", "Role", "TooLongError", "room_for", "wait"]
