"""What people call their columns."""

import re
from collections.abc import Mapping, Sequence

# A role's own name comes first, and an earlier name beats a later one.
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
    "options": "option count, number of options",
    "hand_mark": "hand mark",
}
ROLES = tuple(_NAMES)
STUDENT_ROLES = ("student", "student_id", "name", "first_name", "last_name", "email")
"""The roles that say who a row is about."""
FOOTER = "(?:class |overall |grand )?(?:totals?|average|mean)"
"""What people call a row that sums up those above it."""

_DISTRACTOR = re.compile(r"(?:distractors?|wronganswer|incorrectanswer|wrongoption|wrong|incorrect(?=\d))(\d*|[a-h])")
_OPTION = re.compile(r"(?:options?|choices?|answer|(?=[a-h]))(\d+|[a-h])")


def fold(text: str) -> str:
    """Text without its case, spaces and punctuation, so that `Question_ID` is `question id`."""
    return re.sub(r"[\W_]+", "", text.casefold())


_FOLDED = {role: [fold(name) for name in names.split(",")] for role, names in _NAMES.items()}


def find_roles(header: Sequence[str], named: Mapping[str, str], *, among: Sequence[str] = ROLES) -> dict[str, int]:
    """Each role's place in a header. A column that the user `named` comes before the usual names."""
    folded = [fold(cell) for cell in header]
    roles = {role: folded.index(fold(name)) for role, name in named.items() if role in among and fold(name) in folded}

    def claim(role: str, names: Sequence[str]) -> None:
        places = [folded.index(name) for name in names if name in folded and role in among]
        if role not in roles and (free := [place for place in places if place not in roles.values()]):
            roles[role] = free[0]

    if "response" in folded:
        claim("answer", ["answer"])
    for role, names in _FOLDED.items():
        claim(role, names)
    claim("response", ["answer"])  # beside "Correct answer", a plain "Answer" is the student's
    if "question" in roles and "response" not in roles:
        claim("question_id", ["id"])
    elif not ("question" in roles and "student" in roles):  # in a log, a plain id numbers the rows
        claim("student_id", ["id"])
    return roles


def distractor_columns(header: Sequence[str]) -> list[int]:
    """The places of the teacher's wrong options, in the order of their numbers."""
    return _in_order(_DISTRACTOR, header)


def option_columns(header: Sequence[str]) -> list[int]:
    """The places of lettered options, the key among them, in the order of their letters."""
    places = _in_order(_OPTION, header)
    return places if len(places) > 1 else []


def _in_order(pattern: re.Pattern[str], header: Sequence[str]) -> list[int]:
    labels = {place: found[1] or "" for place, cell in enumerate(header) if (found := pattern.fullmatch(fold(cell)))}
    return sorted(labels, key=lambda place: (len(labels[place]), labels[place]))
