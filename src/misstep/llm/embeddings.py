"""How alike two texts are in meaning, worked out on this machine."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from misstep.records import InputError

if TYPE_CHECKING:
    from fastembed import TextEmbedding

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384


def similarity(rows: Sequence[str], columns: Sequence[str], *, keep_columns: bool = False) -> NDArray[np.float32]:
    """The cosines of the texts' embeddings: [rows, columns]. The first use downloads the embedding model.

    With `keep_columns`, the columns' vectors are saved for later runs.
    """
    if not rows or not columns:
        return np.zeros((len(rows), len(columns)), np.float32)
    return _vectors(rows) @ (_kept_vectors(tuple(columns)) if keep_columns else _vectors(columns)).T


@cache
def is_on_this_machine() -> bool:
    """Whether `similarity` can run without a download. If so, the model is loaded and none is attempted."""
    try:
        return _folder().is_dir() and bool(find_spec("fastembed")) and bool(_load(local_files_only=True))
    except InputError:
        return False


def _folder() -> Path:
    return Path(os.environ.get("FASTEMBED_CACHE_PATH") or user_cache_path("misstep") / "embeddings")


@lru_cache(maxsize=2)
def _kept_vectors(texts: tuple[str, ...]) -> NDArray[np.float32]:
    """The catalogue takes seconds to embed, so its vectors are kept beside the model."""
    file = _folder() / f"{sha256(repr((MODEL, texts)).encode()).hexdigest()}.npy"
    with suppress(OSError, ValueError, EOFError):  # A missing or damaged file is written again.
        return np.asarray(np.load(file), np.float32)
    vectors = _vectors(texts)
    with suppress(OSError):  # The folder may be a read-only copy.
        np.save(file, vectors)
    return vectors


def _vectors(texts: Sequence[str]) -> NDArray[np.float32]:
    return np.stack([_vector(text) for text in texts])


@lru_cache(maxsize=50_000)
def _vector(text: str) -> NDArray[np.float32]:
    # Texts are embedded one at a time. In a batch, padding would make each vector depend slightly on the other texts.
    (vector,) = _model().embed(text)
    return np.asarray(vector, np.float32)


@cache
def _model() -> "TextEmbedding":
    return _load(local_files_only=is_on_this_machine())


@cache
def _load(*, local_files_only: bool) -> "TextEmbedding":
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    folder = _folder()
    if MODEL not in {known["model"] for known in TextEmbedding.list_supported_models()}:
        TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), DIMENSIONS)
    try:
        return TextEmbedding(MODEL, cache_dir=str(folder), threads=1, local_files_only=local_files_only)
    except (ValueError, OSError) as error:
        raise InputError(
            f"Cannot fetch the embedding model {MODEL} into {folder}. Connect to the internet for one run, "
            "or set FASTEMBED_CACHE_PATH to a copy of that folder from another machine."
        ) from error
