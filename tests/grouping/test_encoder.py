import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from signalbox.grouping.calibration import calibrated
from signalbox.grouping.encoder import (
    ModelError,
    SentenceTransformerEncoder,
    unit_rows,
)
from signalbox.grouping.onnx_encoder import fetch_default
from signalbox.grouping.open_encoder import open_encoder
from signalbox.settings.grouping import DEFAULT_MODEL
from tests.support.signals import KEY_ROTATION, UNRELATED

TEXTS = [*KEY_ROTATION, "", "Café menü 署名 🙂", "far too long a note " * 200, *UNRELATED]


@pytest.fixture(scope="module")
def encoder():
    return open_encoder(DEFAULT_MODEL)


@pytest.mark.slow
def test_the_onnx_path_agrees_with_sentence_transformers(encoder):
    reference = SentenceTransformerEncoder(DEFAULT_MODEL).encode(TEXTS)
    np.testing.assert_allclose(encoder.encode(TEXTS), reference, atol=1e-4)


def test_a_vector_does_not_depend_on_its_batch(encoder):
    singly = np.vstack([encoder.encode([text]) for text in TEXTS])
    np.testing.assert_allclose(encoder.encode(TEXTS * 20)[: len(TEXTS)], singly, atol=1e-6)


def test_a_cached_model_opens_no_connection(encoder, monkeypatch):
    attempts = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *args, **_: attempts.append(args) or [])
    assert open_encoder(DEFAULT_MODEL).encode(["offline"]).shape == (1, 384)
    assert attempts == []


def python(code, **environment):
    code = f"import sys; from signalbox.grouping.open_encoder import *\n{code}"
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def test_the_default_model_and_a_copy_of_it_need_no_torch():
    models = [DEFAULT_MODEL, str(fetch_default())]
    done = python(
        f"for m in {models}: open_encoder(m).encode(['a'])\nprint('torch' in sys.modules)"
    )
    assert done.stdout.strip() == "False", done.stderr


def test_no_model_and_no_network_says_how_to_use_a_folder(tmp_path):
    done = python(
        f"open_encoder('{DEFAULT_MODEL}')", HF_HUB_CACHE=str(tmp_path), HF_HUB_OFFLINE="1"
    )
    assert "ModelError" in done.stderr
    assert 'model = "FOLDER" under [grouping]' in done.stderr


def test_a_damaged_or_missing_folder_is_named(tmp_path):
    (tmp_path / "onnx").mkdir()
    (tmp_path / "onnx/model.onnx").write_text("half a download")
    for folder in (tmp_path, tmp_path / "absent"):
        with pytest.raises(ModelError, match=f"{folder.name} cannot be loaded"):
            open_encoder(str(folder))


def test_a_model_that_finds_everything_alike_is_centred(encoder):
    class Narrow:
        name = "narrow"

        def encode(self, texts):
            return unit_rows(encoder.encode(texts) + 0.1)

    texts = [*KEY_ROTATION[:2], UNRELATED[0]]
    before, after = Narrow().encode(texts), calibrated(Narrow()).encode(texts)
    assert before[0] @ before[2] > 0.7
    assert after[0] @ after[2] < 0.2 < 0.6 < after[0] @ after[1]
    assert calibrated(encoder) is encoder
