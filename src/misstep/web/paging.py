"""A long list, a page at a time."""

import math
import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlencode

from misstep.store.quizzes import MOST_QUESTIONS
from misstep.web.request_context import RequestContext


@dataclass(frozen=True, slots=True)
class Paging:
    """The page that a request asks for, or the nearest that there is. Other pages keep its `path` and `query`."""

    path: str
    query: dict[str, str]
    size: int
    number: int
    last: int

    @classmethod
    def of(cls, context: RequestContext, path: str, total: int, *, size: int = MOST_QUESTIONS, **query: str) -> Self:
        asked, last = context.request.query_params.get("page", ""), max(1, math.ceil(total / size))
        number = min(int(asked), last) if re.fullmatch("[1-9][0-9]{0,8}", asked) else 1
        return cls(path, {name: value for name, value in query.items() if value}, size, number, last)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def rows(self) -> slice:
        return slice(self.start, self.start + self.size)

    def address(self, number: int, **changes: object) -> str:
        return f"{self.path}?{urlencode({**self.query, 'page': number, **changes})}"
