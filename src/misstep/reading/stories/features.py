"""What the network is told of a story: the words round each operand, and how each pair of operands is related."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from misstep.language.files import section
from misstep.reading.learned.text import Text, outline, root_of
from misstep.reading.learned.weights import Array, hashed
from misstep.reading.stories.operands import Operand

WINDOW = 4
"""How many words on each side of a number are features by their position."""
RELATIONS = 25


class Features(NamedTuple):
    """`owners` gives the operand that each of the `hashes` describes, and one more than the last for the question."""

    hashes: Array  # [features]
    owners: Array  # [features]
    relations: Array  # [operands, operands, RELATIONS]
    same_source: Array  # [operands, operands]


def features_of(text: Text, operands: Sequence[Operand]) -> Features:
    asked = text.things(text.question)
    marked = _marked(text, asked)
    units = {token.unit.name for token in text.tokens if token.unit} | (set(text.words) & _periods())
    sources = 1 + max(operand.source for operand in operands if operand.quantity)
    bags = [
        [*_of_a_number(text, marked, asked, operand), f"{operand.source} of {sources}"]
        if operand.quantity
        else list(_of_a_constant(operand, units, sources, asked))
        for operand in operands
    ]
    bags.append([*_of_the_question(text, marked), f"{sources} numbers"])
    owners = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    source = np.array([operand.source for operand in operands])
    hashes = hashed(feature for bag in bags for feature in bag)
    return Features(hashes, owners, _relations(text, operands), source[:, None] == source)


def _periods() -> set[str]:
    return set(map(root_of, section("words")["periods"]))


def _marked(text: Text, asked: list[str]) -> list[str]:
    """The words, with each name replaced by its place in the question, so that "than Ann" and "than Bob" differ."""
    marks = {word: f"asked {min(rank, 2)}" for rank, word in reversed(list(enumerate(asked)))}
    marks |= {asked[-1]: "asked last"} if len(asked) > 1 else {}
    return [
        marks.get(word, "thing") if names_a_thing else word
        for word, names_a_thing in zip(text.words, text.names_things, strict=True)
    ]


def _of_a_number(text: Text, marked: list[str], asked: list[str], operand: Operand) -> Iterator[str]:
    assert operand.quantity is not None
    places, unit, form = operand.quantity.places, operand.quantity.unit, operand.form
    start, last = places.start, places.stop - 1
    yield f"{form} {outline(operand.quantity.term)} {text.word(start)} {len(places)}"
    yield f"unit {unit.kind if unit else None}"
    yield f"size {round(math.log2(abs(operand.amount)))} {operand.amount % 1 == 0}"
    for offset in range(1, WINDOW + 1):
        yield f"-{offset} {text.word(start - offset)}"
        yield f"+{offset} {text.word(last + offset)}"
    yield f"+1 +2 {' '.join(marked[last + 1 : last + 3])}"
    yield f"-2 -1 {' '.join(marked[max(start - 2, 0) : start])}"
    clause, sentence = text.clause(start), text.sentence(start)
    for place in sentence:
        side = "before" if place < start else "after"
        yield f"{side} {text.words[place]}" if place in clause else f"{side} the clause {text.words[place]}"
    for place in clause[1:]:
        yield f"{'before' if place <= start else 'after'} {marked[place - 1]} {marked[place]}"
    if form != "plain":
        yield from (f"{form} {text.words[place]}" for place in (*clause, *text.question))
    yield f"{form} in the question {start in text.question} {start >= text.question.start}"
    counted, in_the_clause = _counted(text, operand), set(text.things(clause))
    yield f"{form} counts {[asked[:3].index(word) if word in asked[:3] else word in asked for word in counted]}"
    yield f"clause shares {[word in in_the_clause for word in asked[:4]]}"
    yield f"clause has others {min(len(in_the_clause - set(asked)), 4)}"
    yield f"mentions of what it counts {[min(text.words.count(word), 4) for word in counted]}"
    yield f"sentence opens {[(word in asked, min(text.words.count(word), 3)) for word in text.things(sentence)[:2]]}"


def _of_a_constant(operand: Operand, units: set[str], sources: int, asked: list[str]) -> Iterator[str]:
    yield from ("constant", f"constant {operand.amount}", f"constant {operand.amount} among {sources}")
    yield from (f"constant {operand.amount} beside {unit}" for unit in sorted(units))
    yield from (f"constant {operand.amount} asked {word}" for word in asked)


def _of_the_question(text: Text, marked: list[str]) -> Iterator[str]:
    words = text.words[text.question.start : text.question.stop]
    yield from (f"question {word}" for word in words)
    yield from (f"question {first} {second}" for first, second in pairwise(words))
    pattern = ("thing" if text.names_things[place] else text.words[place] for place in text.question)
    yield from (f"question pattern {first} {second}" for first, second in pairwise(pattern))
    yield from (f"story {word}" for word in dict.fromkeys(marked))


def _counted(text: Text, operand: Operand) -> list[str]:
    """What a number counts: its unit, or the next two words of its clause that name something."""
    if operand.quantity is None:
        return []
    places = operand.quantity.places
    if operand.quantity.unit:
        return [operand.quantity.unit.name]
    return text.things(range(places.stop, min(text.clause(places.start).stop, places.stop + WINDOW)))[:2]


def _relations(text: Text, operands: Sequence[Operand]) -> Array:
    """Facts about each ordered pair of operands: [operands, operands, RELATIONS]."""
    starts = [operand.quantity.places.start if operand.quantity else -1 for operand in operands]
    clauses, sentences = [text.clause(start) for start in starts], [text.sentence(start) for start in starts]
    column_of = {word: column for column, word in enumerate(dict.fromkeys(text.things(range(len(text.words)))))}

    def bags(word_lists: Iterator[list[str]]) -> Array:
        bag = np.zeros((len(operands), len(column_of)), np.float32)
        for row, words in enumerate(word_lists):
            for word in column_of.keys() & words:
                bag[row, column_of[word]] = 1
        return bag

    counted = bags(_counted(text, operand) for operand in operands)
    noun = bags(_counted(text, operand)[:1] for operand in operands)
    before = bags(text.things(range(clause.start, start)) for clause, start in zip(clauses, starts, strict=True))
    after = bags(text.things(range(start + 1, clause.stop)) for clause, start in zip(clauses, starts, strict=True))
    subject = bags(text.things(sentence)[:1] for sentence in sentences)
    ending = bags(text.things(clause)[-1:] for clause in clauses)
    whole = np.maximum(before, after)
    whole /= np.sqrt(whole.sum(axis=1, keepdims=True) + 1e-6)
    one_way = [counted @ before.T, counted @ (after * (1 - counted)).T, subject @ after.T, ending @ before.T]
    overlaps = [noun @ noun.T, counted @ counted.T, before @ before.T, subject @ subject.T, ending @ ending.T]
    amount = np.array([operand.amount for operand in operands])
    source = np.array([operand.source for operand in operands])
    is_stated = np.array(starts) >= 0
    are_stated, gap = is_stated[:, None] & is_stated, source - source[:, None]
    clause, sentence = (np.array([places.start for places in runs]) for runs in (clauses, sentences))
    placings = [gap == 1, gap == -1, gap > 0, clause[:, None] == clause, sentence[:, None] == sentence]
    return np.stack(
        [
            *(np.minimum(overlap, 2) for overlap in (*overlaps, *one_way, *(overlap.T for overlap in one_way))),
            whole @ whole.T,
            *(placing & are_stated for placing in placings),
            amount[:, None] == amount,
            np.tanh(np.log(np.abs(amount[:, None] / amount)) / 2),
            gap == 0,
            np.minimum(np.abs(gap), 4) / 2 * are_stated,
            (sentence[:, None] < sentence) & are_stated,
            are_stated,
        ],
        axis=-1,
        dtype=np.float32,
    )
