"""The new questions, each with its candidates gathered and ready to be ranked."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from misstep.distractors.overruling import with_right_answers_vetoed
from misstep.distractors.personal_ranking import SOURCES, PersonalRanking, Ranked, Tally, paths_of
from misstep.distractors.pool import PastAnswer, candidates_for, working_to
from misstep.pipeline.log import Log
from misstep.prototypes.class_prototype import ClassPrototype
from misstep.prototypes.responses import asks_the_same
from misstep.records import Decisions, Distractor, Path, Question, Reasoning, Settings
from misstep.records.reasoning import UNCONFIRMED
from misstep.records.run import Outcome


@dataclass(frozen=True)
class NewQuestion:
    """Only `ranking` goes to other machines. The rest stays here, to give the working behind what it ranks."""

    reasoning: Reasoning
    ranking: PersonalRanking
    paths: Sequence[Path]  # in the order that `ranking` numbers them

    def distractors(self, ranked: Ranked) -> tuple[Distractor, ...]:
        """The first row of `ranked`, with each distractor's working."""
        return tuple(
            Distractor(
                text=self.ranking.texts[path],
                probability=probability,
                misconception=self.ranking.misconception_ids[path],
                source=SOURCES[source],
                steps=working_to(self.ranking.texts[path], self.paths[path], self.reasoning.question),
            )
            for path, probability, source in zip(*(array[0].tolist() for array in ranked), strict=True)
        )

    def outcome(self, tallies: Sequence[Tally], count: int) -> Outcome:
        """The class's best `count` distractors, from the tallies of all its students."""
        reasoning = self.reasoning
        offered, spare = map(self.distractors, self.ranking.rank_for_class(tallies, count))
        notes = [reasoning.fault, reasoning.note]
        if len(offered) < count and not reasoning.fault:
            notes.append(
                "There are no other believable wrong answers."
                if reasoning.reading
                else "Misstep could not read this question. Add an expression or your own distractors, or name a model."
            )
        understood = reasoning.trusted and not reasoning.fault
        return Outcome(
            question=reasoning.question,
            reader=reasoning.reader,
            reading=reasoning.reading,
            group=offered[:count],
            offered=offered,
            spare=spare,
            note=" ".join(filter(None, notes)),
            understood=understood,
            calculation=reasoning.calculation,
            check=reasoning.check or (() if understood else (UNCONFIRMED,)),
        )


def gather_candidates(
    new: Sequence[Reasoning], log: Log, prototype: ClassPrototype, settings: Settings, decisions: Decisions
) -> list[NewQuestion]:
    """Gather each question's candidates from its paths, its teacher, and the class's earlier responses to it."""
    questions = [reasoning.question for reasoning in new]
    decisions = with_right_answers_vetoed(decisions, log.questions, questions)
    new_questions = []
    for reasoning, copies in zip(new, _past_copies(questions, log.questions), strict=True):
        question = reasoning.question
        classmates = _answers_to(copies, log.answers) if copies and settings.prototype.classmates else []
        candidates = candidates_for(reasoning, classmates, decisions.vetoed_for(question.id))
        ranking = PersonalRanking(candidates, prototype, reasoning)
        new_questions.append(NewQuestion(reasoning, ranking, [path for _, path in paths_of(candidates)]))
    return new_questions


def _past_copies(new: Sequence[Question], past: Sequence[Question]) -> list[list[int]]:
    """For each new question, the indices of the past questions that are the same question."""
    stems = {question.stem for question in new}
    indices: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, question in enumerate(past):
        if question.stem in stems:
            indices[question.stem, question.key].append(index)
    return [
        [index for index in indices[question.stem, question.key] if asks_the_same(past[index], question)]
        for question in new
    ]


def _answers_to(question_indices: Sequence[int], answers: pl.DataFrame) -> list[PastAnswer]:
    """The distinct answers to these past questions that are evidence, commonest first."""
    rows = answers.with_row_index().filter(pl.col("question").is_in(question_indices), pl.col("weight") > 0)
    rows = rows.sort("weight", descending=True, maintain_order=True)
    return [*map(PastAnswer._make, rows.select("index", "response", pl.col("options") > 0, "weight").iter_rows())]
