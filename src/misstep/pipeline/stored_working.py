"""The working behind the evidence of a run that was read back from its folder, which holds none."""

from dataclasses import replace

import polars as pl

from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.texts import read_plans
from misstep.prototypes.matching import Matcher
from misstep.reasoner import Reasoner
from misstep.records import Question, Step
from misstep.records.diagnoses import diagnosis_table
from misstep.records.run import Run


def with_working(run: Run) -> Run:
    """The run with its `working` found again, from the stems and keys in its evidence and from its plans.

    A folder does not keep a past question's `expression`, so one that needs it has no working.
    """
    evidence = diagnosis_table(run).select(pl.col("evidence").explode().drop_nulls()).unnest("evidence")
    asked = evidence.select("question_id", "question", "answer").unique(maintain_order=True).collect()
    questions = {(id_, stem): Question(stem, key, id_) for id_, stem, key in asked.iter_rows()}
    plans, reasoner = read_plans(run.plans), Reasoner(run.settings)

    def working(question_id: str, stem: str, response: str, misconception: str) -> tuple[Step, ...]:
        question = questions[question_id, stem]
        planned = replace(question, plan=plans.get(shape_code(question), ""))
        return Matcher(reasoner.past_paths(planned, [response])).working(response, misconception)

    return replace(run, working=working)
