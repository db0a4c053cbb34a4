"""Turning text into vectors: what any model offers, and which one to load."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from signalbox.errors import SignalboxError
from signalbox.settings.grouping import DEFAULT_MODEL

Matrix = NDArray[np.float32]
Indices = NDArray[np.intp]


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str]) -> Matrix:
        """One row of length 1 for each text. There must be at least one."""


class ModelError(SignalboxError):
    """The embedding model cannot be loaded."""


class SentenceTransformerEncoder:
    """Any model by name or folder, on a GPU if there is one."""

    def __init__(self, name: str) -> None:
        from sentence_transformers import SentenceTransformer

        self.name = name
        try:
            self._model = SentenceTransformer(name, local_files_only=True)
        except (OSError, ValueError):
            self._model = SentenceTransformer(name)

    def encode(self, texts: Sequence[str]) -> Matrix:
        rows = self._model.encode(list(texts), show_progress_bar=False)
        return unit_rows(np.asarray(rows, dtype=np.float32))


def open_encoder(model: str) -> Encoder:
    """Load a model by name, or from a folder given by its absolute path."""
    from signalbox.grouping import onnx_encoder

    folder = Path(model)
    try:
        if model == DEFAULT_MODEL:
            return onnx_encoder.OnnxEncoder(model, onnx_encoder.fetch_default())
        if folder.is_absolute() and not folder.is_dir():
            raise FileNotFoundError("there is no such folder")
        if folder.is_absolute() and onnx_encoder.is_plain_export(folder):
            return onnx_encoder.OnnxEncoder(model, folder)
        return SentenceTransformerEncoder(model)
    except Exception as error:  # The hub, ONNX Runtime and tokenizers share no narrower type.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise ModelError(
            f"The embedding model {model} cannot be loaded: {cause}. To work without a network, "
            f"run `hf download {onnx_encoder.REPOSITORY} {' '.join(onnx_encoder.FILES)} "
            '--local-dir FOLDER` on a machine that has one, and set model = "FOLDER" under '
            "[grouping] in signalbox.toml."
        ) from error


def unit_rows(rows: Matrix) -> Matrix:
    lengths: Matrix = np.linalg.norm(rows, axis=1, keepdims=True)
    scaled: Matrix = rows / lengths.clip(min=1e-12)
    return scaled
