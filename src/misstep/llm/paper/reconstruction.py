"""The paper's search for the path behind one wrong answer, with a model answering its requests."""

from collections.abc import Awaitable, Callable, Sequence

from misstep.engine.paths import seeded_random
from misstep.llm import roles
from misstep.llm.client import Client
from misstep.llm.roles import Line, Next
from misstep.reading import read_problem
from misstep.records import Question, Settings
from misstep.search import Finish, Propose, Request, SearchReply, SearchResult, drive_async, search

Reconstruct = Callable[[Client, Question, str, Settings], Awaitable[Sequence[Line] | None]]
"""The working behind a wrong response to a question, or None if it is unexplained."""


async def search_path(client: Client, question: Question, response: str, settings: Settings) -> Sequence[Line] | None:
    """The paper's `Reconstruct`: the most plausible path that the tree search finds."""
    best = (await search_tree(client, question, response, settings)).best
    return best.steps if best else None


async def search_tree(client: Client, question: Question, response: str, settings: Settings) -> SearchResult[Line]:
    """Search for one response. It is part of every cache key, so searches share no call, but is in no prompt."""
    marker = read_problem(question).marker
    target = marker.identity(response)

    async def answer(request: Request[Line]) -> SearchReply[Line]:
        place = roles.place(question)
        facts = {"question": roles.stem(question), "steps": roles.working(request.path)}
        match request:
            case Propose(_, breadth):
                asked = {"question": facts["question"], "key": question.key, **facts, "count": breadth - 1}
                expansion = await client.ask(roles.EXPAND, asked, place=place, scope=response)
                return _distinct([expansion.correct, *expansion.wrong]) if expansion else ()
            case Finish():
                rollout = await client.ask(roles.ROLLOUT, facts, place=place, scope=response)
                return rollout.steps if rollout else None
        rating = await client.ask(roles.RATE, facts, place=place, scope=response)
        return rating.plausibility / 10 if rating else 0.0

    tree_search = search(
        lambda text: marker.identity(text) == target,
        settings=settings.search,
        random=seeded_random(settings, question, response),
        is_final=_is_final,
    )
    return await drive_async(tree_search, answer)


def _is_final(line: Line) -> bool:
    return isinstance(line, Next) and line.final


def _distinct(lines: Sequence[Line]) -> list[Line]:
    """Drop the steps that the model repeated, because exploring one twice would only cost more calls."""
    first: dict[tuple[str, str], Line] = {}
    for line in lines:
        first.setdefault((line.work, line.result), line)
    return list(first.values())
