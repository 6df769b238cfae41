"""Real models, through pydantic-ai, and what each of their failures means for a run."""

import json
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from textwrap import shorten
from typing import Any

from pydantic_ai import exceptions as errors
from pydantic_ai.direct import model_request
from pydantic_ai.messages import BinaryContent, ModelRequest, SystemPromptPart, UserPromptPart
from pydantic_ai.models import Model, ModelRequestParameters, infer_model
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings as RequestSettings

from misstep.llm.client.calls import Completion, LostError, ModelCall, ResendError, TooLongError, TransientError
from misstep.records import InputError, ModelSettings

KEY_VARIABLE = "MISSTEP_API_KEY"
THINKING_TOKENS = 8_000  # A reasoning model's hidden tokens count against the limit on its reply.


@asynccontextmanager
async def open_provider(settings: ModelSettings) -> AsyncIterator["Provider"]:
    """A provider whose connections are closed on leaving, while their event loop still runs."""
    async with AsyncExitStack() as stack:
        model = await stack.enter_async_context(open_model(settings))
        if settings.base_url and model.provider:
            # The library closes only the clients that it made itself.
            await stack.enter_async_context(model.provider.client)
        yield Provider(model, settings)


def open_model(settings: ModelSettings) -> Model:
    """The model that the settings name. Nothing is sent. A missing key or unknown provider raises `InputError`."""
    if settings.base_url:
        return _compatible(settings.name, settings.base_url)
    if ":" not in settings.name:
        raise InputError(
            f"The model {settings.name!r} names no provider. Write provider:name, with a provider such as openai, "
            "anthropic, google or ollama, or give its server's address with --base-url."
        )
    try:
        return infer_model(settings.name)
    except (errors.UserError, ValueError, ImportError) as error:
        # The library goes on to offer remedies in Python, which a user of Misstep cannot apply.
        cause = str(error).split(" or pass it via")[0].splitlines()[0].rstrip(".")
        raise InputError(f"Cannot use the model {settings.name}: {cause}.") from error


def _compatible(name: str, base_url: str) -> Model:
    from openai import AsyncOpenAI, omit
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    # Left to itself, the OpenAI client would send this server the user's OpenAI key, account and extra headers.
    extra = [line.partition(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()]
    key = os.environ.get(KEY_VARIABLE, "").strip() or "none"
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds characters that no key has. Copy the key again.")
    headers: dict[str, Any] = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *extra], omit)
    client = AsyncOpenAI(base_url=base_url, api_key=key, default_headers=headers | {"Authorization": f"Bearer {key}"})
    profile = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)
    return OpenAIChatModel(name, provider=OpenAICompatibleProvider("server", openai_client=client, profile=profile))


def _is_too_long(error: errors.ModelAPIError) -> bool:
    """The library knows the hosted providers' ways of saying so, but not llama.cpp's."""
    is_from_llama_cpp = isinstance(error, errors.ModelHTTPError) and "exceed_context_size_error" in str(error.body)
    return is_from_llama_cpp or isinstance(error, errors.ModelContextWindowExceededError)


