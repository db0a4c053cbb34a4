"""The default model on ONNX Runtime, which starts in under a second and never imports torch."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from signalbox.grouping.encoder import Matrix, unit_rows
from signalbox.grouping.telemetry import turn_off_telemetry

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
# Vectors are stored under the model's name, so the weights behind that name must never change.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# Not the int8 export: its vectors vary with the batch and the processor, and so would the groups.
FILES = WEIGHTS, TOKENIZER = ("onnx/model.onnx", "tokenizer.json")
_MAX_TOKENS = 256  # Where sentence-transformers cuts this model's input.
_BATCH_TOKENS = 512
_MAX_WORKERS = 16


class OnnxEncoder:
    """A BERT-like export whose token vectors are averaged."""

    def __init__(self, name: str, folder: Path) -> None:
        turn_off_telemetry()
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        # A batch for each core: threads that share one batch stall when the machine is busy.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(folder / WEIGHTS), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> Matrix:
        tokens = [encoding.ids for encoding in self._tokenizer.encode_batch(list(texts))]
        batches = _batches_of_one_length(tokens)
        with ThreadPoolExecutor(min(_cores(), _MAX_WORKERS)) as pool:
            rows = np.vstack(list(pool.map(self._run, ([tokens[i] for i in b] for b in batches))))
        return unit_rows(rows[np.argsort(np.concatenate(batches))])

    def tokens(self, text: str) -> list[str]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).tokens)

    def _run(self, tokens: list[list[int]]) -> Matrix:
        ids = np.array(tokens, dtype=np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0]
        mean: Matrix = states.mean(axis=1)
        return mean


def fetch_default() -> Path:
    """The folder of the default model in the Hugging Face cache. Only a first use downloads it."""
    turn_off_telemetry()
    from huggingface_hub import try_to_load_from_cache

    found = [try_to_load_from_cache(REPOSITORY, name, revision=REVISION) for name in FILES]
    if not all(isinstance(path, str) for path in found):
        from huggingface_hub import hf_hub_download

        found = [hf_hub_download(REPOSITORY, name, revision=REVISION) for name in FILES]
    return Path(str(found[-1])).parent


def is_plain_export(folder: Path) -> bool:
    """Whether a folder holds an ONNX model, and no sentence-transformers recipe to follow."""
    return (folder / WEIGHTS).is_file() and not (folder / "modules.json").exists()


def _batches_of_one_length(tokens: Sequence[Sequence[int]]) -> list[list[int]]:
    """Positions, longest texts first. With no padding, no work is wasted."""
    by_length: dict[int, list[int]] = {}
    for position, ids in enumerate(tokens):
        by_length.setdefault(len(ids), []).append(position)
    batches = []
    for length, positions in sorted(by_length.items(), reverse=True):
        size = _BATCH_TOKENS // max(length, 1)
        batches += [positions[start : start + size] for start in range(0, len(positions), size)]
    return batches


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
