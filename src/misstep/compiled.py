"""Where the package keeps what it compiles from its own files: the grammar's tables and the templates."""

import os
from importlib.util import cache_from_source
from pathlib import Path


def bytecode_folder(module_file: str) -> Path | None:
    """Where Python caches a module, if that may be written to. Whoever can write there can already run code here."""
    folder = Path(cache_from_source(module_file)).parent
    return folder if os.access(folder, os.W_OK) else None
