import re
import shutil
from pathlib import Path

import pytest

from signalbox import Signalbox
from signalbox.model.entry import EntryKind
from signalbox.scan import file_reader
from signalbox.scan.run import scan
from signalbox.store import runs
from signalbox.transcripts.files import Found
from tests.support.git_repository import Git
from tests.support.other_agents import codex, codex_ran, copilot, copilot_ran
from tests.support.signals import at
from tests.support.transcripts import (
    CLEAN,
    NO_LINT,
    STUMBLES,
    WISHES,
    exchange,
    human,
    jsonl,
    ran,
    stored_findings,
    told,
    write_sessions,
)


def repository(box):
    return Git.init(box.path, {"AGENTS.md": "# Shop\n"})


def test_one_mistake_by_three_agents_is_one_entry_with_its_evidence_and_fix(any_box):
    any_box.write("AGENTS.md", "# Shop\n")
    folder = write_sessions(any_box, STUMBLES, CLEAN)
    for agent, its in ((codex, codex_ran), (copilot, copilot_ran)):
        calls = [*its("npm run lint", NO_LINT, 1), *its("npm run check")]
        any_box.write(f"projects/{agent.__name__}.jsonl", jsonl(agent(*calls)))
    for state, new in (("new", 4), ("known", 0), ("known", 0)):
        found = any_box.json("scan", folder)
        [pattern] = found["patterns"]
        assert (found["transcripts"], found["new_transcripts"], found["failed_calls"]) == (
            4,
            new,
            3,
        )
        assert (pattern["state"], pattern["count"], pattern["worked"]) == (
            state,
            3,
            "npm run check",
        )
    evidence = any_box.json("registry", "evidence", pattern["entry_id"])
    assert sorted(item["agent"] for item in evidence) == ["claude-code", "codex", "copilot"]
    printed = any_box.cli("scan", folder).stdout
    assert "1 problem recurs" in printed
    assert "Draft (1 line in AGENTS.md): Run `npm run check`" in printed


def test_a_problem_goes_from_transcripts_through_a_merge_to_resolved(box):
    git = repository(box)
    box.json("import", "transcripts", write_sessions(box, *[STUMBLES] * 3, day=1))
    box.run(2)
    [draft] = box.json("proposals", "list")
    opened = box.json("proposals", "approve", draft["proposal_id"], "--yes", "--at", at(2))
    git.squash(opened["ref"], at=at(2.5))
    box.run(3)
    assert "npm run check" in (box.path / "AGENTS.md").read_text()
    box.json("import", "transcripts", write_sessions(box, *[[ran("ls")]] * 6, day=10))
    box.run(40)
    assert box.entry().status == "verifying"  # None of those had the chance to hit it.
    box.json("import", "transcripts", write_sessions(box, *[CLEAN] * 6, day=41))
    box.run(42)
    assert box.entry().status == "resolved"
    assert re.search(r"3 of 3 \w+ before, 0 of 6 since", box.entry().history[-1].reason)
    box.json("import", "transcripts", write_sessions(box, *[STUMBLES] * 3, day=50))
    assert [pattern.state for pattern in box.run(51).patterns] == ["reopened"]


def test_findings_count_within_one_project_and_one_window(box):
    for workspace in ("shop", "blog"):
        folder = write_sessions(box, STUMBLES, STUMBLES, folder=workspace)
        assert box.json("scan", folder, "--workspace", workspace)["patterns"] == []
    folder = write_sessions(box, STUMBLES, day=45, folder="shop")
    assert box.json("scan", folder, "--workspace", "shop")["patterns"] == []
    box.configure('[transcripts]\nwindow = "60d"')
    assert len(box.json("scan", folder, "--workspace", "shop")["patterns"]) == 1
    assert box.entry().evidence.time_window == "60d"


