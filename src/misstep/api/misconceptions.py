"""`misconceptions`: the catalogue of the rules, the user's own included, and of the library's mistakes."""

from dataclasses import dataclass

from misstep.engine.extensions import load_extensions
from misstep.engine.library import mistakes
from misstep.engine.registry import METHODS, RULES, Rule
from misstep.reading import read_problem
from misstep.reading.library_examples import example_of
from misstep.records import Misconception, Question


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    """A misconception, with a question on which it gives `response` in place of `key`."""

    misconception: Misconception
    topic: str
    question: str
    key: str
    response: str


def misconceptions(search: str = "") -> list[CatalogueEntry]:
    """The misconceptions, by topic, whose id, sentence, concept or topic has every word of `search`."""
    load_extensions()
    words = search.casefold().split()

    def matches(about: Misconception, topic: str) -> bool:
        text = f"{about.id} {about.name} {about.concept} {about.family} {topic}".casefold()
        return all(word in text for word in words)

    of_rules = [_entry(rule) for rule in RULES.values() if matches(rule.misconception, rule.topic)]
    of_the_library = [
        CatalogueEntry(about, about.concept, *example)
        for about in mistakes().values()
        if matches(about, about.concept) and (example := example_of(about.id))
    ]
    return sorted([*of_rules, *of_the_library], key=lambda entry: entry.topic)


def methods() -> list[tuple[str, str]]:
    """The methods that a rule can go wrong at. Each has its name with its operands, and its description."""
    load_extensions()
    distinct = {method.name: method for listed in METHODS.values() for method in listed}
    return [
        (f"{name}({_operands(method.apply.names, method.apply.repeats)})", method.sentence)
        for name, method in sorted(distinct.items())
    ]


def _operands(names: tuple[str, ...], repeats: bool) -> str:
    return ", ".join(names) + ", …" * repeats


def _entry(rule: Rule) -> CatalogueEntry:
    stem, response = rule.example
    key = rule.example_key or read_problem(Question(stem, "")).question.key
    return CatalogueEntry(rule.misconception, rule.topic, stem, key, response)
