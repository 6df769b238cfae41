"""Keys that a results file gives only through its marks."""

from collections import defaultdict
from dataclasses import replace

import polars as pl

from misstep.formats.raw_question import one_answer
from misstep.formats.results.sheet_results import MEANINGS, SheetResults


def with_keys_from_marks(log: SheetResults) -> SheetResults:
    """The log with a full-marks response as the key of each question that has none.

    A response that earned full marks is never left to look like a mistake, unless a bank has corrected the key.
    """
    if "right" not in log.rows.columns:
        return log
    marks = log.rows.drop_nulls("right").group_by("item", "text").agg(pl.col("right").mean().alias("share"), pl.len())
    earned = defaultdict(list)
    for place, code, share, count in marks.filter(pl.col("share") > 0).iter_rows():
        earned[place].append((-count, log.texts[code], code, share))
    items, accepted = list(log.items), []
    for place, found in earned.items():
        item, texts = items[place], [text for _, text, _, _ in sorted(found)]
        if item.key:
            others = (code for _, text, code, _ in found if not one_answer([item.key, text]))
            accepted += [(place, code, None) for code in others if not (item.from_bank and item.options)]
        elif not one_answer(texts):
            items[place] = item._replace(
                fault=item.fault or "different answers earned full marks. Give its key with --bank."
            )
        elif any(share < 1 for *_, share in found):
            fault = "one answer was marked both right and wrong, so the export has lost something. Pass --bank."
            items[place] = item._replace(fault=item.fault or fault)
        else:
            items[place] = item._replace(key=texts[0])
    for place, item in enumerate(items):
        if not (item.key or item.fault or item.options) and item.accepted and one_answer(item.accepted):
            items[place] = item._replace(key=item.accepted[0])  # nobody was right at the first attempt
    meanings = pl.DataFrame(accepted, MEANINGS, orient="row")
    return replace(log, items=items).retold(meanings, "it is not the key, but it earned full marks.")
