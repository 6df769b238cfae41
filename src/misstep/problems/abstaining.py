"""Options that commit a student to no answer."""

import re

OF_THE_REST = r"( of)?( the)? (above|these|them|those|others?|options|answers|choices)\b"
_ABSTAINS = re.compile(
    rf"\W*((none|neither){OF_THE_REST}|(I )?(do not|don.t) know\b|not sure\b|another answer\b)", re.IGNORECASE
)


def abstains(text: str) -> bool:
    """Whether an option, such as "None of the above", commits the student to no answer."""
    return bool(_ABSTAINS.match(text))
