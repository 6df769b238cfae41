"""The paper's tree search over a plan's steps, for wrong answers that none of its turns reaches.

A node is the plan done as far as some step, rightly or with one turn. To expand a right node, the model is asked for
new turns at the next step. The engine does every rollout, and a path is rewarded if it ends in a wanted answer. The
model is never told those answers, so it cannot bend a turn to fit one.
"""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, field, replace

from misstep.engine.paths import reason, seeded_random
from misstep.engine.plans.evaluation import run
from misstep.engine.plans.syntax import with_likelihood_at_most
from misstep.engine.plans.turns import WorkedTurn, work_turn
from misstep.llm.auto.requests import instructions, turns_prompt
from misstep.llm.client import Client, ModelCall, room_for
from misstep.problems import Problem
from misstep.reading import read_problem
from misstep.reading.plan_text import plan_for
from misstep.records import Question, Settings
from misstep.records.receipt import question_name
from misstep.search import Finish, Propose, Request, Search, drive_async, search

MOST_CALLS = 3
TURNS_FOR_EACH_BRANCH = 4
"""The paper asks for B - 1 wrong steps. A turn is one line, so this many are asked for in place of each."""
MOST_TURNS_IN_A_CALL = 10
TOKENS_IN_A_TURN = 35
MOST_LIKELY = 10
"""The likelihood, in per cent, that a turn is given at most. It was not among the first that came to mind."""
MOST_KNOWN_ANSWERS = 30


@dataclass(frozen=True, slots=True)
class _Move:
    """One step of the plan. `result` is the answer of a student who makes no further mistake."""

    result: str
    likelihood: float = 1.0
    is_wrong: bool = False


async def search_for_turns(client: Client, question: Question, responses: Collection[str], settings: Settings) -> str:
    """The question's plan, with the turns that were tried in looking for these responses.

    The turns that reached no response are kept too. Keeping only the lucky ones would overstate each as a diagnosis.
    """
    searcher = _Searcher(client, read_problem(question), settings)
    searcher.wanted = {searcher.problem.marker.identity(response) for response in responses}
    while searcher.wanted and searcher.calls < MOST_CALLS:
        plan_before = searcher.problem.question.plan
        await searcher.search_once()
        if searcher.problem.question.plan == plan_before:
            break
    return searcher.problem.question.plan


@dataclass
class _Searcher:
    client: Client
    problem: Problem
    settings: Settings
    wanted: set[Hashable] = field(default_factory=set)
    calls: int = 0

    def __post_init__(self) -> None:
        assert self.problem.plan is not None
        self._steps = [line.name for line in run(self.problem.plan)]
        self._count = min(TURNS_FOR_EACH_BRANCH * (self.settings.search.breadth - 1), MOST_TURNS_IN_A_CALL)

    async def search_once(self) -> None:
        identity, wanted = self.problem.marker.identity, set(self.wanted)
        breadth, iterations = self._count + 1, self.settings.search.iterations
        tree: Search[_Move] = search(
            lambda answer: identity(answer) in wanted,
            # Only an expansion costs a call, so each of its children is given an iteration of its own.
            settings=replace(self.settings.search, breadth=breadth, iterations=min(iterations * breadth, 10_000)),
            random=seeded_random(self.settings, self.problem.question, ""),
            is_final=lambda move: move.is_wrong,
            enough=lambda paths: wanted <= {identity(path.answer) for path in paths},
        )
        result = await drive_async(tree, self._answer)
        self.wanted -= {identity(path.answer) for path in result.paths}

    async def _answer(self, request: Request[_Move]) -> Sequence[_Move] | float:
        match request:
            case Propose(path, _):
                return await self._next_moves(len(path))
            case Finish():
                return ()  # A move's result is already that of the whole plan.
        return request.path[-1].likelihood

    async def _next_moves(self, depth: int) -> list[_Move]:
        """The right step, and new turns at it. Calls are few, so only a long plan's last steps are tried."""
        steps = self._steps[-(MOST_CALLS - self.calls + depth) :]
        if depth >= len(steps) or self.calls == MOST_CALLS:
            return []
        turns = [worked for line in await self._ask(steps[depth]) if (worked := self._add(line))]
        wrong = [_Move(worked.answer, worked.turn.likelihood, is_wrong=True) for worked in turns]
        return [_Move(self.problem.question.key), *wrong]

    async def _ask(self, step: str) -> list[str]:
        question = self.problem.question
        known = list(dict.fromkeys(path.answer for path in reason(self.problem).paths))[:MOST_KNOWN_ANSWERS]
        call = ModelCall(
            role="turns",
            instructions=f"{instructions('plan')}\n{instructions('turns')}",
            prompt=turns_prompt(question, step, self._count, known),
            max_tokens=room_for(TOKENS_IN_A_TURN * self._count),
            pictures=question.pictures,
        )
        self.calls += 1
        reply = await self.client.ask_for_text(call, place=question_name(question)) or ""
        lines = plan_for(question, reply).splitlines()
        return [with_likelihood_at_most(line, MOST_LIKELY) for line in lines if line[0].isdigit()][: self._count]

    def _add(self, line: str) -> WorkedTurn | None:
        """Add a turn to the plan, if it can be read and it ends in a wrong answer."""
        question, plan = self.problem.question, self.problem.plan
        longer = read_problem(replace(question, plan=f"{question.plan}\n{line}"))
        if plan is None or longer.plan is None or len(longer.plan.turns) == len(plan.turns):
            return None
        if worked := work_turn(longer, longer.plan.turns[-1]):
            self.problem = longer
        return worked
