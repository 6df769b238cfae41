"""What comes back from a handout: letters that were typed or scanned, or a platform's results."""

from collections.abc import Sequence

from misstep.formats.exports.answers.letters import read_letters
from misstep.formats.exports.answers.results import read_results
from misstep.formats.exports.answers.seats import AnswerFile, Seating
from misstep.formats.grid import read_grids
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.roster import Roster
from misstep.formats.sources import InputSource
from misstep.quizzes.handout import Handout

__all__ = ["AnswerFile", "read_answers"]


def read_answers(
    source: InputSource,
    handouts: Sequence[Handout],
    *,
    roster: Roster | None = None,
    options: ReadOptions = AUTOMATIC,
    handed_out: Sequence[Handout] = (),
) -> AnswerFile:
    """The scripts in a source, each on a sheet of one of the `handouts`. A `roster` adds other spellings of names.

    Letters with no sheet code are from those `handed_out`, if that is known. Otherwise papers are preferred to slides.
    """
    seatings = [Seating(handout, roster) for handout in handouts]
    return read_letters(read_grids(source, options), seatings, options, handed_out) or read_results(
        source, seatings, options
    )
