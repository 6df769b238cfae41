"""`ask`: a message that asks any chatbot for plans."""

from misstep import pipeline
from misstep.api.inputs import Sources, as_list
from misstep.api.past import examples_from, history_from
from misstep.formats.plans import read_plan_files
from misstep.formats.questions import read_questions
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import InputSource
from misstep.llm.auto.requests import PlanMessage
from misstep.pipeline.planning import Inputs


def ask(
    questions: InputSource,
    responses: Sources = None,
    *,
    bank: Sources = None,
    plans: Sources = None,
    reading: ReadOptions = AUTOMATIC,
) -> PlanMessage:
    """The message to paste into a chatbot, whose reply `generate` takes as `plans`. Nothing is sent.

    With `responses`, it also asks about the past questions that need a plan, and still holds nothing about a student.
    With `plans`, it is the follow-up: it asks only for those that are missing or malformed.
    """
    new, _ = read_questions(questions, options=reading)
    inputs = Inputs(new, history_from(responses, bank, None, reading))
    given, _ = read_plan_files(as_list(plans), inputs.all_questions, reading)
    return pipeline.plan_message(inputs.with_plans(given), examples_from(bank, reading))
