"""Options that several commands take, each defined once."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

from misstep.cli.signatures import Option
from misstep.formats.read_options import ReadOptions, day_from
from misstep.records import InputError, ModelSettings, SearchSettings

if TYPE_CHECKING:
    from misstep.api.settings import SearchOptions

Out = Annotated[Path, Option(metavar="DIR", help="The folder to write.")]
Responses = Annotated[list[Path] | None, Option(metavar="FILE", help="Past answers. Give it again for more files.")]
Dated = Annotated[
    list[str] | None, Option(metavar="FILE=DATE", help="When undated answers were given: hw.csv=2026-09-30.")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler, to share the work among machines.")]
Parquet = Annotated[bool, Option("--parquet", help="Write the students' tables as Parquet instead of JSON Lines.")]
Bank = Annotated[list[Path] | None, Option(metavar="FILE", help="Stems, options and keys that the answers lack.")]
Plans = Annotated[
    list[Path] | None, Option(metavar="FILE", help="Plans, such as a chatbot's reply to ask. Give it again for more.")
]
Roster = Annotated[Path | None, Option(metavar="FILE", help="Ids, names and classes of the students.")]
Distractors = Annotated[int, Option(metavar="N", help="Wrong options for each question.")]
Students = Annotated[int | None, Option(metavar="N", help="Use a sample of this many students.")]
Seed = Annotated[int, Option(metavar="N", help="Fixes every random draw.")]
Method = Annotated[Literal["auto", "paper"], Option(help="The cheapest thing that works, or the published procedure.")]
NoCache = Annotated[bool, Option("--no-cache", help="Neither reuse nor save the model's replies.")]
DryRun = Annotated[bool, Option("--dry-run", help="Estimate the model's calls and tokens, and send none.")]
Data = Annotated[Path | None, Option(metavar="DIR", help="Where classes and keys are kept.")]
Database = Annotated[
    str | None, Option(metavar="URL", envvar="MISSTEP_DATABASE", help="PostgreSQL, in place of SQLite.")
]
KeepBackups = Annotated[int | None, Option(metavar="DAYS", help="Delete all but this many days' backups.")]

_PAPER = SearchSettings()
_DEFAULT_MODEL = ModelSettings(name="defaults")


@dataclass
class Files:
    """How to read files whose content leaves it unclear."""

    column: Annotated[list[str] | None, Option(metavar="ROLE=HEADER", help="Name a column: student=Learner.")] = None
    encoding: Annotated[str | None, Option(metavar="NAME", help="Such as cp1251.")] = None
    date_order: Annotated[Literal["dmy", "mdy"] | None, Option(help="How to read 03/04/2026.")] = None
    decimal: Annotated[Literal["point", "comma"] | None, Option(help="The decimal mark.")] = None

    def reading(self, dated: list[str] | None = None) -> ReadOptions:
        dates = {}
        for text in dated or ():
            file, _, day = text.rpartition("=")
            if not file:
                raise InputError(f"--dated is {text!r}. Write the file and its date, as in homework.csv=2026-09-30.")
            dates[file] = day_from(day)
        columns = {}
        for text in self.column or ():
            role, _, header = map(str.strip, text.partition("="))
            if not header:
                raise InputError(
                    f"--column is {text!r}. Write the role and the column's header, as in student=Learner."
                )
            columns[role] = header
        return ReadOptions(
            columns=columns, encoding=self.encoding, date_order=self.date_order, decimal=self.decimal, dates=dates
        )


@dataclass
class Search:
    """The paper's L, D, B and α."""

    iterations: Annotated[int, Option(metavar="L", help="Iterations of each tree search.")] = _PAPER.iterations
    depth: Annotated[int, Option(metavar="D", help="Greatest depth of the tree.")] = _PAPER.depth
    breadth: Annotated[int, Option(metavar="B", help="Children of each node.")] = _PAPER.breadth
    alpha: Annotated[float, Option(metavar="A", help="Weight of plausibility in the reward.")] = _PAPER.alpha

    def options(self) -> "SearchOptions":
        return cast("SearchOptions", asdict(self))


@dataclass
class Model:
    """Which model to ask, and how."""

    model: Annotated[str | None, Option(metavar="NAME", help="provider:name, or a plain name with --base-url.")] = None
    base_url: Annotated[
        str | None, Option(metavar="URL", help="A Chat Completions server. MISSTEP_API_KEY is its key.")
    ] = None
    temperature: Annotated[float | None, Option(metavar="T", help="The model's temperature, if not 0.")] = None
    timeout: Annotated[float, Option(metavar="SECONDS", help="How long to wait for one reply.")] = (
        _DEFAULT_MODEL.timeout
    )
    retries: Annotated[int, Option(metavar="N", help="Further tries at a call that fails.")] = _DEFAULT_MODEL.retries
    max_calls: Annotated[int | None, Option(metavar="N", help="Stop asking the model after this many calls.")] = None
    max_tokens: Annotated[int | None, Option(metavar="N", help="Longest reply, for a model that thinks aloud.")] = None
    concurrency: Annotated[int, Option(metavar="N", help="Model calls under way at once.")] = _DEFAULT_MODEL.concurrency

    def settings(self, *, cache: bool = True) -> ModelSettings | None:
        """The settings of the model that is named, if one is."""
        given = asdict(self)
        name = given.pop("model")
        return None if name is None else ModelSettings(name=name, cache=cache, **given)
