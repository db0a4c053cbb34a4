import pytest

from signalbox.agent import spool
from signalbox.errors import NotFoundError, StoreError
from signalbox.recall.actions import forget_transcripts
from signalbox.recall.search import list_items, search, unknown_tools, waiting_events
from signalbox.scan import file_reader
from signalbox.scan.indexing import finish_indexing, import_transcripts
from signalbox.signals.queries import list_signals
from signalbox.store import transcripts
from tests.support.box import TESTER
from tests.support.signals import at
from tests.support.transcripts import (
    assistant,
    exchange,
    failing,
    human,
    jsonl,
    long,
    stored_findings,
    typed,
)

NO_JQ = "bash: jq: command not found"


def stop(box, name, content):
    path = box.write(name, content)
    spool.add_transcripts(str(box.home.state_folder), [str(path)])
    assert finish_indexing(box.home) == []
    return path


def history(box):
    return sorted(item.text for item in list_items(box.home, "session_history"))


def skill_rows(box):
    columns = "skill_name, token_cost, duration_seconds"
    with box.home.store.read() as db:
        return db.exec_driver_sql(f"SELECT {columns} FROM skill_performance").fetchall()


def test_a_transcript_that_grows_by_any_steps_is_indexed_as_if_read_once(any_box):
    records = [*exchange("Why is CI red?", "A flaky test."), typed("deploy", second=10)]
    records += [assistant(long("First half."), "m", (100, 1, 0, 0), attributionSkill="deploy")]
    records += [assistant("Second half.", "m", (100, 30, 0, 0), attributionSkill="deploy")]
    records += [
        human("Go on"),
        assistant("Ok", tokens=(5, 5, 9, 9), second=70, attributionSkill="deploy"),
    ]
    content = jsonl([*records, *exchange("And now?", "All green.")])
    for end in [*range(0, len(content), 211), len(content), len(content)]:
        stop(any_box, "t.jsonl", content[:end])
    assert history(any_box) == [
        f"Q: /deploy\n\nA: {long('First half.')}\n\nSecond half.",
        f"Q: And now?\n\nA: {long('All green.')}",
        f"Q: Why is CI red?\n\nA: {long('A flaky test.')}",
    ]
    assert skill_rows(any_box) == [("deploy", 149, 60)]


def test_a_resumed_transcript_repeats_no_turn_run_or_blocker(any_box):
    content = jsonl([typed("deploy"), *failing(NO_JQ), assistant(long("No jq."))])
    stop(any_box, "s1.jsonl", content)
    stop(any_box, "s2.jsonl", content.replace(b'"s1"', b'"s2"') + jsonl(exchange("Next?", "Yes.")))
    assert len(history(any_box)) == 2
    assert len(skill_rows(any_box)) == len(stored_findings(any_box.home)) == 1


def test_a_rewritten_transcript_is_read_again(box):
    kept = [*exchange("One?", "One."), *exchange("Two?", "Two.")]
    stop(box, "t.jsonl", jsonl(kept))
    stop(box, "t.jsonl", jsonl([*exchange("New?", "New."), *kept]))
    assert len(history(box)) == 3


def test_only_a_file_that_has_changed_is_read_again(box, monkeypatch):
    stop(box, "quiet.jsonl", jsonl(exchange("Old?", "Old.")))
    first = jsonl(exchange("Last?", "Last."))
    stop(box, "t.jsonl", first)
    names, read = [], file_reader.read_session
    monkeypatch.setattr(
        file_reader, "read_session", lambda path, more: names.append(path.name) or read(path, more)
    )
    finish_indexing(box.home)
    stop(box, "t.jsonl", first + jsonl(exchange("More?", "More.")))
    assert names == ["t.jsonl"]


def test_a_failed_write_keeps_the_event_and_the_watermark(box, monkeypatch):
    def fail(db, *marks):
        raise StoreError("disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(transcripts, "save", fail)
        with pytest.raises(StoreError):
            stop(box, "t.jsonl", jsonl([*exchange("One?", "One."), *exchange("Two?", "Two.")]))
    assert (history(box), waiting_events(box.home)) == ([], 1)
    finish_indexing(box.home)
    assert (len(history(box)), waiting_events(box.home)) == (2, 0)


def test_lines_flushed_after_the_last_event_are_caught_up(box):
    question, answer = exchange("Why?", "Because.")
    stop(box, "t.jsonl", jsonl([question])).write_bytes(jsonl([question, answer]))
    finish_indexing(box.home)
    assert history(box) == [f"Q: Why?\n\nA: {long('Because.')}"]


def test_subagents_are_found_in_both_layouts_and_forgotten_with_their_session(box):
    for name in ("s1/subagents/agent-a.jsonl", "agent-b.jsonl"):
        box.write(name, jsonl(exchange("A task", name, isSidechain=True)))
    stop(box, "s1.jsonl", b"")
    assert history(box) == [long("agent-b.jsonl"), long("s1/subagents/agent-a.jsonl")]
    assert forget_transcripts(box.home, ["s1"], actor=TESTER) == 1


def test_a_worktrees_transcript_is_found_under_its_project(box):
    box.write("projects/app/s1.jsonl", jsonl(exchange("Why?", "Because.")))
    spool.add_transcripts(str(box.home.state_folder), [str(box.path / "projects/tree/s1.jsonl")])
    finish_indexing(box.home)
    assert len(history(box)) == 1


def test_a_forgotten_transcript_stays_forgotten(any_box):
    content = jsonl(exchange("What is my salary?", "It is private."))
    stop(any_box, "s1.jsonl", content)
    assert forget_transcripts(any_box.home, ["s1"], actor=TESTER) == 1
    stop(any_box, "s1.jsonl", content + jsonl(exchange("My salary again?", "Private.")))
    stop(any_box, "resumed.jsonl", content)
    assert search(any_box.home, "salary") == []


def test_imported_history_gives_one_entry_for_each_blocker_that_recurs(box):
    for number in range(3):
        records = [*failing(NO_JQ), *failing(NO_JQ), *failing("zsh: command not found: terraform")]
        records += failing(f"bash: {('rg', 'helm', 'yq')[number]}: command not found")
        box.write(f"old/{number}.jsonl", jsonl(records))
    done = import_transcripts(box.home, box.path / "old")
    assert (done.transcripts, done.findings, done.first_finding_at) == (3, 12, at(0))
    assert import_transcripts(box.home, box.path / "old").transcripts == 0
    assert list_signals(box.home) == []
    box.run(1)
    assert sorted((e.pattern_summary, e.evidence.signal_count) for e in box.entries()) == [
        ("jq is not installed", 3),
        ("terraform is not installed", 3),
    ]


def test_unknown_tools_are_kept_for_the_probe(any_box):
    stop(any_box, "t.jsonl", jsonl([*failing("No such tool available: LS"), *failing(NO_JQ)]))
    assert unknown_tools(any_box.home) == ["LS"]


def test_a_folder_without_transcripts_is_refused(box):
    with pytest.raises(NotFoundError, match=r"holds no transcript"):
        import_transcripts(box.home, box.path)
