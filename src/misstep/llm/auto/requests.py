"""The message that asks for plans. A model behind an API and a chatbot get the same one.

It holds questions, keys, the catalogue and the user's own bank. Nothing about a student ever goes into it.
"""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from misstep.engine.paths import reason
from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.texts import sentences_in
from misstep.engine.registry import CACHE_CLEARERS, RULES
from misstep.llm.similar_texts import TextIndex
from misstep.maths.stem_numbers import figures_in
from misstep.problems.fixed_options import is_closed
from misstep.problems.key import Kind
from misstep.reading import read_problem
from misstep.records import Question

RULES_BY_WORDING = 6
RULES_BY_READING = 8
"""How many ids from the catalogue are shown for each question: for their words, and for applying to its reading."""
EXAMPLES = 3
LEAST_SIMILAR, MOST_SIMILAR = 0.2, 0.9
"""An example from the bank must be this like the question. One that is liker still is the question itself."""
MOST_KNOWN_MISTAKES = 20
QUESTIONS_IN_A_MESSAGE = 30
"""A chatbot's reply to a longer message would be cut short."""


class PlanMessage(NamedTuple):
    """A message to paste into a chatbot. It asks about `questions`, and leaves `waiting` others for a follow-up."""

    text: str
    questions: tuple[Question, ...]
    waiting: int = 0


@cache
def instructions(name: str) -> str:
    return (files("misstep.llm") / "prompts" / f"{name}.md").read_text("utf-8")


def can_be_planned(question: Question) -> bool:
    """Whether a plan could add anything: the question has a usable key, and means something without its options."""
    problem = read_problem(question)
    needs_options = problem.instruction.needs_options or is_closed(question) or problem.key.kind is Kind.LETTER
    is_open = problem.instruction.may_have_many_answers and not problem.has_one_answer
    return not (problem.fault or needs_options or is_open)


def one_of_each_shape(questions: Iterable[Question]) -> list[Question]:
    """The first question of each shape that could use a plan, and that has none or a malformed one."""
    firsts: dict[str, Question] = {}
    for question in questions:
        has_a_plan = question.plan and not read_problem(question).plan_fault
        if not has_a_plan and (code := shape_code(question)) not in firsts and can_be_planned(question):
            firsts[code] = question
    return list(firsts.values())


class PlanRequests:
    """Writes requests, with examples from the questions of a `bank` that have distractors."""

    def __init__(self, bank: Sequence[Question] = ()) -> None:
        self._bank = [question for question in bank if question.distractors and not is_closed(question)]
        self._bank_index = TextIndex(question.stem for question in self._bank)

    def message(self, questions: Sequence[Question], planned: Iterable[Question] = ()) -> PlanMessage:
        """The instructions and the prompt as one text."""
        asked = tuple(questions[:QUESTIONS_IN_A_MESSAGE])
        text = f"{instructions('plan')}\n{self.prompt(asked, planned)}" if asked else ""
        return PlanMessage(text, asked, len(questions) - len(asked))

    def prompt(self, questions: Sequence[Question], planned: Iterable[Question] = ()) -> str:
        """What follows the instructions. The sentences in the plans of similar `planned` questions are to be reused."""
        ids = dict.fromkeys(id_ for question in questions for id_ in relevant_rules(question))
        shapes = set(map(shape_code, questions))
        examples = dict.fromkeys(example for question in questions for example in self._examples(question, shapes))
        parts = {
            "The catalogue": _with_meanings(ids),
            "Mistakes that are already named. Copy a sentence exactly if it fits": "\n".join(
                _known_mistakes(questions, planned)
            ),
            "Similar questions, with the wrong options that this teacher chose. Write no plans for these": "\n".join(
                f"{_quoted(example.stem)} key: {_quoted(example.key)} options: {_quoted(example.distractors)}"
                for example in examples
            ),
            "The questions": "\n".join(map(question_line, questions)),
        }
        return "\n\n".join(f"{title}:\n{text}" for title, text in parts.items() if text)

    def _examples(self, question: Question, asked_shapes: set[str]) -> list[Question]:
        nearest = self._bank_index.nearest(question.stem, 4 * EXAMPLES)
        similar = (self._bank[index] for index, cosine in nearest if LEAST_SIMILAR <= cosine <= MOST_SIMILAR)
        return [example for example in similar if shape_code(example) not in asked_shapes][:EXAMPLES]


