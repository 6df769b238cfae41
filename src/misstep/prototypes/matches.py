"""The reasoning behind past questions, reduced to arrays. Only the paths that match a response are kept."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from misstep.problems import verdict_of
from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged
from misstep.prototypes.forks import Choices
from misstep.prototypes.forms import NO_FORMS, NO_KIND, forms_of, kind_of
from misstep.prototypes.matching import Matcher
from misstep.prototypes.responses import Answer
from misstep.records import Misconception, Notice, Reasoning, Verdict
from misstep.records.receipt import faults

VERDICTS = list(Verdict)
_BY_ANSWER = ("verdicts", "is_explainable", "question_kinds", "forms", "match_counts")
"""The fields of `Matches` that have a row for each answer."""


@dataclass(frozen=True, kw_only=True)
class Matches:
    """All that prototypes need from the reasoning behind some answers. It is small enough to pass between processes."""

    verdicts: NDArray[np.uint8]  # [answers]: an index into `VERDICTS`. Every answer to a faulty question is void.
    is_explainable: Flags  # [answers]: its question has a trusted reading
    question_kinds: NDArray[np.uint32]  # [answers, 2]: the `QuestionKind` of its question
    forms: NDArray[np.uint8]  # [answers, facets]
    match_counts: Ints  # [answers]: how many of the matches belong to each answer, in order
    weights: Floats  # [matches]
    choices_index: Ints  # [matches]: an index into `distinct_choices`
    distinct_choices: Sequence[Choices]
    misconceptions: Mapping[str, Misconception]
    faults: Sequence[Notice]

    @classmethod
    def of(cls, questions: Iterable[tuple[Reasoning, Iterable[Answer]]]) -> "Matches":
        """Match some questions' distinct answers to their paths. No reasoning is kept once it has been read."""
        verdicts, is_explainable, kinds, forms, match_counts, weights, choices_index = [], [], [], [], [], [], []
        index_of: dict[Choices, int] = {}
        misconceptions: dict[str, Misconception] = {}
        notices: list[Notice] = []
        for reasoning, answers in questions:
            matcher, kind, key, is_trusted = (
                Matcher(reasoning),
                kind_of(reasoning),
                reasoning.question.key,
                reasoning.trusted,
            )
            misconceptions.update(reasoning.misconceptions)
            notices += faults([reasoning], "past question")
            for response, options in answers:
                verdict = Verdict.VOID if reasoning.fault else verdict_of(matcher.identity(response))
                is_evidence = verdict in (Verdict.RIGHT, Verdict.WRONG)
                matches = matcher.matches(response, written=not options) if is_evidence else []
                verdicts.append(VERDICTS.index(verdict))
                is_explainable.append(is_trusted)
                kinds.append(kind)
                forms.append(NO_FORMS if kind == NO_KIND else forms_of(response, key))
                match_counts.append(len(matches))
                for path, fit in matches:
                    weights.append(path.weight * path.confidence * fit)
                    choices_index.append(index_of.setdefault(path.choices, len(index_of)))
        return cls(
            verdicts=np.array(verdicts, np.uint8),
            is_explainable=np.array(is_explainable, np.bool_),
            question_kinds=np.array(kinds, np.uint32).reshape(-1, len(NO_KIND)),
            forms=np.array(forms, np.uint8).reshape(-1, len(NO_FORMS)),
            match_counts=np.array(match_counts, np.intp),
            weights=np.array(weights),
            choices_index=np.array(choices_index, np.intp),
            distinct_choices=list(index_of),
            misconceptions=misconceptions,
            faults=notices,
        )

    def of_answers(self, rows: Ints) -> "Matches":
        """The matches of some of the answers, without the faults of their questions."""
        _, matches = Ragged.consecutive(self.match_counts).gather(rows)
        used, choices_index = np.unique(self.choices_index[matches], return_inverse=True)
        return replace(
            self,
            **{name: getattr(self, name)[rows] for name in _BY_ANSWER},
            weights=self.weights[matches],
            choices_index=choices_index,
            distinct_choices=[self.distinct_choices[index] for index in used],
            faults=(),
        )

    @classmethod
    def concatenate(cls, parts: Iterable["Matches"]) -> "Matches":
        """The matches of several questions, one after another. Only each part's arrays are kept while this runs."""
        index_of: dict[Choices, int] = {}
        misconceptions: dict[str, Misconception] = {}
        notices: list[Notice] = []
        arrays = []
        for part in chain([cls.of([])], parts):
            renumbered = np.array([index_of.setdefault(path, len(index_of)) for path in part.distinct_choices], np.intp)
            arrays.append([*(getattr(part, name) for name in _BY_ANSWER), part.weights, renumbered[part.choices_index]])
            misconceptions.update(part.misconceptions)
            notices += part.faults
        *by_answer, weights, choices_index = map(np.concatenate, zip(*arrays, strict=True))
        return cls(
            **dict(zip(_BY_ANSWER, by_answer, strict=True)),
            weights=weights,
            choices_index=choices_index,
            distinct_choices=list(index_of),
            misconceptions=misconceptions,
            faults=notices,
        )
