"""Compiling no more than a run needs. Patterns wait for their first use, and templates and tables are kept."""

import os
import re
import sys
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any, cast


def bytecode_folder(module_file: str) -> Path | None:
    """Where Python caches a module or, if that cannot be written to, a folder of the user's own.

    What is kept there is run, so it must be a folder that nobody could write to without being able to run code already.
    """
    folder = Path(cache_from_source(module_file)).parent
    return folder if os.access(folder, os.W_OK) else _private_folder()


def _private_folder() -> Path | None:
    import platformdirs

    try:
        folder = platformdirs.user_cache_path("misstep") / f"compiled-{sys.implementation.cache_tag}"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except (OSError, RuntimeError):  # The user may have no home.
        return None
    is_private = sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o077)
    return folder if is_private and os.access(folder, os.W_OK) else None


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
