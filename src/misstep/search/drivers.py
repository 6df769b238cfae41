"""Drivers run a search. They pass its requests to a reasoner, and the replies back."""

from collections.abc import Awaitable, Callable

from misstep.search.mcts import Search
from misstep.search.requests import Request, S, SearchReply
from misstep.search.tree import SearchResult


def drive(search: Search[S], answer: Callable[[Request[S]], SearchReply[S]]) -> SearchResult[S]:
    """Run a search to its end with a synchronous reasoner."""
    reply: SearchReply[S] = None
    while not isinstance(request := _advance(search, reply), SearchResult):
        reply = answer(request)
    return request


async def drive_async(search: Search[S], answer: Callable[[Request[S]], Awaitable[SearchReply[S]]]) -> SearchResult[S]:
    """Run a search to its end with an asynchronous reasoner."""
    reply: SearchReply[S] = None
    while not isinstance(request := _advance(search, reply), SearchResult):
        reply = await answer(request)
    return request


def _advance(search: Search[S], reply: SearchReply[S]) -> Request[S] | SearchResult[S]:
    try:
        return search.send(reply)
    except StopIteration as end:
        result: SearchResult[S] = end.value
        return result