def test_a_transcript_with_its_subagents_and_retries_is_one_run(box):
    box.write(
        "projects/s1.jsonl",
        jsonl([human("Go"), *STUMBLES[0], *ran("npm run lint", NO_LINT, failed=True)]),
    )
    for name in ("s1/subagents/agent-a", "s1/subagents/agent-b", "agent-c"):
        calls = ran("npm run lint", NO_LINT, failed=True, isSidechain=True)
        box.write(f"projects/{name}.jsonl", jsonl(calls))
    found = box.json("scan", box.path / "projects")
    assert (found["transcripts"], found["failed_calls"], found["patterns"]) == (1, 5, [])
    assert len({seen.fingerprint for seen in stored_findings(box.home)}) == 1


def test_since_leaves_out_older_sessions_without_remembering_them(box):
    write_sessions(box, STUMBLES, day=1)
    folder = write_sessions(box, STUMBLES, STUMBLES, day=9)
    assert box.json("scan", folder, "--since", at(5))["transcripts"] == 2
    assert box.json("scan", folder)["patterns"][0]["count"] == 3


def test_an_unknown_format_is_named_each_time(box):
    folder = write_sessions(box, CLEAN)
    box.write("projects/diary.jsonl", '{"speaker": "robot"}\n')
    for _ in range(2):
        [unread] = box.json("scan", folder, code=3)["unread"]
        assert unread["source"].endswith("diary.jsonl")
    assert box.json("import", "transcripts", folder, code=3)["unread"] == [unread]


def test_a_zero_says_what_was_read_and_looked_for(box):
    printed = box.cli("scan", write_sessions(box, CLEAN)).stdout
    assert "Read 1 transcript (Claude Code 1): 1 call, 0 failed. No problem recurs." in printed
    assert "3 or more transcripts within 30d" in printed
    assert "No transcript of" in box.cli("scan").stdout


def test_a_second_scan_shows_a_decision_made_since(box):
    folder = write_sessions(box, *[STUMBLES] * 3)
    [pattern] = box.json("scan", folder)["patterns"]
    box.json("registry", "wont-fix", pattern["entry_id"], "--reason", "It is rare")
    assert box.json("scan", folder)["patterns"][0]["status"] == "wont-fix"


def test_a_scan_loads_no_embedding_model_and_recall_catches_up(box, monkeypatch):
    folder = write_sessions(box, *[STUMBLES] * 3, [exchange("Why?", "The Lisbon job retries.")])
    with monkeypatch.context() as patch:
        patch.setattr("signalbox.grouping.place_notes._load", pytest.fail)
        assert box.json("scan", folder)["warnings"] == []
    assert "Lisbon" in box.json("recall", "Lisbon job")["results"][0]["text"]


def test_observed_runs_stay_out_of_the_reported_figures(box):
    box.configure('skill_from = "agent_name"')
    box.json("scan", write_sessions(box, *[STUMBLES] * 3))
    with box.home.store.read() as db:
        assert (runs.volume(db, at(-1), at(1), 99), runs.in_window(db, at(-1), at(1))) == (0, [])
    assert (box.entry().kind, box.entry().evidence.affected_skills) == (EntryKind.OBSERVED, ())


def test_a_request_is_offered_and_raised_only_when_confirmed(box):
    repository(box)
    found = box.json("scan", write_sessions(box, *map(told, WISHES)))
    [request] = found["requests"]
    assert (request["count"], found["patterns"], box.entries()) == (3, [], [])
    box.json("groups", "confirm", request["group_id"], "--line", "Use pnpm for every package.")
    assert box.entry().evidence.signal_count == 3
    [draft] = box.json("proposals", "list")
    assert "+- Use pnpm for every package." in draft["diff"]


def test_a_dismissed_request_stays_away_when_people_say_it_again(box):
    [request] = box.json("scan", write_sessions(box, *map(told, WISHES)))["requests"]
    box.json("groups", "dismiss", request["group_id"])
    again = ["Never npm, always pnpm.", "Please use pnpm instead of npm", "pnpm only, not npm"]
    found = box.json("scan", write_sessions(box, *map(told, again), day=2))
    assert (found["requests"], box.entries()) == ([], [])


