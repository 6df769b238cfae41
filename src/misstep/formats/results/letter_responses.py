"""Responses that are letters, as from bubble sheets."""

import re
from dataclasses import replace

import polars as pl

from misstep.formats.raw_question import LETTERS, RawQuestion, letter_of
from misstep.formats.results.sheet_results import SheetResults, among

_LETTER = r"(?i)^(?:option )?\(?([A-H])[.)]?$"
_SEVERAL = r"^(?:[A-H]{2,5}|[A-Ha-h](?:\s*[,;/&+ ]\s*[A-Ha-h])+)$"


def with_letters_read(log: SheetResults) -> SheetResults:
    """The log with each letter as the option that it stands for, or as a capital if the options are unknown."""
    letters = log.texts.str.extract(_LETTER).str.to_uppercase()
    if letters.null_count() == len(letters):
        return log
    several = log.texts.str.contains(_SEVERAL)
    shares = log.rows.group_by("item").agg(share=among("text", letters.is_not_null() | several).mean())
    mostly = set(shares.filter(pl.col("share") > 0.5)["item"])
    only_letters = all(letter_of(item.key) for item in log.items if item.key)
    lettered = {place for place in mostly if _is_lettered(log.items[place], only_letters)}
    if not lettered:
        return log
    chosen = among("item", [place in lettered for place in range(len(log.items))])
    log = log.without(chosen & among("text", several), "more than one option is marked.")
    bare = [place for place in lettered if not log.items[place].ordered]
    seen = letters.gather(log.rows.filter(pl.col("item").is_in(bare))["text"].unique()).drop_nulls()
    last = max(["B", *seen, *(letter_of(log.items[place].key) for place in bare)])
    items = list(log.items)
    for place in bare:
        item = items[place]
        given = sorted(map(letter_of, item.options))
        options = given if len(given) > 1 and all(given) else LETTERS[: LETTERS.index(last) + 1]
        items[place] = item._replace(key=letter_of(item.key), options=tuple(options))
    meanings = [
        (place, letter, option)
        for place in lettered
        for letter, option in zip(
            LETTERS if items[place].ordered else items[place].options, items[place].options, strict=False
        )
        if option
    ]
    table = pl.DataFrame(meanings, {"item": pl.UInt32, "letter": pl.String, "meant": pl.String}, orient="row")
    spelt_out = among("item", [item.ordered for item in items]) & among("text", letters.is_null())
    pairs = log.rows.filter(chosen & ~spelt_out).select("item", "text").unique()
    pairs = pairs.with_columns(letter=letters.gather(pairs["text"])).join(table, on=["item", "letter"], how="left")
    return replace(log, items=items).retold(pairs.drop("letter"), "not one of the question's letters.")


def _is_lettered(item: RawQuestion, only_letters: bool) -> bool:
    """In algebra `a` is an answer, so a small letter is a label only where every key is a letter."""
    if item.ordered and item.options:
        return not any(letter_of(option) for option in item.options)
    if not item.key:
        return only_letters
    return bool(letter_of(item.key)) and (only_letters or bool(re.search("[A-H]", item.key)))
