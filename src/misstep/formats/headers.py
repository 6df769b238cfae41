"""Recognises a column's role, such as `student` or `answer`, from the names that people give it."""

import re
from collections.abc import Mapping, Sequence

# These are the usual headers for each role. If a table has several of them, the one listed first is used.
_NAMES = {
    "student": "student, pupil, learner, child, candidate, participant, player, user",
    "student_id": "student id, pupil id, learner id, user id, student number, student no, pupil number, id number, "
    "candidate number, admission number, upn, username",
    "name": "name, student name, pupil name, learner name, full name, your name, student names, students, pupils, "
    "what is your name",
    "first_name": "first name, forename, given name",
    "last_name": "last name, surname, family name",
    "email": "email, email address, student email",
    "class": "class, class name, group, section, teaching group, form",
    "aliases": "aliases, alias, other spellings, other names, also known as, nicknames, nickname",
    "question_id": "question id, qid, item id, problem id, question number, question no",
    "question": "question, question text, stem, problem, prompt, item, questions, task",
    "answer": "correct answer, answer key, right answer, key, answer, correct option, correct response, "
    "expected answer, solution, answers",
    "response": "response, student answer, student response, pupil answer, pupil response, students answer, "
    "pupils answer, given answer, answer given, their answer, chosen answer, selected answer, responses",
    "time": "time, timestamp, date time, date, submitted, submitted at, answered at, date answered, completed",
    "concept": "concept, topic, skill",
    "expression": "expression, calculation",
    "plan": "plan",
    "tolerance": "tolerance",
    "options": "option count, number of options",
    "hand_mark": "hand mark",
}
ROLES = tuple(_NAMES)
STUDENT_ROLES = ("student", "student_id", "name", "first_name", "last_name", "email")
"""These roles say which student a row is about."""
SUMMARY_LABEL = "(?:class |overall |grand )?(?:totals?|average|mean)"
"""This pattern matches the label of a row that sums up the rows above it."""

_FIRST, _LAST = "first|given|forename", "last|family|surname"
_ASKS_FOR_A_NAME = re.compile(
    r"\b(?:your|student|pupil|learner|child|full|first|last|family)(?: s| \w+ and \w+| \w+)? name\b"
    r"|\b(?:sur|fore)name\b|^name (?:and|please|of (?:the )?(?:student|pupil))\b|^who are you$"
)
_MOST_WORDS_ASKING_FOR_A_NAME = 14
_DISTRACTOR = re.compile(r"(?:distractors?|wronganswer|incorrectanswer|wrongoption|wrong|incorrect(?=\d))(\d*|[a-h])")
_OPTION = re.compile(r"(?:options?|choices?|answer|(?=[a-h]))(\d+|[a-h])")


def fold(text: str) -> str:
    """Text without its case, spaces and punctuation, so that `Question_ID` matches `question id`."""
    return re.sub(r"[\W_]+", "", text.casefold())


_FOLDED = {role: [fold(name) for name in names.split(",")] for role, names in _NAMES.items()}


def find_roles(header: Sequence[str], named: Mapping[str, str], *, among: Sequence[str] = ROLES) -> dict[str, int]:
    """The index of each role's column. A header that the user `named` for a role is preferred to the usual ones."""
    folded = [fold(cell) for cell in header]
    roles = {role: folded.index(fold(name)) for role, name in named.items() if role in among and fold(name) in folded}

    def assign(role: str, names: Sequence[str]) -> None:
        """Gives a role the first of these columns that is free, unless it has a column already."""
        if role in roles or role not in among:
            return
        columns = [folded.index(name) for name in names if name in folded]
        if free := [column for column in columns if column not in roles.values()]:
            roles[role] = free[0]

    if "response" in folded:
        assign("answer", ["answer"])
    for role, names in _FOLDED.items():
        assign(role, names)
    assign("response", ["answer"])  # Beside "Correct answer", a plain "Answer" is the student's response.
    if "question" in roles and "response" not in roles:
        assign("question_id", ["id"])
    elif not ("question" in roles and "student" in roles):  # In a table of responses, a plain "id" numbers the rows.
        assign("student_id", ["id"])
    return roles


def name_questions(header: Sequence[str]) -> dict[str, int]:
    """The columns in which a form asks for the student's name, such as `Please type your full name`, by role."""
    roles: dict[str, int] = {}
    for column, cell in enumerate(header):
        words = re.findall(r"[^\W\d_]+", cell.casefold())
        is_short = len(words) <= _MOST_WORDS_ASKING_FOR_A_NAME and not {"points", "score", "feedback"} & set(words)
        if is_short and (asked := _ASKS_FOR_A_NAME.search(" ".join(words))):
            asks_for_first, asks_for_last = (bool(re.search(part, cell, re.I)) for part in (_FIRST, _LAST))
            is_whole = asks_for_first == asks_for_last or "full" in asked[0]
            roles.setdefault("name" if is_whole else "first_name" if asks_for_first else "last_name", column)
    return roles


def distractor_columns(header: Sequence[str]) -> list[int]:
    """The columns of the teacher's wrong options, in the order of their numbers."""
    return _in_order(_DISTRACTOR, header)


def option_columns(header: Sequence[str]) -> list[int]:
    """The columns of lettered options, which include the key, in the order of their letters."""
    columns = _in_order(_OPTION, header)
    return columns if len(columns) > 1 else []


def _in_order(pattern: re.Pattern[str], header: Sequence[str]) -> list[int]:
    labels = {column: match[1] or "" for column, cell in enumerate(header) if (match := pattern.fullmatch(fold(cell)))}
    return sorted(labels, key=lambda column: (len(labels[column]), labels[column]))
