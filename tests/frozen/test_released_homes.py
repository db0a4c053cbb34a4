"""What a release stored opens whole in every later one."""

import gzip
import json
import shutil

import pytest

from signalbox.store.migrations import REVISIONS
from tests.frozen.freezing import FOLDER
from tests.support.box import Box
from tests.support.signals import KEY_ROTATION, noting

each_format = pytest.mark.parametrize(
    "frozen", sorted(FOLDER.glob("format-*")), ids=lambda f: f.name
)


def thawed(frozen, tmp_path, with_database=True):
    box = Box(shutil.copytree(frozen, tmp_path / "shop"))
    if with_database:
        box.write(
            ".signalbox/signalbox.db", gzip.decompress((frozen / "signalbox.db.gz").read_bytes())
        )
    return box, json.loads((frozen / "shown.json").read_text())


def as_known_then(now, then):
    """Without the fields that later releases have added."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: as_known_then(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(as_known_then, now, then))
    return now


def test_the_present_format_is_frozen():
    assert (FOLDER / f"format-{REVISIONS[-1]}").is_dir(), "Run `python -m tests.frozen.freezing`."


@each_format
def test_a_home_shows_what_it_showed_and_carries_on(frozen, tmp_path):
    box, shown = thawed(frozen, tmp_path)
    for view, then in shown.items():
        assert as_known_then(box.json(*view.split()), then) == then, view
    assert "Fridays" in box.json("recall", "when do deploys pause")["results"][0]["text"]
    [pattern] = (p for p in box.run(21, noting(20, KEY_ROTATION[3:])).patterns if not p.observed)
    assert (pattern.state, len(box.entries())) == ("reopened", len(shown["registry list"]))


@each_format
def test_its_registry_files_alone_restore_its_entries(frozen, tmp_path):
    box, shown = thawed(frozen, tmp_path, with_database=False)
    assert box.json("registry", "sync") == {"problems": []}
    kept = ("entry_id", "uid", "status", "pattern_summary", "history", "resolution", "proposals")
    then = [{name: entry[name] for name in kept} for entry in shown["registry list"]]
    assert as_known_then(box.json("registry", "list"), then) == then


def test_a_home_that_a_release_scanned_keeps_all_and_raises_nothing_again(tmp_path):
    """Release 0.1.0 scanned its model-written transcripts, and three decisions were taken."""
    box, shown = thawed(FOLDER / "scanned-0016", tmp_path)
    box.write("AGENTS.md", "# Shop\n")
    [skill] = box.json("skills", "list")["skills"]
    assert skill["avg_cost"] == 50 + 1_000 + 20_000 / 10
    found = box.json("scan", box.path / "transcripts")

    def kept(view, *fields):
        return [
            sorted([row[name] for name in fields] for row in rows)
            for rows in (box.json(*view.split()), shown[view])
        ]

    now, then = kept("registry list", "entry_id", "uid", "status")
    assert now == then
    assert [pattern["count"] for pattern in found["patterns"]] == [3] * len(then)
    now, then = kept("proposals list", "proposal_id", "state")
    assert now == then
    assert [row["stepped_in"] for row in box.json("sessions", "list")] == [0] * 3
