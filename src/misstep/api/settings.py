"""The keyword arguments that the verbs share, and the `Settings` that they make."""

from dataclasses import replace
from typing import Any, Literal, TypedDict

from misstep.records import InputError, ModelSettings, SearchSettings, Settings


class SearchOptions(TypedDict, total=False):
    """The paper's L, D, B and α."""

    iterations: int
    depth: int
    breadth: int
    alpha: float


class Options(SearchOptions, total=False):
    """Keyword arguments for a run."""

    method: Literal["auto", "paper"]
    distractors: int
    seed: int
    model: str | ModelSettings | None
    base_url: str | None
    cache: bool


def settings_from(options: Options) -> Settings:
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"there is no option {min(unknown)!r}")
    given: dict[str, Any] = dict(options)
    search = {name: given[name] for name in given.keys() & SearchOptions.__annotations__}
    plain = {name: given[name] for name in given.keys() & {"method", "distractors", "seed"}}
    return Settings(**plain, model=_model(options), search=SearchSettings(**search))


def _model(options: Options) -> ModelSettings | None:
    model, address = options.get("model"), options.get("base_url")
    if model is None:
        if address is not None:
            raise InputError("A base URL is given, but no model. Add --model with the model's name on that server.")
        return None
    model = ModelSettings(name=model) if isinstance(model, str) else model
    return replace(
        model, base_url=model.base_url if address is None else address, cache=options.get("cache", model.cache)
    )
