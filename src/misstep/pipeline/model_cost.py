"""What a run would cost with a cold cache, worked out without a call."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from misstep.llm import roles
from misstep.llm.auto.planning import TOKENS_IN_A_PLAN, batches_of
from misstep.llm.auto.requests import PlanRequests, instructions, one_of_each_shape
from misstep.llm.auto.searching import MOST_CALLS
from misstep.llm.client import Role
from misstep.llm.paper import PastResponse
from misstep.records import Question, Settings, Usage

CHARACTERS_IN_A_TOKEN = 3.3
WORKING_TOKENS = 50
"""What a prompt usually holds besides its instructions and the stem."""

# The calls in one iteration of the paper's search, when it runs to L.
PER_ITERATION: dict[Role[Any], float] = {roles.EXPAND: 0.4, roles.ROLLOUT: 0.7, roles.RATE: 1.3}


def paper_cost(
    records: Mapping[str, Sequence[PastResponse]], wanted: Collection[tuple[str, Question]], settings: Settings
) -> Usage:
    """An estimate for `run_paper`. Students with equal prototypes share calls, which it does not count on."""
    asked = {record.question for own in records.values() for record in own} | {question for _, question in wanted}
    wrong = [record for own in records.values() for record in own if not record.correct]
    # The searches of one question share most of their calls, so n of them cost about as much as √n separate ones.
    by_question = Counter(record.question for record in set(wrong))
    searches = sum(count**0.5 for count in by_question.values()) * settings.search.iterations
    calls = Counter({role: round(share * searches) for role, share in PER_ITERATION.items()})
    calls[roles.RATE] *= settings.search.alpha > 0
    calls[roles.CONCEPTS] = len(asked) * settings.concepts
    calls[roles.SUMMARISE] = len(wrong) // 2 * settings.summaries
    calls[roles.PREDICT] = len(wanted)
    return cost(calls, asked)


def auto_cost(new: Sequence[Question], unexplained: Sequence[Question], bank: Sequence[Question] = ()) -> Usage:
    """An estimate for `ask_model`. It supposes that half of the `unexplained` past questions need a search."""
    requests, usage = PlanRequests(bank), Usage()
    for batch in batches_of(one_of_each_shape([*new, *unexplained])):
        sent = len(instructions("plan") + requests.prompt(batch)) / CHARACTERS_IN_A_TOKEN
        usage += Usage(1, round(sent), len(batch) * TOKENS_IN_A_PLAN)
    searches = len(one_of_each_shape(unexplained)) * MOST_CALLS // 2
    sent = len(instructions("plan") + instructions("turns")) / CHARACTERS_IN_A_TOKEN + 2 * TOKENS_IN_A_PLAN
    return usage + Usage(searches, round(searches * sent), searches * TOKENS_IN_A_PLAN)


def cost(calls: Mapping[Role[Any], int], questions: Collection[Question]) -> Usage:
    """The tokens of so many calls to each role, about questions like these."""
    stem = sum(len(roles.stem(question)) for question in questions) / max(len(questions), 1)
    sent = sum(
        count * ((len(role.instructions) + stem) / CHARACTERS_IN_A_TOKEN + WORKING_TOKENS)
        for role, count in calls.items()
    )
    return Usage(sum(calls.values()), round(sent), sum(count * role.tokens for role, count in calls.items()))
