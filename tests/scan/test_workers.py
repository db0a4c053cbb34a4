"""Several processes read a large history, and find what one would."""

import json
import multiprocessing
import os
import subprocess
import sys

import pytest

from signalbox.errors import SignalboxError
from signalbox.scan.workers import mapped
from tests.support.transcripts import CLEAN, STUMBLES, write_sessions

SCAN = "from signalbox.cli.app import main; main()"


def test_workers_find_what_one_process_finds(box, tmp_path):
    folder = write_sessions(box, *[STUMBLES] * 30, *[CLEAN] * 55)
    (folder / "other.jsonl").write_text("not a transcript\n")
    told = []
    for workers in ("1", "2"):
        arguments = ["--home", tmp_path / workers, "scan", folder, "--workers", workers, "--json"]
        (tmp_path / workers).mkdir()
        done = subprocess.run([sys.executable, "-c", SCAN, *arguments], capture_output=True)
        assert done.returncode == 3, done.stderr
        result = json.loads(done.stdout)
        found = [(each["summary"], each["count"]) for each in result["patterns"]]
        told.append((result["transcripts"], result["calls"], result["unread"], found))
    assert told[0] == told[1]
    assert told[1][3] == [("There is no npm script called `lint`", 30)]


def test_workers_that_start_afresh_read_too(box, monkeypatch):
    monkeypatch.setattr("signalbox.scan.workers.threading.active_count", lambda: 2)
    folder = write_sessions(box, *[STUMBLES] * 80)
    [problem] = box.json("scan", folder, "--workers", "2")["patterns"]
    assert (problem["count"], multiprocessing.active_children()) == (80, [])


def test_a_worker_that_dies_is_named_and_does_not_hang_the_scan():
    with pytest.raises(SignalboxError, match="--workers 1"), mapped(os._exit, [1], 2) as results:
        list(results)
