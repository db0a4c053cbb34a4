"""transcripts-0010 is a database in which that format's release indexed `projects/`."""

import gzip
import shutil
import sqlite3
from contextlib import closing

import pytest

from signalbox.model.base import stable_id
from tests.frozen.freezing import FOLDER
from tests.support.box import Box
from tests.support.transcripts import stored_findings

FROZEN_AT = "/tmp/shop"


def moved_here(tmp_path):
    """Its bookmarks name the machine and folder in which it was made."""
    box = Box(shutil.copytree(FOLDER / "transcripts-0010", tmp_path / "shop"))
    packed = (box.path / "signalbox.db.gz").read_bytes()
    database, key = (
        box.write(".signalbox/signalbox.db", gzip.decompress(packed)),
        box.home.clone,
    )
    with closing(sqlite3.connect(database)) as db, db:
        for old_id, old_path in db.execute(
            "SELECT transcript_id, path FROM transcripts"
        ).fetchall():
            path = old_path.replace(FROZEN_AT, str(box.path))
            new_id = stable_id("shop", key, path)
            query = "UPDATE transcripts SET transcript_id = ?, path = ?, home = ? WHERE path = ?"
            db.execute(query, (new_id, path, key, old_path))
            db.execute("UPDATE items SET thread = ? WHERE thread = ?", (new_id, old_id))
    return box


@pytest.mark.parametrize("command", ["run", "scan"])
def test_its_transcripts_give_their_findings_and_nothing_doubles(tmp_path, command):
    box = moved_here(tmp_path)
    for _ in range(2):
        box.json(command, *([box.path / "projects"] if command == "scan" else []))
        assert [
            (e.pattern_summary, e.status, e.kind, e.evidence.signal_count) for e in box.entries()
        ] == [
            ("jq is not installed", "acknowledged", "observed", 3),
            ("There is no npm script called `lint`", "detected", "observed", 3),
        ]
    assert len(stored_findings(box.home)) == 6
    assert len(box.json("registry", "evidence", box.entries()[0].entry_id)) == 3
    assert [skill["total_uses"] for skill in box.json("skills", "list")["skills"]] == [3]
    books = {book["notebook_id"]: book["items"] for book in box.json("notebooks", "list")}
    assert books["session_history"] == 3
