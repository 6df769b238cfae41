"""The paper's search for the path behind one wrong answer, with a model answering its requests."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field

from misstep.engine.paths import seeded_random
from misstep.llm import roles
from misstep.llm.client import Client
from misstep.llm.roles import Line, Next
from misstep.reading import read_problem
from misstep.records import Question, Settings
from misstep.records.receipt import question_name
from misstep.search import Finish, Propose, Request, SearchReply, SearchResult, drive_async, search

MOST_TREES = 3
"""A search that keeps missing its answer grows this many trees, each with wrong steps that the others lack."""

Reconstruct = Callable[[Client, Question, str, Settings], Awaitable[Sequence[Line] | None]]
"""The working behind a wrong response to a question, or None if it is unexplained."""


async def search_path(client: Client, question: Question, response: str, settings: Settings) -> Sequence[Line] | None:
    """The paper's `Reconstruct`: the most plausible path that the tree search finds."""
    best = (await search_tree(client, question, response, settings)).best
    return best.steps if best else None


async def search_tree(client: Client, question: Question, response: str, settings: Settings) -> SearchResult[Line]:
    """The first tree that reaches the response, or else the last one grown.

    No request shows the response, so the searches of one question share every request that they have in common.
    """
    marker = read_problem(question).marker
    target = marker.identity(response)
    reasoner, random = _ModelReasoner(client, question), seeded_random(settings, question, response)
    for _ in range(MOST_TREES if settings.widening else 1):
        tree_search = search(
            lambda text: marker.identity(text) == target, settings=settings.search, random=random, is_final=_is_final
        )
        result = await drive_async(tree_search, reasoner.answer)
        if result.best or not result.root.children:
            break
    return result


@dataclass
class _ModelReasoner:
    """Answers the requests of one search. `proposed` has every step offered after each path, the correct one first."""

    client: Client
    question: Question
    proposed: dict[tuple[Line, ...], list[Line]] = field(default_factory=dict)

    async def answer(self, request: Request[Line]) -> SearchReply[Line]:
        place = question_name(self.question)
        facts = {"question": roles.stem(self.question), "steps": roles.working(request.path)}
        match request:
            case Propose(path, breadth):
                return await self._expand(path, breadth)
            case Finish():
                rollout = await self.client.ask(roles.ROLLOUT, facts, place=place)
                return rollout.steps if rollout else None
        rating = await self.client.ask(roles.RATE, facts, place=place)
        return rating.plausibility / 10 if rating else 0.0

    async def _expand(self, path: tuple[Line, ...], breadth: int) -> list[Line]:
        """The correct step, which is the same in every tree, and wrong steps that no earlier tree had here."""
        earlier = self.proposed.get(path, [])
        facts: dict[str, object] = {
            "question": roles.stem(self.question),
            "key": self.question.key,
            "steps": roles.working(path),
            "count": breadth - 1,
        }
        if tried := [line.step().text for line in earlier[1:]]:
            facts["tried"] = tried
        expansion = await self.client.ask(roles.EXPAND, facts, place=question_name(self.question))
        if expansion is None:
            return []
        known = earlier or [expansion.correct]
        new = _distinct([*known, *expansion.wrong])[len(known) :][: breadth - 1]
        self.proposed[path] = [*known, *new]
        return [known[0], *new]


def _is_final(line: Line) -> bool:
    return isinstance(line, Next) and line.final


def _distinct(lines: Sequence[Line]) -> list[Line]:
    """Drop the steps that the model repeated, because exploring one twice would only cost more calls."""
    first: dict[tuple[str, str], Line] = {}
    for line in lines:
        first.setdefault((line.work, line.result), line)
    return list(first.values())