@dataclass
class Provider:
    """A `Send` that makes exactly one request for each call."""

    model: Model
    settings: ModelSettings
    reached: bool = False  # Some request has been answered, so the address, the key and the name are right.
    schema_accepted: bool = False  # Some request with a JSON schema has been answered.
    schema_rejected: bool = False  # No more schemas are sent.
    refuses_max_tokens: bool = False  # The limit is sent as `max_completion_tokens` instead.
    refuses_temperature: bool = False
    seen_thinking: bool = False  # Some reply has held thoughts, whatever the model's profile says.

    async def __call__(self, call: ModelCall) -> Completion:
        takes_schemas = not self.schema_rejected and self.model.profile.get("supports_json_schema_output", False)
        with_schema = takes_schemas and bool(call.schema)
        output = OutputObjectDefinition(json.loads(call.schema or "{}"), name=call.role, strict=True)
        pictures = [BinaryContent(picture.data, media_type=picture.media_type) for picture in call.pictures]
        prompt = UserPromptPart([call.prompt, *pictures] if pictures else call.prompt)
        settings = self._request_settings(call)
        try:
            response = await model_request(
                self.model,
                [ModelRequest([SystemPromptPart(call.instructions), prompt])],
                model_settings=settings,
                model_request_parameters=(
                    ModelRequestParameters(output_mode="native", output_object=output) if with_schema else None
                ),
                instrument=False,
            )
        except errors.ContentFilterError:
            return Completion(text="", refused=True)
        except errors.ModelAPIError as error:
            self._note_refused_settings(error)
            if isinstance(error, errors.ModelRequestRejectedError) and self._request_settings(call) != settings:
                raise ResendError("the model refused a setting") from error
            if pictures and isinstance(error, errors.ModelRequestRejectedError):
                raise LostError("the model does not take that picture") from error
            raise self._translated(error, with_schema=with_schema) from error
        except errors.UnexpectedModelBehavior as error:
            raise LostError("the provider's reply could not be read") from error
        self.reached = True
        self.schema_accepted |= with_schema
        completion = Completion(
            text=response.text or "",
            model=response.model_name or "",
            input_tokens=response.usage.input_tokens,
            output_tokens=response.usage.output_tokens,
            truncated=response.finish_reason == "length",
            refused=response.finish_reason == "content_filter",
        )
        # Not every server labels thoughts. A reply that is cut off before its answer begins was spent on them.
        has_begun = "{" in completion.text if call.schema else bool(completion.text)
        self.seen_thinking |= bool(response.thinking) or (completion.truncated and not has_begun)
        if completion.truncated and self._request_settings(call) != settings:
            raise ResendError("the model needs room to think", completion)
        return completion

    def _request_settings(self, call: ModelCall) -> RequestSettings:
        reasons = self.refuses_max_tokens or self.model.profile.get("supports_thinking", False)
        limit = self.settings.max_tokens or call.max_tokens + THINKING_TOKENS * (reasons or self.seen_thinking)
        settings = RequestSettings(
            request_timeout=self.settings.timeout,
            timeout=self.settings.timeout + 1,  # The HTTP client's own limit must not come first.
            max_retries=0,  # The providers' clients would otherwise retry twice, uncounted.
        )
        if self.refuses_max_tokens:
            settings["extra_body"] = {"max_completion_tokens": limit}
        else:
            settings["max_tokens"] = limit
        if self.settings.temperature is not None or not (reasons or self.refuses_temperature):
            settings["temperature"] = self.settings.temperature or 0.0
        return settings

    def _note_refused_settings(self, error: errors.ModelAPIError) -> None:
        """Behind `--base-url`, only a rejection shows that a model is one of OpenAI's reasoning models."""
        if self.settings.base_url and isinstance(error, errors.ModelRequestRejectedError) and not _is_too_long(error):
            said = str(error.body).lower()
            if "unsupported" in said or "not support" in said:
                self.refuses_max_tokens |= "max_tokens" in said
                self.refuses_temperature |= "temperature" in said

    def _translated(self, error: errors.ModelAPIError, *, with_schema: bool) -> Exception:
        """The error that says whether to retry the call, to go on without it, or to end the run."""
        name, address = self.settings.name, self.settings.base_url or self.model.base_url
        match error:
            case errors.ModelAuthenticationError():
                key = KEY_VARIABLE if self.settings.base_url else "the provider's API key"
                return InputError(f"{address} refused the key for {name}. Check {key}.")
            case errors.ModelNotFoundError():
                return InputError(f"{address} has no model {name}. Check the model's name and the address.")
            case errors.ModelQuotaExceededError():
                return InputError(f"The account for {name} is out of credit. Top it up and run again to resume.")
            case errors.ModelConnectionError(phase="connect") if not self.reached:
                return InputError(f"Cannot reach {address}. Check the address, and that the server is running.")
            case errors.ModelInvalidResponseError() if not self.reached and self.settings.base_url:
                return InputError(f"{address} does not answer as a model's server. Check the address; most end in /v1.")
            case errors.ModelInvalidResponseError() | errors.ModelEmptyResponseError():
                return TransientError("the provider's reply could not be read")
            case _ if _is_too_long(error):
                return TooLongError("its prompt is too long for the model")
            case errors.ModelRequestRejectedError() if with_schema and not self.schema_accepted:
                # Many servers take no schema, and each prompt shows the shape anyway. This rejection may arrive after
                # another call has been answered without a schema, so `reached` says nothing about it.
                self.schema_rejected = True
                return ResendError("the server takes no JSON schema")
            case errors.ModelRequestRejectedError() if not self.reached:
                said = shorten(str(error.body), 200)
                return InputError(f"{address} rejected the request for {name}: {said}. Check the model's name.")
            case errors.ModelRequestRejectedError():
                return LostError("the provider rejected the request")
            case errors.ModelRequestTimeout() | errors.ModelTimeoutError():
                return TransientError(f"the model gave no reply in {self.settings.timeout:g} s (see --timeout)")
            case errors.ModelHTTPError():
                return TransientError(f"the provider answered with status {error.status_code}", error.retry_after)
        return TransientError("the connection to the model failed", error.retry_after)
