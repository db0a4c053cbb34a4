from datetime import timedelta

import pytest

from signalbox.errors import NotAllowedError, StaleViewError
from signalbox.inbox.review_actions import unrate
from signalbox.model.actor import Actor, Role
from signalbox.model.session import SessionOrder
from signalbox.sessions.overview import overview_of
from signalbox.sessions.queries import Selection, count_sessions, get_session, list_sessions
from signalbox.sessions.ratings import rate, rateable_in
from signalbox.sessions.timeline import timeline_of
from tests.support.box import TESTER
from tests.support.signals import at
from tests.support.transcripts import (
    CLEAN,
    STUMBLES,
    assistant,
    human,
    jsonl,
    ran,
    refused,
    stored_findings,
    typed,
    write_sessions,
)

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


def review(*calls, tokens=(3, 47, 1_000, 20_000)):
    return [[typed("review"), assistant("Looking.", tokens=tokens)], *calls]


def skill(box):
    [found] = box.json("skills", "list")["skills"]
    return found


def test_sessions_are_counted_filtered_and_sorted(any_box):
    write_sessions(any_box, review(*STUMBLES, refused("git push")), day=1)
    any_box.json("scan", write_sessions(any_box, CLEAN, day=2))
    newer, older = any_box.json("sessions", "list")
    figures = ("calls", "failed_calls", "stepped_in", "tokens", "skills")
    assert [older[name] for name in figures] == [3, 1, 1, 3_050, ["review"]]
    assert any_box.json("sessions", "list", "--since", at(1.5)) == [newer]
    assert any_box.json("sessions", "list", "--skill", "Review") == [older]
    by_failures = list_sessions(any_box.home, Selection(), SessionOrder.FAILURES)
    assert by_failures[0].session_id == older["session_id"]
    searches = ("tidy PARSER", "tidy review", "100%")
    assert [count_sessions(any_box.home, Selection(search=s)) for s in searches] == [2, 1, 0]


def test_a_subagent_belongs_to_its_parent(box):
    box.write("projects/s1.jsonl", jsonl([human("Go"), *CLEAN[0]]))
    for name, second in (("s1/subagents/agent-a", 5), ("agent-b", 9)):
        box.write(f"projects/{name}.jsonl", jsonl(ran("ls", isSidechain=True, second=second)))
    box.json("scan", box.path / "projects")
    shown = box.json("sessions", "show", "s1")
    assert (shown["session"]["calls"], shown["session"]["title"]) == (3, "Go")
    assert [step["by_subagent"] for step in shown["steps"]] == [False, False, True, True]


def test_a_timeline_opens_at_a_piece_of_evidence_with_what_came_before(box):
    many = [ran(f"echo {n}") for n in range(300)]
    box.json("scan", write_sessions(box, STUMBLES, STUMBLES, [*many, *STUMBLES]))
    item = box.json("registry", "evidence", box.entry().entry_id)[-1]
    session = get_session(box.home, item["run_id"])
    timeline = timeline_of(box.home, session, limit=20, around=item["source_id"])
    assert [step.text for step in timeline.steps[-3:]] == [
        "echo 299",
        "npm run lint",
        "npm run check",
    ]
    assert (timeline.total, timeline.steps[-2].entry_id) == (303, box.entry().entry_id)


def test_a_timeline_is_masked_and_outlives_its_file_only_as_what_was_stored(box):
    folder = write_sessions(box, [ran("env", f"TOKEN={SECRET}"), *STUMBLES])
    box.json("scan", folder)
    [name] = (row["session_id"] for row in box.json("sessions", "list"))
    printed = box.cli("sessions", "show", name, "--json").stdout
    assert ("TOKEN=" in printed, SECRET in printed) == (True, False)
    (folder / f"{name}.jsonl").unlink()
    shown = box.json("sessions", "show", name)
    assert "deleted" in shown["why_stored_only"]
    assert [step["text"] for step in shown["steps"]] == ["npm run lint"]


def test_an_unknown_or_ambiguous_id_is_named(box):
    box.json("scan", write_sessions(box, CLEAN, CLEAN))
    assert "No session has the id" in box.cli("sessions", "show", "%").stderr
    assert "several sessions" in box.cli("sessions", "show", "session-").stderr


