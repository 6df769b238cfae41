"""Many plans in one text: a chatbot's reply, a teacher's file, or the plans that a run has kept."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from unicodedata import normalize

from misstep.engine.plans.shapes import CODE_LENGTH, shape_code
from misstep.engine.plans.syntax import PLAN_LINE
from misstep.engine.registry import RULES
from misstep.maths.stem_numbers import figures_in
from misstep.records import InputError, Question

LONGEST_TEXT = 20_000_000

Plans = Mapping[str, str]
"""The text of each plan, under the code of its question's shape."""

_HEADING = re.compile(rf"(?i)(?:(?:question|plan|q)\W*\d*\W*)?\[([0-9a-f]{{{CODE_LENGTH}}})\].*|question: *(.+)")
_TOPIC = re.compile(r"(?m)^(topic )(?!=)(.+)")
_LABEL = re.compile(r"(?m)^(\d[^\n]*?// *)(.+)")
# What chatbots put round a line, and in place of plain characters.
_DECORATION = re.compile(r"^(?:[>\s]|[-•*] |#+ |\d+[.)] )*|`+|^\*\*|(?<=%)\*\*|\*\*$|\*\*(?=[:\s]*$)|\\(?=[_*#%\[\]])")
_TYPOGRAPHY = str.maketrans("“”„″％＝＃\u00a0\u202f", '""""%=#  ')


def read_plans(text: str, questions: Sequence[Question] = ()) -> dict[str, str]:
    """The plans in a text. Whatever is not a heading or a line of a plan is passed over, and a later plan wins.

    A plan is taken to be for the numbers of the first of `questions` that has its shape, unless it says otherwise.
    """
    if len(text) > LONGEST_TEXT:
        raise InputError(f"The plans are longer than {LONGEST_TEXT:,} characters. Give only those that are needed.")
    stems = {shape_code(question): question.stem for question in reversed(questions)}
    codes = {"".join(question.stem.split()): shape_code(question) for question in reversed(questions)}
    plans = {}
    for heading, lines in _sections(text):
        code = heading[1].lower() if heading[1] else codes.get("".join(heading[2].split()))
        code = code or shape_code(Question(heading[2], ""))
        stem = heading[2] or stems.get(code, "")
        if (numbers := figures_in(stem)) and not any(line.startswith("numbers ") for line in lines):
            lines.insert(0, f"numbers {', '.join(numbers)}")
        plans[code] = "\n".join(lines)
    return plans


def write_plans(questions: Iterable[Question]) -> str:
    """The questions' plans, each once, as a text that a teacher can correct and that `read_plans` reads back."""
    planned = {shape_code(question): question for question in reversed(list(questions)) if question.plan}
    sections = (f"[{code}] {' '.join(question.stem.split())}\n{question.plan}\n" for code, question in planned.items())
    return "\n".join(reversed(list(sections)))


def with_unused(written: str, plans: Plans) -> str:
    """The text of `write_plans`, with the plans that it lacks. A file that is read and rewritten then loses none."""
    used = read_plans(written)
    return "\n".join(
        filter(None, [written, *(f"[{code}]\n{plan}\n" for code, plan in plans.items() if code not in used)])
    )


def topic_of(plan: str) -> str:
    return match[2].casefold() if (match := _TOPIC.search(plan)) else ""


def sentences_in(plan: str) -> list[str]:
    """The labels of a plan's turns that are not in the catalogue."""
    return [match[2] for match in _LABEL.finditer(plan) if match[2] not in RULES]


def reworded(plan: str, topic: Callable[[str], str], label: Callable[[str], str]) -> str:
    """A plan with other words for its topic and for its turns' labels."""
    plan = _TOPIC.sub(lambda match: match[1] + topic(match[2].casefold()), plan)
    return _LABEL.sub(lambda match: match[1] + label(match[2]), plan)


def _sections(text: str) -> Iterator[tuple[re.Match[str], list[str]]]:
    heading, lines = None, list[str]()
    for line in normalize("NFC", text).translate(_TYPOGRAPHY).splitlines():
        line = _DECORATION.sub("", _DECORATION.sub("", line.strip())).strip()
        if next_heading := _HEADING.fullmatch(line):
            if heading and lines:
                yield heading, lines
            heading, lines = next_heading, []
        elif PLAN_LINE.match(line):
            lines.append(line)
    if heading and lines:
        yield heading, lines
