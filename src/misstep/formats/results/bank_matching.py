"""Gives a results file the stems, keys and options that it lacks or has damaged, from question banks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.banks import Bank
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import LETTERS, RawQuestion, letter_of, one_answer
from misstep.formats.results.sheet_results import MEANINGS, SheetResults
from misstep.formats.results.stripped_markup import forms, looks_damaged, loose

_AGREEMENT = 0.75
"""The share of a quiz's numbered questions that must agree with a bank, for the bank to be that quiz."""


def joined(log: SheetResults, banks: Sequence[Bank]) -> SheetResults:
    """The log with each question that a bank has as the bank has it, and its responses as the bank's options."""
    if not banks:
        return log
    matcher = _Matcher(log, banks)
    items, missed = list(log.items), []
    meanings: list[tuple[int, int, str | None]] = []
    for place, item in enumerate(log.items):
        if place not in matcher.responses:
            continue
        found = matcher.candidates(place)
        if len(found) > 1:
            items[place] = item._replace(fault="it could be any of several questions in the bank. Make them differ.")
        elif not found:
            missed.append(item.stem or item.id or f"question {item.number}")
        else:
            items[place] = _merged(item, found[0], matcher, log)
            meanings += matcher.meanings(place, found[0])
    if missed:
        log.ledger.note("", f"{len(missed)} of its questions matched none in the bank, such as {quoted(min(missed))}.")
    reason = "the export does not show which option was meant. Write the options' mathematics in LaTeX."
    return replace(log, items=items).retold(pl.DataFrame(meanings, MEANINGS, orient="row"), reason)


def _merged(item: RawQuestion, source: RawQuestion, matcher: "_Matcher", log: SheetResults) -> RawQuestion:
    if source.key and item.key and not matcher.keys_agree(item, source):
        log.ledger.note(
            "", f"the key of {quoted(source.stem)} is the bank's {quoted(source.key)}, not {quoted(item.key)}."
        )
    key = source.key or item.key
    return source._replace(
        key=key,
        stem=source.stem or item.stem,
        id=source.id or item.id,
        concept=source.concept or item.concept,
        options=source.options or (() if source.markup or item.fault else item.options),
        hidden_options=item.hidden_options and not source.markup,
        from_bank=True,
    ).with_key_spelt_out()


