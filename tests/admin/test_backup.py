import itertools
import shutil
import sqlite3
import threading
from contextlib import closing

import pytest
from sqlalchemy import select

from signalbox.access.tokens import valid_token
from signalbox.admin.backup import back_up, restore
from signalbox.errors import NotAllowedError, StoreError
from signalbox.model.actor import Actor, Role
from signalbox.store.tables import all_tables
from tests.support.box import TESTER, Box
from tests.support.signals import KEY_ROTATION, UNRELATED, at, escalation, noting, outcome, scoring


def fill(box):
    """Something of every kind: entries, a draft, a decision, vectors, a notebook and a token."""
    box.run(2, [*noting(1, KEY_ROTATION[:3]), *noting(1, UNRELATED), escalation(1, run_id="e")])
    box.send([outcome(1.5, "e", 2), {"not": "a signal"}])
    box.move("acknowledge", 2.5)
    box.json("groups", "rename", box.entry().group_id, "Key rotation has no guide")
    notes = box.write("notes.jsonl", {"text": "The staging password rotates on Fridays"})
    box.json("notebooks", "add", "team", notes, "--workspace", "w")
    box.json("tokens", "create", "ci")
    box.run(3)


def rows(box):
    with box.home.store.read() as db:
        return {
            table.name: sorted(map(repr, db.execute(select(table))))
            for table in all_tables().sorted_tables
            if table.name not in ("registry_files", "outbox")  # They follow the folder's files.
        }


def answers(box):
    as_of = ("--as-of", at(3).isoformat())
    found = box.json("recall", "staging password", "--workspace", "w")["results"]
    return [
        box.snapshot(),
        box.json("report", "--period", "week", *as_of),
        box.json("skills", "list", *as_of),
        found[0]["text"],
    ]


@pytest.fixture
def other(tmp_path):
    with closing(Box(tmp_path / "other")) as box:
        yield box


def test_a_backup_restores_every_row_and_the_registry_files(any_box, other, tmp_path):
    fill(any_box)
    file = any_box.json("backup", tmp_path / "backups")["place"]
    assert [str(path) for path in (tmp_path / "backups").iterdir()] == [file]
    other.json("restore", file)
    assert rows(other) == rows(any_box)
    assert answers(other) == answers(any_box)
    assert other.run(4).having("new") == []


@pytest.mark.postgres
def test_a_moved_store_gives_the_same_registry_reports_and_decisions(box, postgres_url):
    fill(box)
    before = rows(box), answers(box)
    assert all(before[0][name] for name in ("decisions", "items", "vectors", "tokens", "cycles"))
    box.json("move-store", postgres_url)
    box.configure(f'database_url = "{postgres_url}"')
    assert box.home.store.is_postgres
    assert (rows(box), answers(box)) == before
    assert box.run(4, noting(3.5, KEY_ROTATION[3:4])).having("known")[0].count == 4
    assert "not empty" in box.cli("move-store").stderr


def test_a_backup_taken_under_load_restores_whole(any_box, other, tmp_path):
    acknowledged, stop, started = [], threading.Event(), threading.Event()
    home = any_box.home

    def write():
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            acknowledged.append(any_box.send(noting(1, [f"Note {number}"] * 10)).accepted)
            started.set()

    writer = threading.Thread(target=write)
    writer.start()
    started.wait()
    try:
        before = sum(acknowledged)
        back_up(home, tmp_path / "live.db", actor=TESTER)
    finally:
        stop.set()
        writer.join()
    counts = other.json("restore", tmp_path / "live.db")["rows"]
    assert counts["signals"] == counts["runs"] == counts["notes"] == counts["texts"] * 10
    assert before <= counts["signals"] < sum(acknowledged)


