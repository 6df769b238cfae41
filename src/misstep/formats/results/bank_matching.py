"""Matches a results file to question banks, which supply the stems, keys and options that it lacks or has stripped.

In this module, a `question` comes from the results, and a `candidate` or a `match` comes from a bank.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.banks import Bank
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion, all_same_answer, letter_of
from misstep.formats.results.sheet_results import REPLACEMENTS, SheetResults
from misstep.formats.results.stripped_markup import exported_spellings, looks_stripped, normalised

_BY_MARK = {"question": pl.UInt32, "text": pl.UInt32, "right": pl.Boolean, "replacement": pl.String}
_MIN_AGREEMENT = 0.75
"""A bank is taken to be a quiz if at least this share of the quiz's numbered questions agree with it."""


def with_bank_questions(results: SheetResults, banks: Sequence[Bank]) -> SheetResults:
    """Replaces each question that a bank has with the bank's version, and its responses with the bank's options."""
    if not banks:
        return results
    matcher = _Matcher(results, banks)
    questions, unmatched = list(results.questions), []
    replacements: list[tuple[int, int, str | None]] = []
    by_mark: list[tuple[int, int, bool, str]] = []
    for index, question in enumerate(results.questions):
        if not matcher.was_answered(index):
            continue
        matches = matcher.matches(index)
        if not matches:
            unmatched.append(question.stem or question.id or f"question {question.number}")
        elif len(matches) > 1:
            fault = "it could be any of several questions in the bank. Make them differ."
            questions[index] = question._replace(fault=fault)
        else:
            (match,) = matches
            if not matcher.keys_agree(question, match):
                note = f"the key of {quoted(match.stem)} is the bank's {quoted(match.key)}, not {quoted(question.key)}."
                results.import_log.note("", note)
            questions[index] = _combined(question, match)
            replacements += matcher.replacements(index, match)
            by_mark += matcher.replacements_by_mark(index, match)
    if unmatched:
        note = f"{len(unmatched)} of its questions matched none in the bank, such as {quoted(min(unmatched))}."
        results.import_log.note("", note)
    reason = "the export does not show which option was meant. Write the options' mathematics in LaTeX."
    results = replace(results, questions=questions).with_replacements(pl.DataFrame(by_mark, _BY_MARK, orient="row"), "")
    return results.with_replacements(pl.DataFrame(replacements, REPLACEMENTS, orient="row"), reason)


def _combined(question: RawQuestion, match: RawQuestion) -> RawQuestion:
    """The bank's question, with anything that it lacks taken from the results."""
    # A bank with markup always gives the options, so if it gives none, students wrote their answers.
    fallback_options = () if match.markup or question.fault else question.options
    return match._replace(
        key=match.key or question.key,
        stem=match.stem or question.stem,
        id=match.id or question.id,
        concept=match.concept or question.concept,
        plan=match.plan or question.plan,
        options=match.options or fallback_options,
        hidden_options=question.hidden_options and not match.markup,
        from_bank=True,
    ).with_key_as_option()