def turns_prompt(question: Question, step: str, count: int, known_answers: Sequence[str]) -> str:
    """What follows the instructions in a search. `known_answers` are those that the plan and the rules reach."""
    parts = {
        "The catalogue": _with_meanings(dict.fromkeys(relevant_rules(question))),
        "The question": question_line(question),
        "Its plan": question.plan,
        "Known answers": _quoted(tuple(known_answers)),
    }
    sections = (f"{title}:\n{text}" for title, text in parts.items())
    return "\n\n".join([*sections, f"Write {count} more turns that change the step `{step}`."])


def question_line(question: Question) -> str:
    """A question as a model is shown it. A key in words is left out, since nothing else could check the plan."""
    problem = read_problem(question)
    unseen = [*(picture.description for picture in question.pictures), question.expression]
    parts = [f"[{shape_code(question)}] {_quoted(question.stem)}"]
    parts += [f"diagram: {_quoted(text)}" for text in unseen if text]
    if question.pictures:
        parts.append("(with a picture)")
    if numbers := figures_in(question.stem):
        parts.append("numbers: " + " ".join(f"#{position}={number}" for position, number in enumerate(numbers, 1)))
    if problem.key.kind is not Kind.WORDS:
        parts.append(f"key: {_quoted(problem.question.key)}")
    if problem.plan_fault:
        parts.append(f"(an earlier plan could not be used, because {problem.plan_fault})")
    return " ".join(parts)


def relevant_rules(question: Question) -> list[str]:
    """The ids of the general misconceptions, of those that apply to the question, and of those with its words."""
    ids, index = _catalogue()
    general = [rule.id for rule in RULES.values() if rule.topic == "multi step" and "part" not in rule.id]
    problem = read_problem(question)
    paths = reason(problem).paths if problem.is_understood else ()
    applied = list(dict.fromkeys(id_ for path in paths for id_ in path.misconceptions if id_ in RULES))
    worded = [ids[place] for place, _ in index.nearest(question.stem, RULES_BY_WORDING)]
    return [*general, *applied[:RULES_BY_READING], *worded]


def _with_meanings(ids: Iterable[str]) -> str:
    """An id alone is easily read backwards, and its turn would then be diagnosed as the opposite mistake."""
    return "\n".join(f"{id_}: {RULES[id_].misconception.name}" for id_ in ids)


def _known_mistakes(questions: Sequence[Question], planned: Iterable[Question]) -> list[str]:
    others = list({other.plan: other for other in planned if other.plan}.values())
    index = TextIndex(other.stem for other in others)
    nearest = (
        match for question in questions for match in index.nearest(question.stem, 1) if match[1] >= LEAST_SIMILAR
    )
    sentences = (sentence for place, _ in nearest for sentence in sentences_in(others[place].plan))
    return list(dict.fromkeys(sentences))[:MOST_KNOWN_MISTAKES]


@cache
def _catalogue() -> tuple[list[str], TextIndex]:
    """The rules' ids, and an index of their examples and topics in the same order."""
    texts = (f"{rule.example[0]} {rule.misconception.concept} {rule.topic}" for rule in RULES.values())
    return list(RULES), TextIndex(texts)


CACHE_CLEARERS.append(_catalogue.cache_clear)


def _quoted(text: str | tuple[str, ...]) -> str:
    """Users' text goes in as JSON, on one line. Its backslashes are left single, as a model expects of LaTeX."""
    lines = " ".join(text.split()) if isinstance(text, str) else [" ".join(option.split()) for option in text]
    return json.dumps(lines, ensure_ascii=False).replace("\\\\", "\\")
