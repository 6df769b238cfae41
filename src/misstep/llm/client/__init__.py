"""Asking a model: one interface, with the cache, the limits and the retries wrapped round it."""

from misstep.llm.client.calls import Call, Completion, Exchange, Send
from misstep.llm.client.client import Client, connect, wait
from misstep.llm.client.replies import Reply, Role, Text

__all__ = ["Call", "Client", "Completion", "Exchange", "Reply", "Role", "Send", "Text", "connect", "wait"]
