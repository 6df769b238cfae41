"""An option is shown only if its printed text is marked as the wrong answer that it was meant to be."""

from dataclasses import replace

import pytest
from made_up_responses import NEW, offered, sums

from misstep import pipeline
from misstep.distractors.candidates import foresee
from misstep.distractors.pool import MARKED_AT_ONCE, written_ahead
from misstep.formats.history import read_history
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.reasoner import NewPaths
from misstep.records import Question, Settings
from misstep.records.history import History


@pytest.mark.parametrize("place", [0, MARKED_AT_ONCE + 2], ids=["marked at once", "marked when it is shown"])
def test_an_option_that_is_printed_as_a_right_answer_is_shown_to_nobody(place):
    reasoning = foresee(read_problem(NEW))
    meant = list(dict.fromkeys(path.identity for path in reasoning.paths if path.identity != RIGHT))[place]
    paths = tuple(path._replace(answer="1 1/28") if path.identity == meant else path for path in reasoning.paths)

    def memo(key, make):
        return written_ahead(replace(reasoning, paths=paths), count=3) if isinstance(key, NewPaths) else make()

    run = pipeline.run([NEW], read_history([sums("A", "unscaled")]), Settings(distractors=30), memo=memo)
    texts = [option["text"] for option in offered(run, "A")]
    assert len(texts) == 30
    assert "1 1/28" not in [*texts, *(option.text for option in (*run.outcomes[0].offered, *run.outcomes[0].spare))]


def test_working_that_is_written_ahead_is_the_working_that_would_have_been_shown():
    question = Question("Work out 1/6 + 2/12", "1/3", distractors=("1/6", "0.25"))
    ahead = written_ahead(foresee(read_problem(question)), count=4)

    def outcome(reasoning):
        def memo(key, make):
            return reasoning if isinstance(key, NewPaths) else make()

        return pipeline.run([question], History(), Settings(), memo=memo).outcomes[0]

    plain = outcome(foresee(read_problem(question)))
    assert outcome(ahead) == plain
    written = {path.steps for path in ahead.paths if isinstance(path.steps, tuple)}
    assert {option.steps for option in plain.offered} <= written
    assert next(option for option in plain.offered if option.text == "1/6").steps[-1].result == "1/6"
