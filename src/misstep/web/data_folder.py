"""The folder in which a server keeps its keys and, unless it is given another, its database."""

import os
from pathlib import Path

from platformdirs import user_data_path

DATABASE_FILE = "misstep.sqlite"
SECRET_FILE = "teacher-secret"
TOKEN_FILE = "api-token"


def data_folder(data: str | os.PathLike[str] | None) -> Path:
    return user_data_path("misstep") if data is None else Path(data)
