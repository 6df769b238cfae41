"""The distinct answers as evidence. Each is matched to its paths once, however many students gave it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Flags, Floats, Ints, Ragged, sum_by_index, sum_into_matrix
from misstep.prototypes.explanations import BELIEVABLE
from misstep.prototypes.forks import Forks
from misstep.prototypes.matches import VERDICTS, Matches
from misstep.prototypes.matching import guess_likelihood, guess_rate
from misstep.prototypes.responses import Responses
from misstep.records import PrototypeSettings, Reasoning, Verdict

# Each is indexed by the number of options.
_GUESS_LIKELIHOODS, _GUESS_RATES = (np.array([*map(chance, range(256))]) for chance in (guess_likelihood, guess_rate))


class Attribution(NamedTuple):
    """How each answer is divided among the paths that reach it. What is left over goes to a guess."""

    share: Floats  # [matches]: the probability that the answer came by this path
    likelihood: Floats  # [answers]: the chance of the answer by all its paths together
    reasoned_share: Floats  # [answers]: the probability that it came by one of its paths, and not by a guess


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """What each distinct answer says about a student who gives it."""

    forks: Forks
    is_wrong: Flags  # [answers]
    is_explainable: Flags  # [answers]: its question has a trusted reading
    is_written: Flags  # [answers]
    guess_likelihood: Floats  # [answers]
    guess_rate: Floats  # [answers]
    matches_of_answer: Ragged
    choices_of_match: Ints  # [matches]: a row of the three fields below
    misconceptions_of_choices: Ragged
    offers_of_choices: Ragged
    _columns_of_choices: Ragged
    _match_weights: Floats  # [matches]

    @classmethod
    def of(
        cls, answers: pl.DataFrame, matches: Matches, new: Sequence[Reasoning], settings: PrototypeSettings
    ) -> "Evidence":
        """The evidence in `answers`. The forks of the `new` questions are numbered too, so that they have rates."""
        misconceptions = dict(matches.misconceptions)
        for reasoning in new:
            misconceptions.update(reasoning.misconceptions)
        past_choices = matches.distinct_choices
        new_choices = (path.choices for reasoning in new for path in reasoning.paths)
        forks = Forks.of(past_choices, new_choices, misconceptions, settings)

        options = answers["options"].to_numpy()
        past_paths = forks.numbered(past_choices)
        taken = forks.misconceptions_of(past_paths)
        return cls(
            forks=forks,
            is_wrong=matches.verdicts == VERDICTS.index(Verdict.WRONG),
            is_explainable=matches.is_explainable,
            is_written=options == 0,
            guess_likelihood=_GUESS_LIKELIHOODS[options] * (1 if settings.guessing else 1e-9),
            guess_rate=_GUESS_RATES[options],
            matches_of_answer=Ragged.consecutive(matches.match_counts),
            _match_weights=matches.weights * forks.family_bonuses(taken)[matches.choices_index],
            choices_of_match=matches.choices_index,
            _columns_of_choices=forks.columns_of(past_paths),
            offers_of_choices=forks.offers_of(past_paths),
            misconceptions_of_choices=taken,
        )

    def is_explained(self, attribution: Attribution) -> Flags:
        """[answers]: whether its paths are believable. A chosen answer is judged as if it had been written."""
        return attribution.likelihood >= BELIEVABLE * (attribution.likelihood + guess_likelihood(options=0))

    def attribute(self, log_lifts: Floats) -> Attribution:
        """Divide each answer among its paths and a guess, under one prototype's `log_lifts` [columns]."""
        columns = self._columns_of_choices
        lift_of_choices = np.exp(sum_by_index(columns.row_of_value, log_lifts[columns.values], len(columns)))
        chance = self._match_weights * lift_of_choices[self.choices_of_match]
        answer = self.matches_of_answer.row_of_value
        likelihood = sum_by_index(answer, chance, len(self.matches_of_answer))
        total = likelihood + self.guess_likelihood
        return Attribution(share=chance / total[answer], likelihood=likelihood, reasoned_share=likelihood / total)

    def counts(self, responses: Responses, attribution: Attribution) -> Floats:
        """[students, columns]: how often each student went each way at the forks."""
        response, match = self.matches_of_answer.gather(responses.answer)
        student, choices = responses.student[response], self.choices_of_match[match]
        weight: Floats = attribution.share[match] * responses.weight[response]
        if responses.student_count == 1:
            # A pooled class has far more matches than distinct choices, so adding those up first saves memory.
            weight = sum_by_index(choices, weight, len(self._columns_of_choices))
            student, choices = np.zeros(len(weight), np.intp), np.arange(len(weight))
        index, column = self._columns_of_choices.gather(choices)
        shape = responses.student_count, self.forks.column_count
        return sum_into_matrix(student.take(index), column, weight.take(index), shape)

    def sightings(self, responses: Responses, attribution: Attribution) -> Floats:
        """[students, misconceptions]: how often wrong responses took each. A right response is never a sighting."""
        student, answer, weight, _ = responses.among(self.is_wrong)
        response, match = self.matches_of_answer.gather(answer)
        index, misconception = self.misconceptions_of_choices.gather(self.choices_of_match[match])
        response, match = response[index], match[index]
        student, weight = student[response], attribution.share[match] * weight[response]
        shape = responses.student_count, len(self.forks.misconceptions)
        return sum_into_matrix(student, misconception, weight, shape)
