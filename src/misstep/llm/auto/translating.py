"""One call that turns a stem into the expression language, so that the rules can do the going wrong."""

import re
from collections.abc import Iterator
from dataclasses import replace

from misstep import exact
from misstep.llm import roles
from misstep.llm.client import Client, Reply, Role, Text
from misstep.maths import MathsError, Term, parse, respell, show
from misstep.maths import terms as t
from misstep.records import Question, Reasoning

CONFIDENCE = 0.85
"""The trust in a translation that reaches the key from the stem's own quantities."""

TASKS_SHOWN = 6


class Translation(Reply):
    expression: Text


TRANSLATE = Role("translate", Translation, tokens=25)


def may_translate(question: Question) -> bool:
    """Whether a call could pay: the key is mathematics, and the teacher has given no expression."""
    return not question.expression and bool(re.search(r"\d", question.key))


async def translate(client: Client, question: Question) -> str | None:
    """An expression for a question, if the model gives one that is built from the stem and reaches the unseen key."""
    facts: dict[str, object] = {"question": roles.stem(question)}
    reply = await client.ask(TRANSLATE, facts, place=roles.place(question))
    for expression in _expressions(reply.expression, question) if reply else ():
        if exact.interpret(replace(question, expression=expression)).readings:
            return expression
    return None


def as_translated(reasoning: Reasoning, question: Question) -> Reasoning:
    """The exact reasoning about a translation, as the reasoning about the question itself."""
    paths = tuple(path._replace(confidence=min(path.confidence, CONFIDENCE)) for path in reasoning.paths)
    return replace(reasoning, question=question, paths=paths, reader="model translation")


def _expressions(text: str, question: Question) -> Iterator[str]:
    stem = respell(question.stem).replace(" over ", "/")

    def as_division(node: Term) -> Term:
        # A model writes 12 / 4 for a division, and the grammar reads it as a fraction, which goes wrong differently.
        return t.Div(*node.parts) if isinstance(node, t.Frac) and show(node) not in stem else node

    try:
        term = parse(text).rewrite(as_division)
    except MathsError:
        return
    yield show(term)
