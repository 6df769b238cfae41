"""Options that several commands take, each defined once."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

Out = Annotated[Path, Option(metavar="DIR", help="The folder to write.")]
Responses = Annotated[list[Path] | None, Option(metavar="FILE", help="Past answers. Give it again for more files.")]
Bank = Annotated[list[Path] | None, Option(metavar="FILE", help="Stems, options and keys that the answers lack.")]
Roster = Annotated[Path | None, Option(metavar="FILE", help="Ids, names and classes of the students.")]
Distractors = Annotated[int, Option(metavar="N", help="Wrong options for each question.")]
Seed = Annotated[int, Option(metavar="N", help="Fixes every random draw.")]
Method = Annotated[Literal["auto", "paper"], Option(help="The cheapest thing that works, or the published procedure.")]
Iterations = Annotated[int, Option(metavar="L", help="Iterations of each tree search.")]
Depth = Annotated[int, Option(metavar="D", help="Greatest depth of the tree.")]
Breadth = Annotated[int, Option(metavar="B", help="Children of each node.")]
Alpha = Annotated[float, Option(metavar="A", help="Weight of plausibility in the reward.")]