def test_restore_replaces_nothing_unasked_and_keeps_what_it_replaces(any_box, other, tmp_path):
    other.send(scoring(1, [4]))
    other.json("backup", tmp_path / "one.db")
    any_box.send(scoring(1, [4, 4, 4]))

    refused = any_box.cli("restore", tmp_path / "one.db")
    assert (refused.exit_code, "--replace" in refused.stderr) == (1, True)
    assert len(any_box.json("signals", "list")) == 3

    kept = any_box.json("restore", tmp_path / "one.db", "--replace")["set_aside"]
    assert len(any_box.json("signals", "list")) == 1
    any_box.json("restore", kept, "--replace")
    assert len(any_box.json("signals", "list")) == 3


def test_a_restore_that_fails_halfway_changes_nothing(any_box, other, tmp_path):
    other.send(scoring(1, [4]))
    other.json("backup", tmp_path / "one.db")
    any_box.send(scoring(1, [3, 3]))
    before = rows(any_box)

    def fail(stage, done, total):
        if stage == "Copying rows" and done == total < 7:
            raise StoreError("The disk is full")

    with pytest.raises(StoreError):
        restore(any_box.path, tmp_path / "one.db", actor=TESTER, replace=True, progress=fail)
    assert rows(any_box) == before


def test_decisions_made_after_the_backup_come_back_from_the_registry_files(box, tmp_path):
    box.run(2, scoring(1, [2] * 5))
    box.json("backup", tmp_path / "old.db")
    box.move("wont-fix", 3)
    box.json("restore", tmp_path / "old.db", "--replace")
    assert box.entry().status == "wont-fix"


def test_a_damaged_store_is_set_aside(box, tmp_path):
    box.send(scoring(1, [4]))
    back_up(box.home, tmp_path / "good.db", actor=TESTER)
    box.close()
    box.write(".signalbox/signalbox.db", b"rubbish" * 999)
    assert "is damaged" in box.cli("restore", tmp_path / "good.db").stderr
    assert "damaged-" in box.json("restore", tmp_path / "good.db", "--replace")["set_aside"]
    assert len(box.json("signals", "list")) == 1


@pytest.mark.parametrize("kind", ["empty", "text", "cut short", "foreign", "newer", "missing"])
def test_what_is_no_usable_backup_is_refused(box, tmp_path, kind):
    box.send(scoring(1, [4]))
    file = tmp_path / "it's #1?.db"
    box.json("backup", file)
    whole = file.read_bytes()
    file.write_bytes(
        {"text": b"notes" * 99, "cut short": whole[:-9000], "newer": whole}.get(kind, b"")
    )
    change = {
        "foreign": "CREATE TABLE a (b)",
        "newer": "UPDATE alembic_version SET version_num = 'z'",
    }
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        if kind in change:
            db.execute(change[kind])
    if kind == "missing":
        file.unlink()
    refused = box.cli("restore", file, "--replace")
    assert refused.exit_code == 1
    causes = {"newer": "newer Signalbox", "missing": "no backup file"}
    assert causes.get(kind, "no Signalbox backup") in refused.stderr
    assert len(box.json("signals", "list")) == 1


def test_a_backup_is_private_overwrites_nothing_and_takes_an_admin(box, tmp_path):
    box.json("backup", tmp_path / "a.db")
    assert (tmp_path / "a.db").stat().st_mode & 0o077 == 0
    assert "exists" in box.cli("backup", tmp_path / "a.db").stderr
    with pytest.raises(NotAllowedError):
        back_up(box.home, tmp_path / "b.db", actor=Actor("kim", Role.REVIEWER))


def test_moving_needs_somewhere_to_go(box):
    assert "SIGNALBOX_DATABASE_URL" in box.cli("move-store").stderr


@pytest.mark.parametrize("lost", [".signalbox", "registry"])
def test_a_restore_revives_no_revoked_token(box, tmp_path, lost):
    gone, kept = (box.json("tokens", "create", name)["secret"] for name in ("gone", "kept"))
    file = box.json("backup", tmp_path / "backups")["place"]
    box.json("tokens", "revoke", "gone")
    box.close()
    shutil.rmtree(box.path / lost)
    box.json("restore", file, "--replace")
    assert valid_token(box.home, gone) is None
    assert valid_token(box.home, kept)