class _Matcher:
    """Finds a log's questions in the banks: by id, else by stem, else by their place in the quiz."""

    def __init__(self, log: SheetResults, banks: Sequence[Bank]) -> None:
        self._log, self._banks = log, banks
        self._texts = log.texts.to_list()
        self.responses: dict[int, list[int]] = dict(log.rows.group_by("item").agg(pl.col("text").unique()).iter_rows())
        self._by_id, self._by_stem = defaultdict(list), defaultdict(list)
        for source in (source for bank in banks for source in bank.items):
            self._by_id[source.id].append(source)
            for form in {loose(form) for form in self._stems(source)}:
                self._by_stem[form].append(source)
        self._by_place = self._placed()

    def candidates(self, place: int) -> list[RawQuestion]:
        """The bank's questions that an item could be. One is a match."""
        item = self._log.items[place]
        with_id = self._by_id.get(item.id, []) if item.id else []
        if item.stem or (self._log.flattening and not item.number):
            found = self._by_stem.get(loose(item.stem), [])
            found = [one for one in found if one in with_id] or [one for one in found if self._may_be(item, one)]
        elif item.id:
            found = with_id
        elif place in self._by_place:
            found = [self._by_place[place]]
        elif self._is_lettered(place):
            found = []
        else:
            found = [one for bank in self._banks for one in bank.items if one.options and self._agrees(place, one)]
        if self._is_lettered(place):
            found = [one for one in found if _has_letters(one)]
        tests: list[Callable[[RawQuestion], bool]] = [
            lambda one: self.keys_agree(item, one),
            lambda one: self._agrees(place, one),
        ]
        tests.append(lambda one: item.stem.split() in [stem.split() for stem in self._stems(one)])
        for test in tests:
            found = (len(found) > 1 and list(filter(test, found))) or found
        return list(
            {(one.stem, one.key, frozenset(one.options), one.pictures): one for one in reversed(found)}.values()
        )

    def meanings(self, place: int, source: RawQuestion) -> Iterable[tuple[int, int, str | None]]:
        """What each response to an item is in the bank's spelling, or None where the export hides that."""
        for code in self.responses[place]:
            text = self._texts[code]
            if not self._log.flattening and (text in source.options or not source.options):
                continue
            options = self._options_like(text, source)
            if len(options) > 1 or "" in options or (source.options and not options and self._is_damaged(text)):
                yield place, code, None
            elif options and options != [text]:
                yield place, code, options[0]

    def keys_agree(self, item: RawQuestion, source: RawQuestion) -> bool:
        """Whether nothing says that the two have different keys."""
        if not (item.key and source.key) or source.key in self._options_like(item.key, source):
            return True
        lettered = dict(zip(LETTERS, source.options if source.ordered else (), strict=False)).get(letter_of(item.key))
        return lettered == source.key or one_answer([item.key, source.key])

    def _is_damaged(self, text: str) -> bool:
        return bool(self._log.flattening) and looks_damaged(text)

    def _stems(self, source: RawQuestion) -> set[str]:
        return forms(source.stem, "".join(source.markup[:1]), self._log.flattening)

    def _may_be(self, item: RawQuestion, source: RawQuestion) -> bool:
        """ "Find x." with another key is another question, unless that key is an option that was marked in error."""
        if not all(self._options_like(option, source) for option in item.options if option and source.options):
            return False
        return self.keys_agree(item, source) or bool(self._options_like(item.key, source))

    def _options_like(self, text: str, source: RawQuestion) -> list[str]:
        options = source.options or (source.key,)
        markup = source.markup[1:] or [""] * len(options)
        spellings = [forms(option, html, self._log.flattening) for option, html in zip(options, markup, strict=True)]
        for alike in (str.strip, loose):
            if found := [o for o, seen in zip(options, spellings, strict=True) if alike(text) in map(alike, seen)]:
                return list(dict.fromkeys(found))
        return []

    def _is_lettered(self, place: int) -> bool:
        """Whether an item's responses are labels. A platform that exports text never gives those."""
        item = self._log.items[place]
        letters = [bool(letter_of(self._texts[code])) for code in self.responses[place]]
        return not self._log.flattening and 2 * sum(letters) >= len(letters) and bool(letter_of(item.key or "A"))

    def _agrees(self, place: int, source: RawQuestion) -> bool:
        if not self.keys_agree(self._log.items[place], source):
            return False
        if self._is_lettered(place):
            return _has_letters(source)
        chosen = source.options and self._log.flattening
        texts = (self._texts[code] for code in self.responses[place])
        fits = [bool(self._options_like(text, source)) for text in texts]
        return all(fits) if chosen else any(fits) or bool(self._log.items[place].key) or not source.options

    def _placed(self) -> dict[int, RawQuestion]:
        """Pairs numbered questions with a bank's, for each quiz that just one bank agrees with."""
        quizzes: dict[str, dict[int, int]] = defaultdict(dict)
        for place, item in enumerate(self._log.items):
            if item.number and not (item.stem or item.id):
                quizzes[item.quiz][place] = item.number
        placed: dict[int, RawQuestion] = {}
        for numbers in quizzes.values():
            fitting = [pairs for bank in self._banks if (pairs := self._pairs(numbers, bank))]
            if len(fitting) == 1:
                placed |= fitting[0]
        return placed

    def _pairs(self, numbers: dict[int, int], bank: Bank) -> dict[int, RawQuestion]:
        order = dict(enumerate(bank.items, 1))
        labelled = {
            int(n): one for one in bank.items if (n := one.id.lower().removeprefix("q")).isdecimal() and len(n) < 5
        }
        order = labelled if labelled.keys() >= set(numbers.values()) else order
        pairs = {
            place: order[number] for place, number in numbers.items() if number in order and place in self.responses
        }
        answered = [place for place in numbers if place in self.responses]
        agreeing = {place: one for place, one in pairs.items() if self._agrees(place, one)}
        checked = self._log.flattening or any(self._log.items[place].key for place in numbers)
        if len(agreeing) < _AGREEMENT * len(answered) or not (checked or len(order) == max(numbers.values())):
            return {}
        return agreeing if self._log.flattening else pairs


def _has_letters(source: RawQuestion) -> bool:
    """Whether a letter means something for a bank's question."""
    return source.ordered or not source.key or bool(letter_of(source.key))