def test_a_problem_stops_only_when_later_sessions_could_have_hit_it(box):
    write_sessions(box, *[STUMBLES] * 3)
    folder = write_sessions(box, *[[ran("ls")]] * 6, day=2)
    assert [pattern["stopped"] for pattern in box.json("scan", folder)["patterns"]] == [False]
    write_sessions(box, *[CLEAN] * 6, day=3)
    [pattern] = box.json("scan", folder)["patterns"]
    assert pattern["stopped"]
    assert pattern["standing"] == "6 later transcripts could have hit it, and none did"


def test_a_lost_database_raises_nothing_twice(box):
    folder = write_sessions(box, *[STUMBLES] * 3)
    box.json("scan", folder)
    before = box.entry()
    box.close()
    shutil.rmtree(box.path / ".signalbox")
    box.json("scan", folder)
    assert (box.entry().uid, box.entry().evidence.signal_count) == (before.uid, 3)


def test_with_no_folder_it_reads_this_repositorys_transcripts_and_no_others(box, tmp_path):
    git = repository(box)
    tree, sibling, clone = tmp_path / "tree", Path(f"{box.path}-two"), box.path / "vendor"
    git("worktree", "add", "-b", "fix", str(tree))
    (clone / ".git").mkdir(parents=True)
    for folder in map(str, (box.path, box.path / "src", tree, sibling, clone)):
        name = re.sub(r"\W|_", "-", folder)
        for path, records in {
            f".claude/projects/{name}/s.jsonl": [human("Go", cwd=folder, session=name[-40:])],
            f".codex/sessions/2026/04/01/{name}.jsonl": codex(*codex_ran("ls"), folder=folder),
            f".copilot/session-state/{name}/events.jsonl": copilot(
                *copilot_ran("ls"), folder=folder
            ),
        }.items():
            box.write(Path.home() / path, jsonl(records))
    with Signalbox(box.path) as api:
        assert api.scan().agents == {"claude-code": 3, "codex": 3, "copilot": 3}
    assert git("status", "--porcelain", "AGENTS.md", "signalbox.toml") == ""


def test_a_path_that_a_longer_transcript_shows_to_exist_is_taken_back(box):
    sought = ran("/app/notes.md", "File does not exist.", failed=True, tool="Read")
    path = box.write("projects/t.jsonl", jsonl(sought))
    box.cli("scan", path)
    assert len(stored_findings(box.home)) == 1
    box.write("projects/t.jsonl", jsonl([*sought, *ran("/app/notes.md", tool="Read")]))
    box.cli("scan", path)
    assert stored_findings(box.home) == []


def test_a_rescan_sees_an_entry_that_was_edited_in_its_file(box):
    folder = write_sessions(box, STUMBLES, STUMBLES, STUMBLES)
    [pattern] = box.json("scan", folder)["patterns"]
    box.json("scan", folder)
    [file] = box.home.registry_folder.rglob(f"{pattern['entry_id']}*")
    file.write_text(file.read_text().replace(pattern["summary"], "No linter here"))
    assert [p["summary"] for p in box.json("scan", folder)["patterns"]] == ["No linter here"]


def test_a_rescan_sees_a_new_subagent(box):
    [path] = write_sessions(box, CLEAN).iterdir()
    assert box.json("scan", path)["failed_calls"] == 0
    failure = ran("npm run lint", NO_LINT, failed=True, session=path.stem, isSidechain=True)
    box.write(f"projects/{path.stem}/subagents/agent-a.jsonl", jsonl(failure))
    assert box.json("scan", path)["failed_calls"] == 1


def test_a_file_that_trips_the_reader_is_named_and_the_rest_are_read(box, monkeypatch):
    odd, _ = sorted(write_sessions(box, CLEAN, CLEAN).iterdir())
    read = file_reader.read_session
    monkeypatch.setattr(
        file_reader, "read_session", lambda path, *rest: {}[0] if path == odd else read(path, *rest)
    )
    found = scan(box.home, Found(sorted(odd.parent.iterdir())))
    assert (found.transcripts, [one.source for one in found.unread]) == (1, [str(odd)])
