"""Write what the common misconceptions' examples show of them: python scripts/make_example_facts.py [FILE]"""

import json
import sys
from pathlib import Path

from misstep.engine.registry import RULES
from misstep.quizzes.writing.analysis import EXAMPLE_FACTS, common, read_example_facts


def table():
    """JSON with a line for each misconception."""
    lines = []
    for rule in sorted(common(RULES.values()), key=lambda rule: rule.id):
        if rule.is_built_in:
            lines.append(f'  "{rule.id}": {json.dumps(read_example_facts(rule), ensure_ascii=False)}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else EXAMPLE_FACTS).write_text(table(), encoding="utf-8")
