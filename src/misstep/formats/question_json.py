"""A question as JSON. Output folders, stored layouts and the database all hold it in this form.

A new field of `Question` needs no code here. Give it a default, which questions stored without it will then take.
"""

from collections.abc import Mapping
from typing import Any

import msgspec

from misstep.records import NO_FEEDBACK, Question

_JSON_NAMES = {"id": "question_id", "stem": "question", "key": "answer"}
_FIELD_NAMES = {json_name: field for field, json_name in _JSON_NAMES.items()}
_WRITTEN_FIRST = ("id", "stem", "key", "distractors", "key_place")


def question_to_json(question: Question) -> dict[str, Any]:
    """The question's fields under their JSON names, ready for `json.dumps`. Pictures are in Base64."""
    fields = msgspec.to_builtins(question)
    del fields["marked_by_hand"]  # Hand marks are stored with responses, not with questions.
    if not question.plan:
        del fields["plan"]
    if not question.tolerance:
        del fields["tolerance"]
    if question.feedback == NO_FEEDBACK:
        del fields["feedback"]
    return {_JSON_NAMES.get(name, name): fields[name] for name in (*_WRITTEN_FIRST, *fields)}


def question_from_json(stored: Mapping[str, Any]) -> Question:
    """The inverse of `question_to_json`. It ignores other keys, and raises `ValueError` for a damaged question."""
    return msgspec.convert({_FIELD_NAMES.get(name, name): stored[name] for name in stored}, Question)
