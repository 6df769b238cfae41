"""The options that the verbs share."""

from dataclasses import replace
from typing import Literal, TypedDict

from misstep.records import InputError, ModelSettings, SearchSettings, Settings


class Options(TypedDict, total=False):
    """Keyword arguments for a run. The last four are the paper's L, D, B and α."""

    method: Literal["auto", "paper"]
    distractors: int
    seed: int
    model: str | ModelSettings | None
    base_url: str | None
    cache: bool
    iterations: int
    depth: int
    breadth: int
    alpha: float


def settings_from(options: Options) -> Settings:
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"there is no option {min(unknown)!r}")
    search = SearchSettings()
    return Settings(
        method=options.get("method", "auto"),
        distractors=options.get("distractors", 3),
        seed=options.get("seed", 0),
        model=_model(options),
        search=SearchSettings(
            iterations=options.get("iterations", search.iterations),
            depth=options.get("depth", search.depth),
            breadth=options.get("breadth", search.breadth),
            alpha=options.get("alpha", search.alpha),
        ),
    )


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
