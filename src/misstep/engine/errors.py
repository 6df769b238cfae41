"""Saying which question was being worked on when something failed."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from misstep.problems import Problem
from misstep.records import Question

Subject = TypeVar("Subject", bound=Question | Problem)
Rest = ParamSpec("Rest")
Result = TypeVar("Result")


def names_the_question_on_error(
    function: Callable[Concatenate[Subject, Rest], Result],
) -> Callable[Concatenate[Subject, Rest], Result]:
    """Decorate a function whose first argument is a question or a problem, so that its tracebacks give the question."""

    @wraps(function)
    def wrapper(subject: Subject, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        try:
            return function(subject, *args, **kwargs)
        except Exception as error:
            question = subject.question if isinstance(subject, Problem) else subject
            error.add_note(f"Misstep was working on {question!r}.")
            raise

    return wrapper
