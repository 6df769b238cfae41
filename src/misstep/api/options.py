"""The options that the verbs share."""

from typing import Literal, TypedDict

from misstep.records import ModelSettings, SearchSettings, Settings


class Options(TypedDict, total=False):
    """Keyword arguments for a run. The last four are the paper's L, D, B and α."""

    method: Literal["auto", "paper"]
    distractors: int
    seed: int
    model: str | ModelSettings | None
    iterations: int
    depth: int
    breadth: int
    alpha: float


def settings_from(options: Options) -> Settings:
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"there is no option {min(unknown)!r}")
    search, model = SearchSettings(), options.get("model")
    return Settings(
        method=options.get("method", "auto"),
        distractors=options.get("distractors", 3),
        seed=options.get("seed", 0),
        model=ModelSettings(name=model) if isinstance(model, str) else model,
        search=SearchSettings(
            iterations=options.get("iterations", search.iterations),
            depth=options.get("depth", search.depth),
            breadth=options.get("breadth", search.breadth),
            alpha=options.get("alpha", search.alpha),
        ),
    )
