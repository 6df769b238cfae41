"""Working out, once, what a class shares: its prototype, and each new question's candidates."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from operator import add

import numpy as np
import polars as pl

from misstep.distractors.overruling import with_right_answers_vetoed
from misstep.distractors.personal_ranking import SOURCES, Ranked, Ranker, Tally, paths_of
from misstep.distractors.pool import Given, candidates_for
from misstep.pipeline.cohort import Cohort
from misstep.prototypes.evidence import Evidence
from misstep.prototypes.letters import LETTERS, Letters, is_letter, letter_number
from misstep.prototypes.matches import Matches
from misstep.prototypes.profiles import Profiler
from misstep.prototypes.rates import CLASS_PRIOR, STUDENT_PRIOR, UNMOVED, Prior, build_prototypes
from misstep.prototypes.responses import Responses
from misstep.records import Decisions, Distractor, Question, Reasoning, Settings
from misstep.records.run import Outcome


class Shared:
    """A `cohort` to apply to students, and the working that stays behind to describe what it ranks."""

    def __init__(
        self,
        past: Sequence[Question],
        answers: pl.DataFrame,
        matches: Matches,
        new: Sequence[Reasoning],
        settings: Settings,
        decisions: Decisions,
    ) -> None:
        parts, self._new = settings.prototype, new
        evidence = Evidence.gather(answers, matches, new, parts)
        built_in = Prior.of(evidence, CLASS_PRIOR if parts.class_prior else UNMOVED)
        everyone = build_prototypes(evidence, Responses.as_one(answers), built_in)
        classmates = _Classmates(past if parts.classmates else (), answers, [each.question for each in new])
        decisions = with_right_answers_vetoed(decisions, past, [reasoning.question for reasoning in new])
        rankers, self._paths = {}, {}
        for reasoning in new:
            question = reasoning.question
            candidates = candidates_for(reasoning, classmates.of(question), decisions.vetoed_for(question.id))
            rankers[question.id] = Ranker(candidates, evidence.forks, everyone, lettered=is_letter(question.key))
            self._paths[question.id] = [path for _, path in paths_of(candidates)]
        lettered = parts.habits and any(is_letter(each.question.key) for each in new)
        self.cohort = Cohort(
            settings=settings,
            rejected=decisions.rejected,
            evidence=evidence,
            prior=Prior.of(evidence, STUDENT_PRIOR, everyone),
            letters=_letters(past, answers) if lettered else None,
            rankers=rankers,
            profiler=Profiler.of(past, answers, evidence.forks.misconceptions),
        )

    def distractors(self, question_id: str, ranked: Ranked) -> tuple[Distractor, ...]:
        """The one row of `ranked`, with its working."""
        ranker, paths = self.cohort.rankers[question_id], self._paths[question_id]
        return tuple(
            Distractor(ranker.texts[path], chance, ranker.labels[path], SOURCES[source], tuple(paths[path].steps))
            for path, chance, source in zip(*(column[0].tolist() for column in ranked), strict=True)
        )

    def outcomes(self, tallies: Sequence[Sequence[Tally]]) -> tuple[Outcome, ...]:
        """The class's distractors, from each lot's tallies."""
        count, outcomes = self.cohort.settings.distractors, []
        for place, reasoning in enumerate(self._new):
            ranker = self.cohort.rankers[reasoning.question.id]
            tally = reduce(add, (each[place] for each in tallies), ranker.no_one)
            outcomes.append(
                _outcome(reasoning, self.distractors(reasoning.question.id, ranker.group(tally, count)), count)
            )
        return tuple(outcomes)


class _Classmates:
    """What the class has already answered to the new questions."""

    def __init__(self, past: Sequence[Question], answers: pl.DataFrame, new: Sequence[Question]) -> None:
        self._answers, stems = answers, {each.stem for each in new}
        self._asked: dict[tuple[str, str], list[tuple[int, Question]]] = defaultdict(list)
        for place, asked in enumerate(past):
            if asked.stem in stems:
                self._asked[asked.stem, asked.key].append((place, asked))

    def of(self, question: Question) -> Iterator[Given]:
        twins = [place for place, asked in self._asked.get((question.stem, question.key), ()) if _same(asked, question)]
        if twins:
            given = self._answers.with_row_index().filter(pl.col("question").is_in(twins))
            given = given.sort("weight", descending=True, maintain_order=True)
            yield from map(Given._make, given.select("index", "response", pl.col("options") > 0, "weight").iter_rows())


def _same(asked: Question, question: Question) -> bool:
    """A stem such as "Find x." or "Question 3" may be many questions, so a twin shares the id, or all else."""
    alike = (asked.expression, asked.pictures) == (question.expression, question.pictures)
    return asked.id == question.id or (alike and not is_letter(question.key))


def _letters(past: Sequence[Question], answers: pl.DataFrame) -> Letters:
    question = answers["question"].to_numpy().astype(np.intp)
    keys = np.array([letter_number(each.key) for each in past], np.intp)
    letter = answers["response"].replace_strict(list(LETTERS), range(len(LETTERS)), default=-1, return_dtype=pl.Int64)
    return Letters.of(question, letter.to_numpy(), keys[question], answers["weight"].to_numpy())


def _outcome(reasoning: Reasoning, offered: tuple[Distractor, ...], count: int) -> Outcome:
    group, notes = offered[:count], [reasoning.fault, reasoning.note]
    if len(group) < count and not reasoning.fault:
        notes.append(
            "There are no other believable wrong answers."
            if reasoning.reading
            else "Misstep could not read this question. Add an expression or your own distractors, or name a model."
        )
    return Outcome(
        reasoning.question,
        reasoning.reader,
        reasoning.reading,
        group,
        offered,
        " ".join(filter(None, notes)),
        understood=reasoning.trusted and not reasoning.fault,
        calculation=reasoning.calculation,
        check=reasoning.check,
    )
