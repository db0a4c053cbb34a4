"""Freezes a small home in the present format: `python -m tests.frozen.freezing`.

Do this once for each release that adds a migration, and never change a folder that exists.
"""

import gzip
import json
import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from signalbox.store.migrations import REVISIONS
from tests.support.box import Box
from tests.support.signals import (
    DOCKER_DOWN,
    KEY_ROTATION,
    UNRELATED,
    at,
    escalation,
    noting,
    outcome,
    scoring,
)
from tests.support.transcripts import STUMBLES, WISHES, assistant, told, typed, write_sessions

FOLDER = Path(__file__).parent
VIEWS = [
    "signals list --limit 1000",
    "escalations list",
    "escalations list --closed",
    "registry list",
    "proposals list",
    "groups list",
    "calibration",
    "skills list --as-of 2026-03-12",
    "notebooks list",
    "tokens list",
    "sessions list",
    "report",
]


def fill(box):
    box.configure('project = "shop"\nwindow = "7d"\n[thresholds]\nwhat_was_hard = 4\n')
    box.write(".claude/skills/deploy/SKILL.md", "---\nname: deploy\ntools: LS\n---\nDeploy.\n")
    lesson = {"type": "learning", "timestamp": at(1.5).isoformat()}
    unsure = scoring(1, [2] * 5, "migrate")
    box.send(noting(1, KEY_ROTATION[:3] + UNRELATED) + noting(1, DOCKER_DOWN, "skill_gap") + unsure)
    box.send([outcome(1.5, run["run_id"], 3) for run in unsure])
    box.send([escalation(1, run_id="asked"), escalation(1.2, run_id="waiting")])
    box.run(2, [lesson | {"message": f"Cache warming fixed {what}"} for what in "abc"])
    by_dimension = {entry.dimension: entry for entry in box.entries()}
    box.move("wont-fix", 2.5, by_dimension["skill_gap"])
    box.move("start", 2.5, by_dimension["tsg_gap"])
    box.move("complete", 3, by_dimension["tsg_gap"])
    box.json("escalations", "answer", "asked", "Take the first plan", "--at", at(2))
    box.json("groups", "rename", by_dimension["skill_gap"].group_id, "No Docker", "--at", at(3))
    box.json("skills", "log", "deploy", "--quality", "0.9", "--tokens", "1200", "--at", at(3))
    box.json("notebooks", "note", "runbook", "Deploys pause on Fridays")
    box.json("tokens", "create", "builder")
    box.run(11, scoring(9, [5] * 9))
    review = [typed("review"), assistant("Looking.", tokens=(3, 47, 1_000, 20_000))]
    sessions = ([review, *STUMBLES, *told(wish)] for wish in WISHES)
    box.json("scan", write_sessions(box, *sessions, day=10))


def freeze(target):
    with tempfile.TemporaryDirectory() as folder:
        box = Box(Path(folder, "shop"))
        fill(box)
        shown = {view: box.json(*view.split()) for view in VIEWS}
        box.close()
        database = box.path / ".signalbox/signalbox.db"
        with closing(sqlite3.connect(database)) as db:
            db.execute("VACUUM INTO ?", [f"{folder}/copy.db"])
        shutil.copytree(box.path / "registry", target / "registry")
        shutil.copy(box.path / "signalbox.toml", target)
        (target / "signalbox.db.gz").write_bytes(
            gzip.compress(Path(folder, "copy.db").read_bytes())
        )
        (target / "shown.json").write_text(json.dumps(shown, indent=1) + "\n")


if __name__ == "__main__":
    os.environ["LOGNAME"] = "tester"  # Histories name whoever runs the commands.
    freeze(FOLDER / f"format-{REVISIONS[-1]}")
