"""Write the symbols in the common misconceptions' examples: python scripts/make_example_symbols.py [FILE]"""

import json
import sys
from pathlib import Path

from misstep.engine.registry import RULES
from misstep.quizzes.writing.analysis import EXAMPLE_SYMBOLS, common, read_example_symbols


def table():
    """JSON with a line for each misconception."""
    lines = []
    for rule in sorted(common(RULES.values()), key=lambda rule: rule.id):
        if rule.is_built_in:
            symbols = sorted(map(sorted, set(read_example_symbols(rule))))
            lines.append(f'  "{rule.id}": {json.dumps(symbols, ensure_ascii=False)}')
    return "{\n" + ",\n".join(lines) + "\n}\n"


if __name__ == "__main__":
    Path(sys.argv[1] if sys.argv[1:] else EXAMPLE_SYMBOLS).write_text(table(), encoding="utf-8")
