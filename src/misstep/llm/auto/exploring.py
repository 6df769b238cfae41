"""The model search of `auto`: one tree for all of a question's wrong answers, and one call for each expansion."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import prod

from pydantic import Field

from misstep.engine.paths import seeded_random
from misstep.llm import roles
from misstep.llm.auto.arithmetic import checked
from misstep.llm.client import Client, Reply, ReplyText, Role
from misstep.llm.model_misconceptions import STOPS_EARLY
from misstep.llm.options import as_option, may_be_right
from misstep.llm.roles import Line, NonBlankText
from misstep.reading import read_problem
from misstep.records import Question, Settings
from misstep.search import Finish, Propose, Request, Search, SearchResult, drive_async, search

BELIEVABLE = 0.3
STOPPING = 0.5
"""The plausibility of answering with a result from part of the way through."""

ENACTED = 0.7
"""The plausibility of a mistake that someone in the class has already made."""


class Wrong(Reply):
    mistake: NonBlankText
    steps: list[Line] = Field(min_length=1)
    likely: int = Field(ge=0, le=10)


class Branches(Reply):
    concept: ReplyText
    right: list[Line] = Field(min_length=1)
    wrong: list[Wrong]


class Enacted(Reply):
    number: int
    steps: list[Line] = Field(min_length=1)


class Enactments(Reply):
    wrong: list[Enacted]


BRANCH = Role("branch", Branches, tokens=220)
ENACT = Role("enact", Enactments, tokens=200)


@dataclass(frozen=True, slots=True)
class Move:
    """A step in the tree. It carries the lines that finish it, so a rollout and a rating cost no further call."""

    line: Line
    rest: tuple[Line, ...] = ()
    mistake: str = ""
    plausibility: float = 1.0

    @property
    def result(self) -> str:
        return self.line.result

    def finish(self) -> tuple["Move", ...]:
        return tuple(Move(line, self.rest[done:]) for done, line in enumerate(self.rest, start=1))


@dataclass(frozen=True, slots=True)
class Route:
    """A model's path to a wrong answer, which is written like the key. Its mistakes are still in the model's words."""

    moves: tuple[Move, ...]
    answer: str

    @property
    def mistakes(self) -> tuple[str, ...]:
        stopped = [STOPS_EARLY] if self.moves[-1].rest else []
        return (*(move.mistake for move in self.moves if move.mistake), *stopped)

    @property
    def plausibility(self) -> float:
        return _plausibility(self.moves)


@dataclass
class Survey:
    """What a model has found of one question.

    The model is never shown the key. `right` is its correct working, and is empty unless that reaches the key, in
    which case nothing else it said is kept either.
    """

    question: Question
    concept: str = ""
    right: tuple[Line, ...] = ()
    routes: list[Route] = field(default_factory=list)
    tree: SearchResult[Move] | None = None

    def __post_init__(self) -> None:
        self.marker = read_problem(self.question).marker

    def reaches(self, response: str) -> bool:
        return any(self.marker.identity(route.answer) == self.marker.identity(response) for route in self.routes)

    def add(self, moves: tuple[Move, ...]) -> None:
        """Keep a path if it is believable, new, and ends in an answer that is fit to be an option."""
        if _plausibility(moves) >= BELIEVABLE and (answer := as_option(read_problem(self.question), moves[-1].result)):
            route = Route(moves, answer)
            if route.mistakes and all((old.answer, old.mistakes) != (answer, route.mistakes) for old in self.routes):
                self.routes.append(route)


async def explore(
    client: Client, question: Question, responses: Collection[str], settings: Settings, *, options: int = 0
) -> Survey:
    """Search until each wrong response has a believable path and there are `options` different wrong answers."""
    survey = Survey(question)

    def enough(_: object) -> bool:
        different = {survey.marker.identity(route.answer) for route in survey.routes}
        return len(different) >= options and all(map(survey.reaches, responses))

    async def answer(request: Request[Move]) -> Sequence[Move] | float:
        match request:
            case Propose(path, breadth):
                return await _branch(client, survey, path, breadth - 1, stops=settings.search.terminals)
            case Finish(path):
                return path[-1].finish()
        return _plausibility(request.path)

    # A response that is reached needs no more search, so none earns a reward: plausibility alone steers the tree.
    # It is a step broader than the paper's, since a question usually has three wrong options to explain.
    found: Search[Move] = search(
        lambda _: False,
        settings=replace(settings.search, breadth=min(settings.search.breadth + 1, 20)),
        random=seeded_random(settings, question, ""),
        is_final=lambda move: not move.rest or move.plausibility < BELIEVABLE,
        enough=enough,
    )
    survey.tree = await drive_async(found, answer)
    return survey


async def enact(client: Client, survey: Survey, mistakes: Sequence[str]) -> None:
    """In one call, add the path that each of these mistakes would take through a surveyed question."""
    numbered = dict(enumerate(mistakes, start=1))
    facts = {"question": roles.stem(survey.question), "right": roles.working(survey.right), "mistakes": numbered}
    reply = await client.ask(ENACT, facts, place=roles.place(survey.question))
    for each in reply.wrong if reply else ():
        if each.number in numbered and (lines := checked(each.steps)):
            first = Move(lines[0], lines[1:], numbered.pop(each.number), ENACTED)
            survey.add((first, *first.finish()))


async def _branch(client: Client, survey: Survey, path: tuple[Move, ...], count: int, *, stops: bool) -> list[Move]:
    facts = {"question": roles.stem(survey.question), "steps": roles.working([m.line for m in path]), "count": count}
    reply = await client.ask(BRANCH, facts, place=roles.place(survey.question))
    if reply is None:
        return []
    right = checked(reply.right)
    if not path:
        if not right or not may_be_right(read_problem(survey.question), right[-1].result):
            return []
        survey.concept, survey.right = survey.question.concept or reply.concept.casefold(), right
    moves = [Move(right[0], right[1:])] if right else []
    for wrong in reply.wrong[:count]:
        if lines := checked(wrong.steps):
            moves.append(Move(lines[0], lines[1:], wrong.mistake, wrong.likely / 10))
    for move in moves:
        for ending in _endings(move, stops=stops):
            survey.add((*path, *ending))
    return moves


def _endings(move: Move, *, stops: bool) -> Iterator[tuple[Move, ...]]:
    """A move carried through to its answer and, with `stops`, to each result before that which is no equation."""
    yield (whole := (move, *move.finish()))
    if stops:
        yield from (whole[:length] for length in range(1, len(whole)) if "=" not in whole[length - 1].result)


def _plausibility(moves: Sequence[Move]) -> float:
    return prod(move.plausibility for move in moves) * (STOPPING if moves[-1].rest else 1)
