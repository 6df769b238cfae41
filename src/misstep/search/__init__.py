"""The paper's tree search, written once for every reasoner."""

from misstep.search.drivers import drive, drive_async
from misstep.search.mcts import Search, search
from misstep.search.requests import Finish, HasResult, Propose, Rate, Request, SearchReply
from misstep.search.tree import FinishedPath, SearchNode, SearchResult

__all__ = [
    "Finish",
    "FinishedPath",
    "HasResult",
    "Propose",
    "Rate",
    "Request",
    "Search",
    "SearchNode",
    "SearchReply",
    "SearchResult",
    "drive",
    "drive_async",
    "search",
]
