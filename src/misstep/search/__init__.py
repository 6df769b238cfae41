"""The paper's tree search, written once for every reasoner."""

from misstep.search.drivers import drive, drive_async
from misstep.search.mcts import Search, search
from misstep.search.requests import Finish, HasResult, Propose, Rate, Reply, Request
from misstep.search.tree import Finished, Node, Result

__all__ = [
    "Finish",
    "Finished",
    "HasResult",
    "Node",
    "Propose",
    "Rate",
    "Reply",
    "Request",
    "Result",
    "Search",
    "drive",
    "drive_async",
    "search",
]
