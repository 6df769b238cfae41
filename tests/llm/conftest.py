import asyncio
import json

import pytest
from pydantic_ai.messages import ModelResponse, TextPart
from pydantic_ai.models.function import FunctionModel

from misstep.llm.client import Client
from misstep.llm.client.providers import Provider
from misstep.records import ModelSettings


class Scripted:
    """A function-backed model, given a function of the facts for each role. It tests plumbing, never accuracy."""

    def __init__(self, **roles):
        self.roles = roles
        self.calls = []

    def asked(self, role):
        return [facts for name, facts in self.calls if name == role]

    def reply(self, messages, info):
        role, facts = info.model_request_parameters.output_object.name, json.loads(messages[0].parts[-1].content)
        self.calls.append((role, facts))
        return ModelResponse([TextPart(json.dumps(self.roles[role](facts)))])

    def run(self, work, **options):
        settings = ModelSettings(name="scripted", cache=False, **options)
        self.client = Client(Provider(FunctionModel(self.reply), settings), settings)
        return asyncio.run(work(self.client))


@pytest.fixture
def scripted():
    return Scripted
