"""What commands show while they work and when they are done."""

import re
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from misstep.records import Notice, Progress, Receipt, Usage

if TYPE_CHECKING:
    import rich.progress

PROGRESS_DELAY = 1.5
"""Seconds before a progress bar appears. Most runs end sooner."""
MOST_NOTICES = 10


def say(text: str = "") -> None:
    """Print a line. Users' text cannot move the cursor or recolour the terminal."""
    print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text))


def show_notices(notices: Iterable[Notice], indent: str = "  ", *, rest: str = "") -> None:
    """The first few notices, and how many more there are. `rest` says where to find those."""
    listed = list(notices)
    for notice in listed[:MOST_NOTICES]:
        say(f"{indent}{notice}")
    if len(listed) > MOST_NOTICES:
        say(f"{indent}… and {len(listed) - MOST_NOTICES:,} more{f', {rest}' if rest else ''}.")


def show_receipts(receipts: Iterable[Receipt]) -> None:
    """For each file, what was read and what was left out."""
    from misstep.reports.wording import count

    for receipt in receipts:
        amounts = {"student": receipt.students, "question": receipt.questions, "response": receipt.responses}
        read = ", ".join(count(number, noun) for noun, number in amounts.items() if number)
        say(f"Read {receipt.file} ({receipt.layout}): {read or 'nothing'}.")
        show_notices(receipt.left_out, "  left out: ")
        show_notices(receipt.notes)


def show_table(rows: Sequence[Sequence[str]]) -> None:
    """A header and rows, in columns. No line is wrapped, so that the table can be copied or searched."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    say()
    for row in rows:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def cost(usage: Usage) -> str:
    """Calls and tokens, as words in a sentence."""
    from misstep.reports.wording import count

    calls = count(usage.model_calls, "model call")
    return f"{calls}, with {usage.input_tokens:,} tokens in and {usage.output_tokens:,} out"


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each stage of long work, on standard error. If that is no terminal, a line names each stage."""
    started, stages, announced = time.monotonic(), {}, set()
    with ExitStack() as stack:

        @cache
        def bars() -> "rich.progress.Progress":
            from rich.console import Console
            from rich.progress import Progress

            return stack.enter_context(Progress(console=Console(stderr=True), transient=True))

        def report(stage: str, done: int, total: int) -> None:
            if time.monotonic() - started < PROGRESS_DELAY:
                return
            if not sys.stderr.isatty():
                if stage not in announced:
                    announced.add(stage)
                    print(f"{stage}…", file=sys.stderr)
                return
            if stage not in stages:
                stages[stage] = bars().add_task(stage)
            bars().update(stages[stage], completed=done, total=total)

        yield report
