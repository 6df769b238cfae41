"""The curriculum's topics, to browse by age or search, each with a link to a new quiz on it."""

from itertools import groupby

from fastapi import APIRouter, Response

from misstep.quizzes.curriculum import AGES
from misstep.quizzes.curriculum.search import search
from misstep.store import classes
from misstep.web.request_context import Teacher

router = APIRouter(prefix="/classes/{class_id}")

_AGES = {str(age): age for age in AGES}


@router.get("/topics")
def browse(class_id: str, context: Teacher, words: str = "", age: str = "", quiz: str = "") -> Response:
    """With `quiz`, the links add questions to that draft."""
    with context.site.database.reading() as tx:
        school_class = classes.find(tx, class_id)
    searched = search(words, _AGES.get(age))
    found = searched.listed()
    by_heading = groupby(found, key=lambda topic: "best matches" if words.strip() else topic.strand)
    for_the_links = {"quiz": quiz, "age": searched.ages[-1] if searched.ages else ""}
    return context.page(
        "topics.html",
        school_class=school_class,
        groups=[(heading, list(topics)) for heading, topics in by_heading],
        found=len(found),
        words=words,
        age=age,
        ages=_AGES,
        draft_id=quiz,
        carried={name: value for name, value in for_the_links.items() if value},
    )
