"""One row for each run, whichever streams tell of it and in whatever order."""

from itertools import permutations

import pytest

from signalbox.errors import NotAllowedError
from signalbox.model.actor import Actor, Role
from signalbox.model.performance import SkillRun
from signalbox.proposals.new_skills.skill_ideas import failed_run_notes
from signalbox.skills.actions import log_run
from signalbox.skills.log import record_observed
from tests.support.box import TESTER
from tests.support.signals import at, execution, outcome
from tests.support.skills import log, performance, uses


def tell(home, **fields):
    return log_run(home, SkillRun(**{"skill_name": "deploy"} | fields), actor=TESTER)


def observe(home, key, day, **fields):
    with home.store.write() as db:
        record_observed(db, {key: SkillRun(skill_name="deploy", timestamp=at(day), **fields)})


def test_signals_are_in_the_table_as_soon_as_they_are_stored(any_box):
    used = {"usage": {"tokens_in": 900, "tokens_out": 100}}
    any_box.send([execution(n, run_id=f"r{n}", confidence=5) | used for n in range(7)])
    any_box.send([outcome(9, f"r{n}", n) for n in range(6)] + [execution(8, skill=None)])
    assert performance(any_box.home, "quality_score", "outcome") == [
        *[(0, "failure"), (0.2, "failure"), (0.4, "partial"), (0.6, "partial")],
        *[(0.8, "success"), (1, "success"), (None, None)],
    ]
    assert set(performance(any_box.home, "token_cost", "agent_name")) == {(1000, "builder")}


def test_three_streams_make_one_row_in_any_order(any_box):
    home = any_box.home
    streams = [
        lambda n: any_box.send([execution(n, run_id=f"r{n}") | {"session_id": f"s{n}"}]),
        lambda n: observe(home, f"key{n}", n, session_id=f"s{n}", token_cost=700),
        lambda n: tell(home, run_id=f"r{n}", quality_score=0.5),
    ]
    for n, order in enumerate(permutations(streams)):
        for stream in order:
            stream(n)
        observe(home, f"key{n}", n, session_id=f"s{n}", token_cost=900)
    found = performance(home, "run_id", "token_cost", "quality_score", "agent_name")
    assert found == [(f"r{n}", 900, 0.5, "builder") for n in range(6)]


def test_a_session_that_uses_a_skill_twice_has_two_rows(box):
    observe(box.home, "one", 1.0, session_id="s", token_cost=100, duration_seconds=8000)
    observe(box.home, "two", 1.1, session_id="s", token_cost=200, duration_seconds=8000)
    box.send([execution(day, run_id=f"r{day}") | {"session_id": "s"} for day in (1.09, 1.19)])
    assert performance(box.home, "run_id", "token_cost") == [("r1.09", 100), ("r1.19", 200)]


def test_a_score_is_added_later_without_moving_the_run(box):
    first = tell(box.home, session_id="s", token_cost=5, timestamp=at(1))
    scored = tell(box.home, session_id="s", quality_score=0.9)
    assert scored == first.but(quality_score=0.9)
    assert tell(box.home, session_id="s", token_cost=6).id != first.id


def test_a_run_sent_again_as_it_grows_is_replaced(home):
    for tokens in (5, 9):
        tell(home, session_id="s", token_cost=tokens, timestamp=at(1))
    assert performance(home, "token_cost") == [(9,)]


def test_a_run_id_that_is_reused_stays_apart_by_skill_and_project(any_box):
    home = any_box.home
    any_box.send([execution(1, run_id="stage1") | {"project": "shop"}])
    assert tell(home, run_id="stage1", quality_score=1).project == "shop"
    tell(home, run_id="stage1", project="ledger", timestamp=at(2))
    tell(home, run_id="stage1", project="shop", skill_name="lint", timestamp=at(3))
    assert performance(home, "skill_name", "project", "quality_score") == [
        ("deploy", "shop", 1),
        ("deploy", "ledger", None),
        ("lint", "shop", None),
    ]
    assert "Name its project" in any_box.cli("skills", "log", "deploy", "--run-id", "stage1").stderr


def test_a_session_id_does_not_reach_into_another_project(box):
    observe(box.home, "key", 1, session_id="s", project="shop", token_cost=5)
    box.send([execution(1) | {"session_id": "s", "project": "shop"}])
    assert tell(box.home, session_id="s", project="ledger", quality_score=0).token_cost is None


def test_a_logged_run_gets_its_outcome_though_no_signal_names_the_skill(any_box):
    tell(any_box.home, run_id="a")
    any_box.send([execution(1, skill=None, run_id="a"), outcome(2, "a", 4)])
    assert performance(any_box.home, "skill_name", "quality_score") == [("deploy", 0.8)]


def test_the_command(box):
    secret = "ghp_" + "a1B2" * 9
    row = box.json("skills", "log", " Deploy ", "--quality", "4/5", "--notes", f"used {secret}")
    assert (row["skill_name"], row["quality_score"], row["notes"]) == (
        "deploy",
        0.8,
        "used [secret]",
    )
    assert "--quality-scale" in box.cli("skills", "log", "deploy", "--quality", "85").stderr
    assert "name of its skill" in box.cli("skills", "log", " ").stderr
    assert len(performance(box.home, "id")) == 1


def test_a_viewer_may_not_log(home):
    with pytest.raises(NotAllowedError):
        log_run(home, SkillRun(skill_name="deploy"), actor=Actor("guest", Role.VIEWER))


def test_notes_of_failed_runs(any_home):
    log(
        any_home,
        uses("a", 1, day=1, outcome="failure", notes="too old"),
        uses("a", 1, day=2, outcome="failure", notes="wanted"),
        uses("a", 1, day=2, outcome="failure"),
        uses("a", 1, day=2, outcome="success", notes="went well"),
    )
    assert [row.notes for row in failed_run_notes(any_home, at(1), at(2))] == ["wanted"]


def test_a_run_is_one_row_when_only_one_stream_names_its_project(any_box):
    any_box.send([execution(1, run_id="r1"), execution(1, run_id="r2") | {"project": "pay"}])
    rows = "timestamp,skill_name,run_id,project,token_cost\n"
    rows += "2026-03-02,deploy,r1,pay,100\n2026-03-02,deploy,r2,,300\n"
    any_box.json("skills", "import", any_box.write("log.csv", rows))
    [skill] = any_box.json("skills", "list")["skills"]
    assert (skill["total_uses"], skill["avg_cost"]) == (2, 200)
