"""The replies that a model has given, kept on disk so that none is paid for twice."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path
from uuid import uuid4

import msgspec

from misstep.llm.client.calls import Completion
from misstep.records import InputError, ModelSettings


@dataclass(frozen=True)
class SavedReplies:
    """Each reply is in a file that is named by a hash of its key and of the model's settings."""

    folder: Path
    settings: ModelSettings

    def get(self, key: Sequence[object]) -> Completion | None:
        try:
            return replace(msgspec.convert(json.loads(self._file(key).read_bytes()), Completion), cached=True)
        except (OSError, ValueError):
            return None  # A missing or damaged entry is asked for again.

    def put(self, key: Sequence[object], completion: Completion) -> None:
        file = self._file(key)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.parent.mkdir(exist_ok=True)
            draft = file.with_suffix(f".{uuid4().hex}")  # Another run must never read half a file.
            draft.write_text(json.dumps(asdict(completion)), "ascii")
            draft.replace(file)
        except OSError as error:
            raise InputError(
                f"{self.folder}: cannot save the model's replies ({error.strerror}). "
                "Make the folder writable, or pass --no-cache."
            ) from error

    def _file(self, key: Sequence[object]) -> Path:
        model = self.settings
        identity = [model.name, model.base_url, model.temperature, model.repeat, model.max_tokens, key]
        name = sha256(json.dumps(identity).encode()).hexdigest()
        return self.folder / name[:2] / f"{name}.json"
