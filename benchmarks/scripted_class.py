"""A simulated class and a scripted model that knows its questions. They measure cost and plumbing, never accuracy."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import comb, perm
from random import Random
from typing import Any

from model_server import Received

WRONG_SHARE = 0.4
STEPS = 3
"""The lines in the scripted working. With three, a search takes about as many calls as it does with SmolLM3 3B."""


@dataclass(frozen=True)
class Topic:
    """A kind of question in two numbers. `answers` gives the key, then a wrong option for each of `mistakes`.

    `formulas` gives the same four as a plan would write them.
    """

    concept: str
    stem: str
    answers: Callable[[int, int], tuple[object, ...]]
    formulas: tuple[str, str, str, str]
    mistakes: tuple[str, str, str] = ("adds instead of multiplying", "leaves out one of the quantities", "guesses")


# The exact reasoner reads these.
WRITTEN = [
    Topic(
        "adding fractions",
        "1/{a} + 1/{b}",
        lambda a, b: (f"{a + b}/{a * b}", f"2/{a + b}", f"2/{a * b}", f"1/{a + b}"),
        ("#1/#2 + #3/#4", "frac(#1 + #3, #2 + #4)", "frac(#1 + #3, #2 * #4)", "frac(#1, #2 + #4)"),
    ),
    Topic(
        "order of operations",
        "{a} + {b} × 3",
        lambda a, b: (a + b * 3, (a + b) * 3, a + b + 3, a * b * 3),
        ("#1 + #2 * #3", "(#1 + #2) * #3", "#1 + #2 + #3", "#1 * #2 * #3"),
    ),
    Topic(
        "negative numbers",
        "{a} - (-{b})",
        lambda a, b: (a + b, a - b, -a - b, b - a),
        ("#1 + #2", "#1 - #2", "-#1 - #2", "#2 - #1"),
    ),
]
# These need a plan, within whose steps the rules can go wrong. They are in German, which no reader knows.
WORDED = [
    Topic(
        "word problems",
        "Eine Kiste enthält {a} Flaschen. Wie viele sind in {b} Kisten, nachdem 4 Flaschen zerbrochen sind?",
        lambda a, b: (a * b - 4, a * b, a + b - 4, a * b + 4),
        ("#1 * #2 - #3", "#1 * #2", "#1 + #2 - #3", "#1 * #2 + #3"),
    )
]
# Only a plan's own turns can explain these.
UNREADABLE = [
    Topic(
        "combinations",
        "Ein Verein hat {b} Frauen und {a} Männer. Auf wie viele Arten kann er eine Dreiergruppe auswählen?",
        lambda a, b: (comb(a + b, 3), perm(a + b, 3), 3 * (a + b), comb(b, 3)),
        ("choose(#1 + #2, 3)", "6 * choose(#1 + #2, 3)", "3 * (#1 + #2)", "choose(#1, 3)"),
        ("counts ordered selections", "multiplies the total by the size of the group", "chooses from one part only"),
    ),
    Topic(
        "edges of a graph",
        "Ein vollständiger Graph hat {a} rote und {b} blaue Knoten. Wie viele Kanten hat er?",
        lambda a, b: (comb(a + b, 2), perm(a + b, 2), (a + b) ** 2, a * b),
        ("choose(#1 + #2, 2)", "2 * choose(#1 + #2, 2)", "(#1 + #2)^2", "#1 * #2"),
        ("counts each edge twice", "joins each vertex to itself", "counts only edges between the parts"),
    ),
    Topic(
        "counting subsets",
        "Die disjunkten Mengen A und B haben {a} und {b} Elemente. Wie viele echte Teilmengen hat ihre Vereinigung?",
        lambda a, b: (2 ** (a + b) - 1, 2 ** (a + b), (a + b) ** 2 - 1, 2**a + 2**b - 1),
        ("2^(#1 + #2) - 1", "2^(#1 + #2)", "(#1 + #2)^2 - 1", "2^#1 + 2^#2 - 1"),
        ("includes the whole set among the proper subsets", "swaps the base and the exponent", "adds the powers"),
    ),
]
# About seven in ten teacher-written questions can be read by rule.
SCHOOL = [*WRITTEN, *WORDED, *WRITTEN, *WORDED, WRITTEN[0], UNREADABLE[0]]
SUBJECTS = {"school": SCHOOL, "unreadable": UNREADABLE}


class ScriptedClass:
    """Rows for `generate`, and `answer` for a `ModelServer`. The questions do not depend on the number of students.

    Of a question's three wrong options the model finds the first at once and the second a step further down. It never
    finds the third, so searches run to their limit, which is the worst case for `auto`.
    """

    def __init__(self, topics: list[Topic], students: int = 30, past: int = 57, new: int = 10) -> None:
        pairs = [(a, a + gap) for gap in range(1, 9) for a in range(3, 13)]
        self._known: dict[str, tuple[Topic, list[str]]] = {}
        rows = []
        for number, (a, b) in enumerate(pairs[: past + new]):
            topic = topics[number % len(topics)]
            key, *wrong = answers = [str(answer) for answer in topic.answers(a, b)]
            self._known[stem := topic.stem.format(a=a, b=b)] = topic, answers
            options = {f"distractor_{place}": text for place, text in enumerate(wrong, start=1)}
            rows.append({"question_id": f"q{number:02}", "question": stem, "answer": key, **options})
        self.questions = [{name: row[name] for name in ("question_id", "question", "answer")} for row in rows[past:]]
        self.responses = []
        for student in range(students):
            chance = Random(student)
            for row in rows[:past]:
                given = row[f"distractor_{1 + student % 3}" if chance.random() < WRONG_SHARE else "answer"]
                self.responses.append({"student": f"Student {student:03}", **row, "response": given})

    def answer(self, request: Received) -> object:
        return self._plans(request) if request.role in ("plan", "turns") else self._papers_reply(request)

    def _plans(self, request: Received) -> str:
        """A plan has a turn for the first mistake, and a search finds the second."""
        lines = []
        for code, stem in re.findall(r'(?m)^(\[\w+\]) "(.*?)" ', request.prompt):
            topic, _ = self._known[stem]
            way = 1 if request.role == "plan" else 2
            steps = [f"topic {topic.concept}", f"answer = {topic.formulas[0]}"] if request.role == "plan" else []
            lines += [code, *steps, f"60% answer = {topic.formulas[way]} // {topic.mistakes[way - 1]}"]
        return "\n".join(lines)

    def _papers_reply(self, request: Received) -> dict[str, Any]:
        facts = request.facts
        if request.role == "summarise":
            topic, answers = self._known[facts["wrong"][0]["question"]]
            return {"misconception": f"Often {topic.mistakes[answers.index(facts['wrong'][0]['response']) - 1]}."}
        topic, answers = self._known[facts["question"]]
        steps = facts.get("steps", [])
        ending = next((int(line["work"][-1]) for line in steps if line["work"][-1].isdigit()), None)

        def lines(way: int) -> list[dict[str, str]]:
            """The rest of the working. Way 0 makes no new mistake, and any other is the last character of `work`."""
            reached = way if ending is None and way == len(steps) + 1 else None if way else ending or 0
            answer = answers[reached] if reached is not None and reached < 3 else str(9000 + 10 * len(steps) + way)
            mark = "" if not way else f" in way {reached or 9}"
            results = [str(8000 + 100 * n + 10 * len(steps) + way) for n in range(len(steps) + 1, STEPS)] + [answer]
            return [{"work": f"combine the numbers{mark}", "result": result} for result in results]

        def named(way: int) -> str:
            return topic.mistakes[way - 1] if way == len(steps) + 1 else "copies a number wrongly"

        ways = range(1, facts.get("count", 0) + 1)
        match request.role:
            case "concepts":
                return {"concepts": [topic.concept, "calculation"]}
            case "expand":
                final = {"final": len(steps) + 1 >= STEPS}
                wrong = [{"mistake": named(way), **lines(way)[0], **final} for way in ways]
                return {"correct": lines(0)[0] | final, "wrong": wrong}
            case "rollout":
                return {"steps": lines(0)}
            case "rate":
                return {"plausibility": 7}
            case "io" | "cot":
                return {"thinking": "", "steps": [{"work": "combine the numbers", "result": facts["response"]}]}
        told = str(facts.get("student")).casefold()
        for way, mistake in enumerate(topic.mistakes, start=1):
            if mistake in told:
                return {"mistake": mistake, "steps": [{"work": "combine the numbers", "result": answers[way]}]}
        return {"steps": lines(1)}
