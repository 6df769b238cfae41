"""Compiling no more than a run needs. Patterns wait for their first use, and templates and tables are kept."""

import os
import re
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, cast


def bytecode_folder(module_file: str) -> Path | None:
    """Where Python caches a module, if that may be written to. Whoever can write there can already run code here."""
    folder = Path(cache_from_source(module_file)).parent
    return folder if os.access(folder, os.W_OK) else None


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """`re.compile`, put off until a method is called. It is for a long pattern that most runs never use."""
    return cast("re.Pattern[str]", _LazyRegex(pattern, flags))


class _LazyRegex:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        """Python calls this only for a missing attribute, so later calls go straight to the compiled pattern."""
        attribute = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, attribute)
        return attribute
