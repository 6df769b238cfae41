"""The identities of many variants' responses and results, from running their problems' markers in lockstep."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from misstep.engine.paths import identity_of_result
from misstep.engine.polynomials import tidy
from misstep.engine.tree import stuck_heads
from misstep.maths.terms import Percent, Term, is_number
from misstep.problems import verdict_of
from misstep.problems.identities import identity_for
from misstep.problems.notation import Notation
from misstep.prototypes.arrays import Ints
from misstep.records import Verdict
from misstep.variants.lockstep import Table, map_in_lockstep, tables_of
from misstep.variants.numerals import Shape, answer_shape_and_digits, best_example, signs_in, terms_like
from misstep.variants.problems import ProblemParts, Problems
from misstep.variants.skeletons import put_together

_PLAIN_SIGNS = frozenset("-/ ")
"""Besides the key's own signs, a response that is read from its shape may have only these."""


class MarkedResults(NamedTuple):
    """Some of a table's results. Either they have `stuck` operations, or they have identities and shaped terms."""

    places: Ints
    stuck: frozenset[str]
    identities: list[Hashable]
    shaped: Table


class Markers:
    """The markers of many problems."""

    def __init__(self, problems: Problems) -> None:
        self._problems = problems
        # The keys of one table are written alike, so the notation of its first problem serves for all.
        first_problems = (put_together(table.skeleton, table.numbers[0].tolist()) for table in problems.tables)
        notations: list[Notation] = [parts.as_problem().notation for parts in first_problems]

        @cache
        def write(table: int, skeleton: Term, *numbers: int) -> str:
            return notations[table].as_it_stands(put_together(skeleton, numbers))

        self._write = write

    def identify_responses(self, responses: Mapping[int, Sequence[str]]) -> dict[int, dict[str, Hashable]]:
        """The identity of each response, by its question's row. One with a number that is too large is left out."""
        given = [(row, text) for row, texts in responses.items() for text in texts]
        identities: dict[int, dict[str, Hashable]] = defaultdict(dict)
        for table in self._identity_tables(given):
            for place, identity in zip(table.rows.tolist(), _identities_in(table), strict=True):
                row, text = given[place]
                identities[row][text] = identity
        return dict(identities)

    def identify_results(self, results: Table, *, is_mistaken: bool) -> Iterator[MarkedResults]:
        """What the markers make of some paths' results, whose rows are those of their questions."""
        for pairs in self._problems.paired_with(results):
            for table in map_in_lockstep(partial(_identify_result, is_mistaken=is_mistaken), pairs):
                stuck, identity, shaped = table.parts(*table.skeleton)
                yield MarkedResults(table.rows, stuck.skeleton, _identities_in(identity), shaped)

    def written(self, rows: Ints, shaped: Table) -> list[str]:
        """Some shaped terms, as each would be written for the question in its row."""
        tables = self._problems.table_of[rows].tolist()
        return list(map(self._write, tables, repeat(shaped.skeleton), *shaped.numbers.T.tolist()))

    def _identity_tables(self, given: Sequence[tuple[int, str]]) -> Iterator[Table]:
        """The identities of responses, each of which comes after its question's row. Rows are places in `given`.

        Responses are grouped by their shape and their question's table. If an example of a group is one number, the
        group is marked in lockstep. Any other response is marked by its question's own marker.
        """
        groups: dict[tuple[int, Shape | None], list[tuple[int, int, list[int]]]] = defaultdict(list)
        table_of, cached_shape_and_digits = self._problems.table_of.tolist(), cache(answer_shape_and_digits)
        for place, (row, text) in enumerate(given):
            shape, digits = cached_shape_and_digits(text)
            groups[table_of[row], shape].append((place, row, digits))

        others: list[int] = []
        for members in groups.values():
            places, rows, all_digits = zip(*members, strict=True)
            row, text = given[places[best_example(all_digits)]]
            term = self._as_one_number(row, text)
            if term and (terms := terms_like(term, text, np.array(rows), all_digits)):
                for pairs in self._problems.paired_with(terms):
                    yield from map_in_lockstep(_identify_response, pairs._replace(rows=np.array(places)[pairs.rows]))
            else:
                others += places
        marker_of = cache(self._problems.marker_of)
        yield from tables_of((place, marker_of(given[place][0]).identity(given[place][1])) for place in others)

    def _as_one_number(self, row: int, text: str) -> Term | None:
        """What a response says, if it is one number with no other signs or unit than the key's."""
        question = self._problems.questions[row]
        if not signs_in(text) <= signs_in(question.key) | _PLAIN_SIGNS:
            return None
        marker = self._problems.marker_of(row)
        term, unit, _ = marker.read(text)
        bare = marker.bare(term)
        return term if unit == marker.key.unit and is_number(bare.rate if isinstance(bare, Percent) else bare) else None


def _identities_in(table: Table) -> list[Hashable]:
    """A stand-in for each of a table's identities. It has the same verdict, and equal identities have equal ones.

    It holds the skeleton and the numbers side by side, which is quicker than putting them together.
    """
    verdict = verdict_of(table.skeleton)
    values = zip(repeat(table.skeleton, len(table.rows)), *table.numbers.T.tolist(), strict=True)
    return list(values) if verdict is Verdict.WRONG else [identity_for(verdict, value) for value in values]


def _identify_response(pair: tuple[ProblemParts, Term]) -> Hashable:
    parts, term = pair
    return parts.as_problem().marker.identity(term)


def _identify_result(pair: tuple[ProblemParts, Term], *, is_mistaken: bool) -> tuple[frozenset[str], Hashable, Term]:
    parts, result = pair
    if stuck := frozenset(stuck_heads(result)):
        return stuck, None, result
    problem, result = parts.as_problem(), tidy(result)
    return stuck, identity_of_result(problem, result, is_mistaken=is_mistaken), problem.notation.shaped(result)
