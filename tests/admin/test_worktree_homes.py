import gc
import gzip
import shutil
from pathlib import Path

import pytest

from signalbox.admin.worktree_homes import merge_worktree_homes
from signalbox.agent import desk, spool
from signalbox.inbox.escalation_queries import get_escalation
from signalbox.recall.actions import forget_transcripts
from signalbox.scan.indexing import import_transcripts, read_what_waits
from signalbox.signals.intake import take_in_worktree_desks
from tests.support.box import TESTER, Box
from tests.support.hooks import answered, ask
from tests.support.transcripts import exchange, jsonl
from tests.support.worktrees import add_worktree, commit_all, git

RELEASED = Path(__file__).parents[1] / "frozen/format-0010/signalbox.db.gz"


@pytest.fixture
def old(tmp_path):
    """A worktree of the home at `tmp_path/home`, opened as a home of its own."""
    old = Box(add_worktree(commit_all(tmp_path / "home"), tmp_path / "fix"))
    yield old
    old.close()


def session(box, name, question):
    path = box.write(f"../{name}.jsonl", jsonl(exchange(question, f"Because of {name}."))).resolve()
    spool.add_transcripts(str(box.home.state_folder), [str(path)])
    return path


def test_a_worktrees_own_home_is_taken_in_once_and_outlives_it(old, any_box):
    answered(old, "Use the replica", project="fix")
    old.json("notebooks", "note", "deploys", "Renew the vault lease first")
    deleted, _ = session(old, "deleted", "Why slow?"), session(old, "kept", "Why twice?")
    read_what_waits(old.home)
    deleted.unlink()
    session(old, "spooled", "Why now?")
    old.close()
    gc.collect()  # Commands' connections write to the file as they close.
    for _ in range(2):
        assert merge_worktree_homes(any_box.home) == []
    assert ask(any_box) == ""
    assert "replica" in ask(any_box, cwd=old.path)
    git(any_box.path, "worktree", "remove", "--force", old.path)
    sizes = {each["notebook_id"]: each["items"] for each in any_box.json("notebooks", "list")}
    assert (sizes["deploys"], sizes["session_history"]) == (1, 3)
    assert len(list(any_box.path.glob(".signalbox/worktrees/fix-*.db"))) == 1


def test_a_transcript_that_was_forgotten_there_stays_forgotten(old, box):
    path = session(old, "private", "Why?")
    read_what_waits(old.home)
    forget_transcripts(old.home, ["private"], actor=TESTER)
    assert box.json("merge-worktrees") == {"warnings": []}
    assert import_transcripts(box.home, path).turns == 0


def test_an_answer_given_in_the_main_checkout_stands(old, box):
    answered(old, "Use the replica", timestamp="2026-03-01T00:00:00Z")
    answered(box, "Use the primary", timestamp="2026-03-01T00:00:00Z")
    merge_worktree_homes(box.home)
    assert get_escalation(box.home, "stuck").answer == "Use the primary"


def test_a_released_home_is_only_read_and_its_entries_are_pointed_to(old, box):
    file = old.write(".signalbox/signalbox.db", released := gzip.decompress(RELEASED.read_bytes()))
    [warning] = merge_worktree_homes(box.home)
    assert f"`signalbox --home {old.path} registry list`" in warning
    assert (merge_worktree_homes(box.home), file.read_bytes()) == ([], released)
    for view in (["escalations", "list"], ["escalations", "list", "--closed"]):
        assert [e["signal_id"] for e in box.json(*view)] == [
            e["signal_id"] for e in old.json(*view)
        ]
    assert box.json("calibration")["pairs"] == old.json("calibration")["pairs"] != []


def test_a_damaged_one_is_named_and_a_linked_one_is_left_alone(old, box):
    old.write(".signalbox/signalbox.db", "not a database, " * 100)
    [warning] = merge_worktree_homes(box.home)
    assert "damaged" in warning
    shutil.rmtree(old.path / ".signalbox")
    (old.path / ".signalbox").symlink_to(box.home.state_folder)
    assert merge_worktree_homes(box.home) == []
    assert not (box.home.state_folder / "worktrees").exists()


def test_an_agent_that_may_write_only_in_its_worktree_is_heard(old, box, monkeypatch):
    def sandboxed(folder, *arguments, leave=desk.leave_signal):
        if not folder.is_relative_to(old.path):
            raise PermissionError
        return leave(folder, *arguments)

    monkeypatch.setattr(desk, "leave_signal", sandboxed)
    monkeypatch.chdir(old.path)
    run_id = box.json("signal", "blocked", "Which key?")["run_id"]
    take_in_worktree_desks(box.home)
    assert get_escalation(box.home, run_id).cause == "Which key?"
