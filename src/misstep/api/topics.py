"""`misstep.topics`: the curriculum, to browse or search."""

from misstep.quizzes.curriculum import Topic
from misstep.quizzes.curriculum.search import search as find


def topics(search: str = "", *, age: int | None = None) -> list[Topic]:
    """The topics that `quiz` can write about, or those that fit a `search`, best first.

    A search is in your own words, or is a Common Core code. With an `age` from 7 to 18, only the topics that are
    usually taught at that age are listed.
    """
    return find(search, age).listed()
