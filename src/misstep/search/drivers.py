"""Running a search: passing its requests to a reasoner, and the replies back."""

from collections.abc import Awaitable, Callable

from misstep.search.mcts import Search
from misstep.search.requests import Reply, Request, S
from misstep.search.tree import Result


def drive(search: Search[S], answer: Callable[[Request[S]], Reply[S]]) -> Result[S]:
    """Run a search to its end over a reasoner that answers at once."""
    reply: Reply[S] = None
    while not isinstance(request := _advance(search, reply), Result):
        reply = answer(request)
    return request


async def drive_async(search: Search[S], answer: Callable[[Request[S]], Awaitable[Reply[S]]]) -> Result[S]:
    """Run a search to its end over a reasoner that must be waited for."""
    reply: Reply[S] = None
    while not isinstance(request := _advance(search, reply), Result):
        reply = await answer(request)
    return request


def _advance(search: Search[S], reply: Reply[S]) -> Request[S] | Result[S]:
    try:
        return search.send(reply)
    except StopIteration as end:
        result: Result[S] = end.value
        return result
