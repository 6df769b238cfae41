"""The catalogue's topics, and each rule's example as a question that can go in a quiz."""

import re
from collections import defaultdict
from functools import lru_cache

from misstep.engine.extensions import load_extensions
from misstep.engine.registry import RULES, Rule
from misstep.maths import Term, show
from misstep.maths import terms as t
from misstep.problems.rewriting import as_mixed
from misstep.quizzes.writing.analysis import Solution
from misstep.quizzes.writing.key_style import with_superscripts
from misstep.reading import read_problem
from misstep.records import Question
from misstep.records.reasoning import TRUSTED


def rules_by_topic() -> dict[str, list[Rule]]:
    """Each of the catalogue's topics with its rules, apart from those for slips, in alphabetical order."""
    load_extensions()
    by_topic = defaultdict(list)
    for rule in RULES.values():
        if not rule.misconception.slip:
            by_topic[rule.topic].append(rule)
    return dict(sorted(by_topic.items()))


def rules_named(name: str) -> list[Rule]:
    """The rules of one of the catalogue's topics, or else of a concept within one. An unknown name has none."""
    wanted, by_topic = _normalised(name), rules_by_topic()
    in_topic = [rule for topic, rules in by_topic.items() if _normalised(topic) == wanted for rule in rules]
    rules = (rule for rules in by_topic.values() for rule in rules)
    return in_topic or [rule for rule in rules if _normalised(rule.misconception.concept) == wanted]


@lru_cache(maxsize=1024)
def _normalised(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold().replace("&", " and "))).removeprefix("the ")


def example_of(rule: Rule) -> Question:
    """A rule's example, with an instruction if it is a bare calculation, and with its key as a teacher would write it.

    If the reading that the rule acts on is not the first one, or is not trusted, it becomes the question's
    `expression`. That is safe, because the rule's author wrote the example for that reading.
    """
    stem = with_superscripts(rule.example[0])
    has_words = re.search(r"[^\W\d_]{3}", stem)
    if not has_words:
        stem = f"Find the missing number: {stem}" if set(stem) & set(t.BLANKS) else f"Work out {stem}"
    problem = read_problem(Question(stem, rule.example_key))
    reading = next((reading for reading in problem.readings if Solution(reading.term).is_affected_by(rule)), None)
    key, expression = problem.question.key, ""
    if reading and not rule.example_key:
        full_key = _in_full(problem.marker.key.term, reading.term)
        key = " and ".join(map(show, full_key.parts)) if _has_several_unknowns(full_key) else show(full_key)
    if reading and (reading != problem.readings[0] or reading.confidence < TRUSTED):
        expression = show(reading.term)
    return Question(stem, with_superscripts(key), concept=rule.misconception.concept, expression=expression)


def is_trivial(question: Question) -> bool:
    """Whether a question only multiplies or divides by 0 or 1, or divides a number by itself."""
    match read_problem(question).instruction.mathematics:
        case [t.Mul(t.Whole(a), t.Whole(b))]:
            return min(a, b) in (0, 1)
        case [t.Div(t.Whole(a), t.Whole(b))]:
            return a == 0 or b in (1, a)
    return False


def _has_several_unknowns(key: Term) -> bool:
    return isinstance(key, t.Either) and len({part.left for part in key.parts if isinstance(part, t.Rel)}) > 1


def _in_full(key: Term, task: Term) -> Term:
    """The key as a teacher writes it.

    An equation's 4 becomes `x = 4`. A fraction becomes a mixed number if the question adds, subtracts or has one.
    """
    if task.head == "solve" and not isinstance(key, t.Rel) and task.parts[1][1] not in t.BLANKS:
        roots = key.parts if isinstance(key, t.Either) else [key]
        solutions = [t.Rel(task.parts[1], "=", root) for root in roots]
        return t.Either(*solutions) if len(solutions) > 1 else solutions[0]
    wants_mixed_number = any(isinstance(node, t.Mixed | t.Add | t.Sub) for node in task.walk())
    if isinstance(key, t.Frac) and wants_mixed_number and not t.letters(task):
        return as_mixed(key)
    return key
