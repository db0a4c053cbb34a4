import json

import pytest

from signalbox.agent import sessions
from signalbox.agent.write_signal import count_unsent, write_signal
from signalbox.hooks import events
from signalbox.inbox.escalation_actions import answer
from signalbox.inbox.escalation_queries import get_escalation
from signalbox.paths.worktrees import MAIN_CHECKOUT
from signalbox.scan.indexing import finish_indexing, import_transcripts
from tests.support.box import TESTER, Box
from tests.support.serving import free_port, in_thread
from tests.support.transcripts import assistant, failing, jsonl, stored_findings, typed


@pytest.fixture
def team(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    team = Box(tmp_path / "team")
    yield team
    team.close()


def test_runs_and_blockers_wait_for_the_server_and_arrive_once(box, team):
    records = [typed("deploy"), *failing("bash: jq: command not found")]
    records += [assistant("Half", tokens=(10, 1, 0, 0))]
    box.configure(f'[remote]\nurl = "http://127.0.0.1:{free_port()}"')
    [warning] = import_transcripts(box.home, box.write("t.jsonl", jsonl(records))).warnings
    assert "is kept" in warning
    box.write("t.jsonl", jsonl([*records, assistant("Done", tokens=(20, 2, 0, 0))]))
    with in_thread(team.home) as url:
        box.configure(f'[remote]\nurl = "{url}"')
        assert (finish_indexing(box.home), count_unsent(box.path)) == ([], 0)
    assert [seen.note for seen in stored_findings(team.home)] == ["jq is not installed"]
    with team.home.store.read() as db:
        assert db.exec_driver_sql("SELECT token_cost FROM skill_performance").all() == [(33,)]


def test_an_answer_given_on_the_server_reaches_its_session_once(box, team, monkeypatch):
    def ask(session):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": session, "prompt": "Go"}
        return events.handle(json.dumps(event).encode(), str(box.path))

    monkeypatch.setenv("SIGNALBOX_SESSION_ID", "mine")
    with in_thread(team.home) as url:
        box.configure(f'[remote]\nurl = "{url}"')
        write_signal(box.path, "blocked", {"summary": "Which region?", "run_id": "r/1"})
        assert ask("mine") == ""
        answer(team.home, [get_escalation(team.home, "r/1").signal_id], "Dublin", actor=TESTER)
        assert ask("other") == ""
        assert "Dublin" in ask("mine")
        assert ask("mine") == ""
        for question, reply in (("Which zone?", "Zone B"), ("Which size?", "Large")):
            write_signal(box.path, "blocked", {"summary": question, "run_id": "r/1"})
            answer(team.home, [get_escalation(team.home, "r/1").signal_id], reply, actor=TESTER)
        sessions.end(str(box.path / ".signalbox"), "mine", MAIN_CHECKOUT, "clear")
        sessions.begin(str(box.path / ".signalbox"), "cleared", MAIN_CHECKOUT, "clear")
        _, zone, size = ask("cleared").splitlines()
        assert ("Zone B" in zone, "Large" in size, ask("cleared")) == (True, True, "")
