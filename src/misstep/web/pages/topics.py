"""The curriculum's topics, to browse by age or search, each with a link to a new quiz on it."""

from itertools import groupby

from fastapi import APIRouter, Response

from misstep.quizzes.curriculum import OLDEST, YOUNGEST
from misstep.quizzes.curriculum.search import search
from misstep.store import classes
from misstep.web.request_context import Teacher

router = APIRouter(prefix="/classes/{class_id}")

_AGES = {str(age): age for age in range(YOUNGEST, OLDEST + 1)}


@router.get("/topics")
def browse(class_id: str, context: Teacher, words: str = "", age: str = "", quiz: str = "") -> Response:
    """With `quiz`, the links add questions to that draft."""
    with context.site.database.reading() as tx:
        school_class = classes.find(tx, class_id)
    found = search(words, _AGES.get(age)).listed()
    by_heading = groupby(found, key=lambda topic: "best matches" if words.strip() else topic.strand)
    groups = [(heading, list(topics)) for heading, topics in by_heading]
    values = {"words": words, "age": age, "ages": _AGES, "draft_id": quiz}
    return context.page("topics.html", school_class=school_class, groups=groups, found=len(found), **values)
