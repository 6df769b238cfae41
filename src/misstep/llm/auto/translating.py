"""One call that turns a stem into the expression language, so that the rules can do the going wrong."""

import re
from collections.abc import Iterator
from dataclasses import replace

from misstep.engine.registry import Method, tasks
from misstep.engine.rules.general.multi_step import full_groups, groups_needed
from misstep.engine.rules.number.rounding import round_to
from misstep.llm import roles
from misstep.llm.client import Client, Reply, ReplyText, Role
from misstep.maths import MathsError, Term, number, parse, show, value
from misstep.maths import terms as t
from misstep.reading import read_problem
from misstep.reading.clues import Clues
from misstep.records import Question, Reasoning

CONFIDENCE = 0.85
"""The trust in a translation that reaches the key from the stem's own quantities."""

CONSTANTS = (1, 2, 3, 4, 7, 10, 12, 16, 24, 52, 60, 90, 100, 180, 360, 365, 1000)
TASKS_SHOWN = 6
WORDS_IN_A_STORY = 15


class Translation(Reply):
    expression: ReplyText


TRANSLATE = Role("translate", Translation, tokens=25)


def may_translate(question: Question) -> bool:
    """Whether a call could pay: the key is mathematics, and the teacher has given no expression."""
    return not question.expression and bool(re.search(r"\d", question.key))


async def translate(client: Client, question: Question) -> str | None:
    """An expression for a question, if the model gives one that is built from the stem and reaches the unseen key."""
    clues = Clues.of(question.stem, question.key)
    # In a story, everyday words cue many tasks by accident, and naming them leads a model astray.
    is_story = len(clues.tokens) >= WORDS_IN_A_STORY and not any(map(t.letters, clues.terms))
    cued = [] if is_story else [task for task in tasks() if task.cues and clues.has(task.cues)]
    signatures = [_signature(task) for task in cued[:TASKS_SHOWN]]
    facts = {"question": roles.stem(question)} | ({"tasks": ", ".join(signatures)} if signatures else {})
    reply = await client.ask(TRANSLATE, facts, place=roles.place(question))
    try:
        term = _as_a_student_writes(parse(reply.expression if reply else ""), clues)
    except MathsError:
        return None
    if not is_built_from_stem(question, show(term)):
        return None
    return next((each for each in map(show, _endings(term, clues)) if _reaches_key(question, each)), None)


def is_built_from_stem(question: Question, expression: str) -> bool:
    """Whether a translation does something with the stem's quantities, and brings in only everyday constants."""
    try:
        term, clues = parse(expression), Clues.of(question.stem, question.key)
    except MathsError:
        return False
    written = [*clues.terms, *(each.term for each in clues.quantities)]
    given = {abs(amount) for each in written for node in each.walk() if (amount := number(node)) is not None}
    used = [abs(value(node)) for node in term.walk() if isinstance(node, t.Num)]
    return not t.is_number(term) and not given.isdisjoint(used) and given.union(CONSTANTS).issuperset(used)


def as_translated(reasoning: Reasoning, question: Question) -> Reasoning:
    """The exact reasoning about a translation, as the reasoning about the question itself."""
    paths = tuple(path._replace(confidence=min(path.confidence, CONFIDENCE)) for path in reasoning.paths)
    return replace(reasoning, question=question, paths=paths, reader="model translation")


def _signature(task: Method) -> str:
    return f"{task.name}({', '.join(task.apply.names)}{', ...' * task.apply.repeats})"


def _as_a_student_writes(term: Term, clues: Clues) -> Term:
    """A model writes 12 / 4 for a division, which the grammar reads as a fraction, and 0.9 for 10% off."""
    written = {node for each in clues.quantities for node in each.term.walk()}
    changes = [change for node in written if isinstance(node, t.Percent) for change in (1 - node, 1 + node)]
    multipliers = {number(change): change for change in changes if number(change)}

    def restored(node: Term) -> Term:
        if node in written:
            return node
        if isinstance(node, t.Frac):
            return t.Div(*node.parts)
        return multipliers.get(number(node), node) if isinstance(node, t.Dec) else node

    return term.rewrite(restored)


def _endings(term: Term, clues: Clues) -> Iterator[Term]:
    """A calculation as it is, then with the rounding that its question implies, which small models leave out."""
    yield term
    if clues.has("round|nearest"):
        yield from (round_to(term, t.point_at(1, places)) for places in range(3, -7, -1))
    elif isinstance(term, t.Div):
        yield from (full_groups(*term.parts), groups_needed(*term.parts))


def _reaches_key(question: Question, expression: str) -> bool:
    return any(each.reader == "expression" for each in read_problem(replace(question, expression=expression)).readings)
