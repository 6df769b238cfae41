"""What a run would cost with a cold cache, worked out without a call."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from misstep.llm import roles
from misstep.llm.auto.exploring import BRANCH, ENACT
from misstep.llm.auto.translating import TRANSLATE, may_translate
from misstep.llm.client import Role
from misstep.llm.paper import PastResponse
from misstep.pipeline.assisting import Given, is_unread, unexplained
from misstep.records import Question, Reasoning, Settings, Usage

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


def auto_cost(past: Sequence[tuple[Reasoning, Given]], new: Sequence[Reasoning], settings: Settings) -> Usage:
    """An estimate for `assist`. It supposes that no translation succeeds and no search ends early."""
    unread = {each.question for each in (*new, *(reasoning for reasoning, _ in past)) if is_unread(each)}
    searched = {reasoning.question for reasoning, given in past if unexplained(reasoning, given)}
    fresh = {each.question for each in new} & unread
    expansions = max(1, round(PER_ITERATION[roles.EXPAND] * settings.search.iterations))
    calls: dict[Role[Any], int] = {
        TRANSLATE: sum(map(may_translate, unread)),
        BRANCH: expansions * len(searched) + len(fresh - searched),
        ENACT: len(fresh) * bool(past),
    }
    return cost(calls, unread | searched)


def cost(calls: Mapping[Role[Any], int], questions: Collection[Question]) -> Usage:
    """The tokens of so many calls to each role, about questions like these."""
    stem = sum(len(roles.stem(question)) for question in questions) / max(len(questions), 1)
    sent = sum(
        count * ((len(role.instructions) + stem) / CHARACTERS_IN_A_TOKEN + WORKING_TOKENS)
        for role, count in calls.items()
    )
    return Usage(sum(calls.values()), round(sent), sum(count * role.tokens for role, count in calls.items()))