def test_a_skills_cost_counts_the_cache_and_a_logged_one_stands(any_box):
    folder = write_sessions(any_box, review(*STUMBLES, refused("git push")))
    any_box.json("scan", folder)
    figures = ("avg_cost", "avg_uncached_tokens", "runs_with_failures", "runs_stepped_in")
    assert [skill(any_box)[name] for name in figures] == [3_050, 50, 1, 1]
    [path] = folder.iterdir()
    any_box.json("skills", "log", "review", "--session-id", path.stem, "--tokens", "777")
    path.write_bytes(
        path.read_bytes() + jsonl([assistant("More.", tokens=(9, 9, 9, 9), session=path.stem)])
    )
    any_box.json("scan", folder)
    assert (skill(any_box)["total_uses"], skill(any_box)["avg_cost"]) == (1, 777)


def test_one_dear_run_raises_no_alert(box):
    for name, tokens in (("a", 10), ("b", 10), ("dear", 900)):
        box.json("skills", "log", name, "--tokens", tokens)
    assert box.json("skills", "list")["alerts"] == []
    box.json("skills", "log", "dear", "--tokens", 900)
    assert [alert["skill"] for alert in box.json("skills", "list")["alerts"]] == ["dear"]


def test_a_rating_is_an_outcome_that_can_be_taken_back(any_box):
    any_box.json("scan", write_sessions(any_box, review(*CLEAN)))
    home = any_box.home
    [session] = list_sessions(home, Selection())
    whole, run = rateable_in(home, session)
    with pytest.raises(NotAllowedError):
        rate(home, run, 4, actor=Actor("guest", Role.VIEWER))
    given = rate(home, run, 4, actor=TESTER)
    rate(home, whole, 2, actor=TESTER)
    with pytest.raises(StaleViewError):
        rate(home, run, 1, actor=TESTER)
    assert [each.rating for each in rateable_in(home, session)] == [2, 4]
    assert (skill(any_box)["avg_quality"], skill(any_box)["total_uses"]) == (0.8, 1)
    assert len(any_box.json("signals", "list", "--type", "outcome")) == 2
    unrate(home, given, actor=TESTER)
    assert skill(any_box)["avg_quality"] is None


def test_the_overview_ends_at_the_newest_session_and_the_digest_agrees(any_box):
    any_box.write("CLAUDE.md", "# Shop\n" + "x" * 393)
    write_sessions(any_box, CLEAN, day=1)
    any_box.json(
        "scan",
        write_sessions(any_box, STUMBLES, STUMBLES, review(*STUMBLES, refused("rm x")), day=10),
    )
    week = overview_of(any_box.home, timedelta(days=7), utc_offset=timedelta(hours=-11))
    assert dict(week.usage) == {
        "sessions": 3,
        "calls": 7,
        "failed_calls": 3,
        "sessions_stepped_in": 1,
        "tokens": 3_050,
    }
    assert [day.day for day in week.days] == [(at(n) - timedelta(hours=11)).date() for n in (1, 10)]
    assert (week.earlier.sessions, week.waiting.drafts) == (1, 1)
    assert [each.change for each in week.changes] == ["new"]
    spent = [(each.name, each.tokens) for each in (*week.skills, *week.instruction_files)]
    assert spent == [("review", 3_050), ("CLAUDE.md", 300)]
    digest = any_box.cli("report", "--period", "week", "--as-of", at(11)).stdout
    assert ("1 draft to approve" in digest, "3 sessions and 3.05k tokens" in digest) == (True, True)


def test_another_projects_sessions_can_be_taken_out_for_good(box, tmp_path):
    store = tmp_path / "projects"
    for name, folder in (("ours", box.path), ("theirs", tmp_path / "blog")):
        records = [
            r | {"cwd": str(folder), "sessionId": name}
            for r in ran(f"{name} x", f"bash: {name}: command not found", True)
        ]
        path = store / f"-{name}" / f"{name}.jsonl"
        path.parent.mkdir(parents=True)
        path.write_bytes(jsonl(records))
        box.json("scan", path.parent)
    assert box.json("sessions", "forget", "--other-projects") == {"forgotten": ["theirs"]}
    box.json("scan", store / "-theirs")
    assert [row["session_id"] for row in box.json("sessions", "list")] == ["ours"]
    assert [seen.name for seen in stored_findings(box.home)] == ["ours"]
