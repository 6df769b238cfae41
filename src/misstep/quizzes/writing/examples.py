"""The catalogue's topics, and each rule's example as a question fit for a quiz."""

import re
from difflib import get_close_matches

from misstep.engine.registry import RULES, Rule
from misstep.maths import Term, show
from misstep.maths import terms as t
from misstep.problems.notation import as_mixed
from misstep.quizzes.writing.analysis import Solution
from misstep.quizzes.writing.key_style import with_superscripts
from misstep.reading import read_problem
from misstep.records import InputError, Question
from misstep.records.reasoning import TRUSTED


def topics() -> dict[str, list[Rule]]:
    """Each topic's misconceptions, with topics in alphabetical order. A narrower concept serves as a topic too."""
    rules = [rule for rule in RULES.values() if not rule.misconception.slip]
    return {name: [rule for rule in rules if rule.topic == name] for name in sorted({rule.topic for rule in rules})}


def rules_of(topic: str) -> list[Rule]:
    """The misconceptions of a topic or a concept. Raises `InputError`, with the nearest names, if there is none."""
    broad = topics()
    named = {name: list(rules) for name, rules in broad.items()}
    for rule in (rule for rules in broad.values() for rule in rules):
        if rule.misconception.concept not in broad:
            named.setdefault(rule.misconception.concept, []).append(rule)
    names, wanted = {_folded(name): name for name in named}, _folded(topic[:100])
    if wanted in names:
        return named[names[wanted]]
    within = [name for name in names if len(wanted) > 2 and (wanted.removesuffix("s") in name or name in wanted)]
    nearest = [names[name] for name in dict.fromkeys([*get_close_matches(wanted, names, 4, 0.7), *within])][:6]
    advice = f"The nearest are: {'; '.join(nearest)}." if nearest else f"The topics are: {'; '.join(broad)}."
    raise InputError(f"There is no topic {topic[:100]!r}. {advice}")


def _folded(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold().replace("&", " and "))).removeprefix("the ")


def example_of(rule: Rule) -> Question:
    """A rule's example, with an instruction if it is a bare calculation, and a key as a teacher would write it.

    Where the words alone are not trusted, the rule vouches for the reading that it acts on, which becomes the
    question's `expression`.
    """
    stem = with_superscripts(rule.example[0])
    if not re.search(r"[^\W\d_]{3}", stem):
        stem = f"Find the missing number: {stem}" if set(stem) & set(t.BLANKS) else f"Work out {stem}"
    found = read_problem(Question(stem, rule.example_key))
    reading = next((each for each in found.readings if Solution(each.term).meets(rule)), None)
    key, expression = found.question.key, ""
    if reading and not rule.example_key:
        whole = _in_full(found.marker.key.term, reading.term)
        key = " and ".join(map(show, whole.parts)) if _is_several_unknowns(whole) else show(whole)
    if reading and (reading != found.readings[0] or reading.confidence < TRUSTED):
        expression = show(reading.term)
    return Question(stem, with_superscripts(key), concept=rule.misconception.concept, expression=expression)


def _is_several_unknowns(key: Term) -> bool:
    return isinstance(key, t.Either) and len({part.left for part in key.parts if isinstance(part, t.Rel)}) > 1


def _in_full(key: Term, task: Term) -> Term:
    """`x = 4` for 4, and a mixed number for a sum or a question that has them."""
    if task.head == "solve" and not isinstance(key, t.Rel) and task.parts[1][1] not in t.BLANKS:
        solutions = [t.Rel(task.parts[1], "=", each) for each in (key.parts if isinstance(key, t.Either) else [key])]
        return t.Either(*solutions) if len(solutions) > 1 else solutions[0]
    if (
        isinstance(key, t.Frac)
        and not t.letters(task)
        and any(isinstance(node, t.Mixed | t.Add | t.Sub) for node in task.walk())
    ):
        return as_mixed(key)
    return key
