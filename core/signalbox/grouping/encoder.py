"""Turning text into vectors: what any model offers."""

from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from signalbox.errors import SignalboxError
from signalbox.grouping.telemetry import turn_off_telemetry

Matrix = NDArray[np.float32]
Indices = NDArray[np.intp]
Embed = Callable[[Sequence[str]], Matrix]


class Encoder(Protocol):
    name: str

    def encode(self, texts: Sequence[str]) -> Matrix:
        """One row of length 1 for each text. There must be at least one."""

    def tokens(self, text: str) -> list[str]:
        """What the model sees of a text."""


class ModelError(SignalboxError):
    """The embedding model cannot be loaded."""


class SentenceTransformerEncoder:
    """Any model by name or folder, on a GPU if there is one."""

    def __init__(self, name: str) -> None:
        turn_off_telemetry()
        from sentence_transformers import SentenceTransformer

        self.name = name
        try:
            self._model = SentenceTransformer(name, local_files_only=True)
        except (OSError, ValueError):
            self._model = SentenceTransformer(name)

    def encode(self, texts: Sequence[str]) -> Matrix:
        rows = self._model.encode(list(texts), show_progress_bar=False)
        return unit_rows(np.asarray(rows, dtype=np.float32))

    def tokens(self, text: str) -> list[str]:
        return list(self._model.tokenizer.tokenize(text))


def unit_rows(rows: Matrix) -> Matrix:
    lengths: Matrix = np.linalg.norm(rows, axis=1, keepdims=True)
    scaled: Matrix = rows / lengths.clip(min=1e-12)
    return scaled