class _Matcher:
    """Finds a sheet's questions in the banks: by stem if it gives one, else by id, else by number in the quiz.

    An `index` is a question's index in the sheet's results.
    """

    def __init__(self, results: SheetResults, banks: Sequence[Bank]) -> None:
        self._questions, self._stripping, self._banks = results.questions, results.stripping, banks
        self._texts = results.texts.to_list()
        distinct_texts = results.rows.group_by("question").agg(pl.col("text").unique())
        self._text_indices: dict[int, list[int]] = dict(distinct_texts.iter_rows())
        self._candidates = [candidate for bank in banks for candidate in bank.questions]
        self._by_id, self._by_stem = defaultdict(list), defaultdict(list)
        for candidate in self._candidates:
            self._by_id[candidate.id].append(candidate)
            for stem in set(map(normalised, self._exported_stems(candidate))):
                self._by_stem[stem].append(candidate)
        self._by_number = self._match_numbered_questions()

    def was_answered(self, index: int) -> bool:
        return index in self._text_indices

    def matches(self, index: int) -> list[RawQuestion]:
        """The distinct questions in the banks that a question could be."""
        question = self._questions[index]
        candidates = self._look_up(index)
        if self._is_answered_in_letters(index):
            candidates = list(filter(_accepts_letters, candidates))
        tie_breakers: list[Callable[[RawQuestion], bool]] = [
            lambda candidate: self.keys_agree(question, candidate),
            lambda candidate: self._agrees(index, candidate),
            lambda candidate: question.stem.split() in [stem.split() for stem in self._exported_stems(candidate)],
            lambda candidate: all(candidate.key in self._options_like(text, candidate) for text in question.accepted),
            lambda candidate: bool(question.stem) and self._is_at_its_number(question, candidate),
        ]
        for passes in tie_breakers:
            if len(candidates) > 1:
                candidates = list(filter(passes, candidates)) or candidates
        distinct: dict[object, RawQuestion] = {}
        for candidate in candidates:
            content = candidate.stem, candidate.key, frozenset(candidate.options), candidate.pictures
            distinct.setdefault(content, candidate)
        return list(distinct.values())

    def replacements(self, index: int, match: RawQuestion) -> Iterator[tuple[int, int, str | None]]:
        """The `REPLACEMENTS` that give each response the bank's spelling, or None if the export hides what it was."""
        for text_index in self._text_indices[index]:
            text = self._texts[text_index]
            if not self._stripping and (text in match.options or not match.options):
                continue
            options = self._options_like(text, match)
            is_ambiguous = len(options) > 1 or "" in options
            is_unrecognisable = match.options and not options and self._stripping and looks_stripped(text)
            if is_ambiguous or is_unrecognisable:
                yield index, text_index, None
            elif options and options != [text]:
                yield index, text_index, options[0]

    def replacements_by_mark(self, index: int, match: RawQuestion) -> Iterator[tuple[int, int, bool, str]]:
        """Where the key and one other option are exported alike, as `x < 3` and `x > 3` are, the mark tells which."""
        if self._stripping != "tags":  # Only those platforms give a mark for each question.
            return
        for text_index in self._text_indices[index]:
            options = self._options_like(self._texts[text_index], match)
            if len(options) > 1 and match.key in options:
                yield index, text_index, True, match.key
                if len(wrong := [option for option in options if option != match.key]) == 1 and wrong[0]:
                    yield index, text_index, False, wrong[0]

    def keys_agree(self, question: RawQuestion, candidate: RawQuestion) -> bool:
        """Whether the two have the same key, in any spelling or as a letter. A missing key agrees with any."""
        if not (question.key and candidate.key) or candidate.key in self._options_like(question.key, candidate):
            return True
        return candidate.option_lettered(question.key) == candidate.key or all_same_answer(
            [question.key, candidate.key]
        )

    def _look_up(self, index: int) -> list[RawQuestion]:
        """The candidates for a question, found by the most specific thing that the results give."""
        question = self._questions[index]
        same_id = self._by_id.get(question.id, []) if question.id else []
        stem_may_have_vanished = self._stripping and not question.number
        if question.stem or stem_may_have_vanished:
            same_stem = self._by_stem.get(normalised(question.stem), [])
            if same_stem_and_id := [candidate for candidate in same_stem if candidate in same_id]:
                return same_stem_and_id
            return [candidate for candidate in same_stem if self._could_be(question, candidate)]
        if question.id:
            return same_id
        if index in self._by_number:
            return [self._by_number[index]]
        if self._is_answered_in_letters(index):
            return []
        return [candidate for candidate in self._candidates if candidate.options and self._agrees(index, candidate)]

    def _is_at_its_number(self, question: RawQuestion, candidate: RawQuestion) -> bool:
        """Whether a candidate's place in its bank is the question's number in the quiz."""
        number = question.number
        return any(
            0 < number <= len(bank.questions) and bank.questions[number - 1] is candidate for bank in self._banks
        )

    def _responses(self, index: int) -> list[str]:
        return [self._texts[text_index] for text_index in self._text_indices[index]]

    def _exported_stems(self, candidate: RawQuestion) -> set[str]:
        return exported_spellings(candidate.stem, candidate.markup[0] if candidate.markup else "", self._stripping)

    def _could_be(self, question: RawQuestion, candidate: RawQuestion) -> bool:
        """Whether a candidate with the same stem has options and a key that fit the question.

        Many questions say only "Find x.", so another key means another question. The exception is a key that is one
        of the candidate's options, since the platform may have had the wrong option marked as right.
        """
        if candidate.options and not all(
            self._options_like(option, candidate) for option in question.options if option
        ):
            return False
        return self.keys_agree(question, candidate) or bool(self._options_like(question.key, candidate))

    def _options_like(self, text: str, candidate: RawQuestion) -> list[str]:
        """The candidate's options that could have been exported as `text`. Exact matches are preferred."""
        options = candidate.options or (candidate.key,)
        markup = candidate.markup[1:] or [""] * len(options)
        exported = [
            (option, exported_spellings(option, html, self._stripping))
            for option, html in zip(options, markup, strict=True)
        ]
        for simplify in (str.strip, normalised):
            if alike := [option for option, spellings in exported if simplify(text) in map(simplify, spellings)]:
                return list(dict.fromkeys(alike))
        return []

    def _is_answered_in_letters(self, index: int) -> bool:
        """Whether at least half of a question's distinct responses are letters, and its key, if it has one, is too."""
        if self._stripping:  # These platforms export the text of an option, never its letter.
            return False
        key = self._questions[index].key
        are_letters = [bool(letter_of(text)) for text in self._responses(index)]
        return 2 * sum(are_letters) >= len(are_letters) and (not key or bool(letter_of(key)))

    def _agrees(self, index: int, candidate: RawQuestion) -> bool:
        """Whether a question's key and responses are consistent with a candidate."""
        question = self._questions[index]
        if not self.keys_agree(question, candidate):
            return False
        if self._is_answered_in_letters(index):
            return _accepts_letters(candidate)
        if not candidate.options:
            return True
        are_options = (self._options_like(text, candidate) for text in self._responses(index))
        if self._stripping:  # On a platform, a student can only choose one of the options.
            return all(are_options)
        return bool(question.key) or any(are_options)

    def _match_numbered_questions(self) -> dict[int, RawQuestion]:
        """The match for each question that has only a number, in every quiz that exactly one bank agrees with."""
        numbers_by_quiz: dict[str, dict[int, int]] = defaultdict(dict)
        for index, question in enumerate(self._questions):
            if question.number and not (question.stem or question.id):
                numbers_by_quiz[question.quiz][index] = question.number
        matches: dict[int, RawQuestion] = {}
        for numbers in numbers_by_quiz.values():
            pairings = [pairs for bank in self._banks if (pairs := self._pair_with_bank(numbers, bank))]
            if len(pairings) == 1:
                matches |= pairings[0]
        return matches

    def _pair_with_bank(self, numbers: dict[int, int], bank: Bank) -> dict[int, RawQuestion]:
        """Pairs a quiz's questions with a bank's by their `numbers`. It is empty if the bank is not that quiz."""
        by_number = _numbered_by_id(bank)
        if not by_number.keys() >= set(numbers.values()):
            by_number = dict(enumerate(bank.questions, 1))
        answered = [index for index in numbers if self.was_answered(index)]
        pairs = {index: by_number[numbers[index]] for index in answered if numbers[index] in by_number}
        agreeing = {index: candidate for index, candidate in pairs.items() if self._agrees(index, candidate)}
        if len(agreeing) < _MIN_AGREEMENT * len(answered):
            return {}
        # Without keys or the text of options, almost any bank agrees. It must then be exactly as long as the quiz.
        has_evidence = self._stripping or any(self._questions[index].key for index in numbers)
        if not has_evidence and len(by_number) != max(numbers.values()):
            return {}
        return agreeing if self._stripping else pairs


def _numbered_by_id(bank: Bank) -> dict[int, RawQuestion]:
    """The bank's questions whose ids are like `3` or `Q3`, by that number."""
    numbered = ((candidate.id.lower().removeprefix("q"), candidate) for candidate in bank.questions)
    return {int(digits): candidate for digits, candidate in numbered if digits.isdecimal() and len(digits) < 5}


def _accepts_letters(candidate: RawQuestion) -> bool:
    """Whether a letter could be a response to a bank's question."""
    return candidate.ordered or not candidate.key or bool(letter_of(candidate.key))
