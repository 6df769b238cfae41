"""Options that several commands take, each defined once."""

from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from misstep.formats.options import ReadOptions
from misstep.records import InputError, ModelSettings, SearchSettings

Out = Annotated[Path, Option(metavar="DIR", help="The folder to write.")]
Responses = Annotated[list[Path] | None, Option(metavar="FILE", help="Past answers. Give it again for more files.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler, to share the work among machines.")]
Parquet = Annotated[bool, Option("--parquet", help="Write the students' tables as Parquet instead of JSON Lines.")]
Bank = Annotated[list[Path] | None, Option(metavar="FILE", help="Stems, options and keys that the answers lack.")]
Roster = Annotated[Path | None, Option(metavar="FILE", help="Ids, names and classes of the students.")]
Distractors = Annotated[int, Option(metavar="N", help="Wrong options for each question.")]
Students = Annotated[int | None, Option(metavar="N", help="Use a sample of this many students.")]
Seed = Annotated[int, Option(metavar="N", help="Fixes every random draw.")]
Method = Annotated[Literal["auto", "paper"], Option(help="The cheapest thing that works, or the published procedure.")]
Iterations = Annotated[int, Option(metavar="L", help="Iterations of each tree search.")]
Depth = Annotated[int, Option(metavar="D", help="Greatest depth of the tree.")]
Breadth = Annotated[int, Option(metavar="B", help="Children of each node.")]
Alpha = Annotated[float, Option(metavar="A", help="Weight of plausibility in the reward.")]

_FILES = "Reading files"
Column = Annotated[
    list[str] | None, Option(metavar="ROLE=HEADER", help="Name a column: student=Learner.", rich_help_panel=_FILES)
]
Encoding = Annotated[str | None, Option(metavar="NAME", help="Such as cp1251.", rich_help_panel=_FILES)]
DateOrder = Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read 03/04/2026.", rich_help_panel=_FILES)]
DecimalMark = Annotated[Literal["point", "comma"] | None, Option(help="The decimal mark.", rich_help_panel=_FILES)]

Model = Annotated[str | None, Option(metavar="NAME", help="provider:name, or a plain name with --base-url.")]
BaseUrl = Annotated[str | None, Option(metavar="URL", help="A Chat Completions server. MISSTEP_API_KEY is its key.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither reuse nor save the model's replies.")]
Temperature = Annotated[float | None, Option(metavar="T", help="The model's temperature, if not 0.")]
Concurrency = Annotated[int, Option(metavar="N", help="Model calls under way at once.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="How long to wait for one reply.")]
Retries = Annotated[int, Option(metavar="N", help="Further tries at a call that fails.")]
MaxCalls = Annotated[int | None, Option(metavar="N", help="Stop asking the model after this many calls.")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="Longest reply, for a model that thinks aloud.")]
DryRun = Annotated[bool, Option("--dry-run", help="Estimate the model's calls and tokens, and send none.")]

PAPER = SearchSettings()
MODEL = ModelSettings(name="defaults")


def model_settings(name: str | None, **settings: Any) -> ModelSettings | None:
    """The settings of the model that `--model` names, if it names one."""
    return None if name is None else ModelSettings(name=name, **settings)


def read_options(column: Column, encoding: Encoding, date_order: DateOrder, decimal: DecimalMark) -> ReadOptions:
    """What the options for reading files say."""
    columns = {}
    for text in column or ():
        role, _, header = map(str.strip, text.partition("="))
        if not header:
            raise InputError(f"--column is {text!r}. Write the role and the column's header, as in student=Learner.")
        columns[role] = header
    return ReadOptions(columns=columns, encoding=encoding, date_order=date_order, decimal=decimal)
