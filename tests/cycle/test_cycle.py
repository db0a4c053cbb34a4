from datetime import timedelta

import pytest

from signalbox.cycle.queries import digest, last_report
from signalbox.cycle.replay import replay
from signalbox.cycle.run import CycleRunningError, run_cycle
from signalbox.errors import NotAllowedError, StaleViewError
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.entry import Move
from signalbox.triage.entry_actions import move_entry, register_group
from signalbox.triage.entry_queries import unregistered
from tests.support.box import TESTER
from tests.support.signals import (
    DOCKER_DOWN,
    KEY_ROTATION,
    UNRELATED,
    at,
    escalation,
    execution,
    having,
    noting,
    outcome,
    scoring,
)


def test_three_wordings_become_one_entry_and_one_partnership_signal(any_box):
    signals = noting(1, KEY_ROTATION[:3] + UNRELATED)
    [pattern] = any_box.run(2, [*signals, outcome(1.5, signals[0]["run_id"], 2)]).patterns
    assert (pattern.state, pattern.severity) == ("new", "MEDIUM")
    assert pattern.entry_id == "pat-2026-03-03-001"
    assert set(pattern.run_ids) == {signal["run_id"] for signal in signals[:3]}
    [known] = any_box.run(40, noting(39, KEY_ROTATION[3:4])).patterns
    assert (known.state, any_box.entry().evidence.signal_count) == ("known", 4)
    [told] = any_box.partnership_signals()
    assert (told["observed_agent"], told["observed_skill"]) == ("builder", "deploy")
    assert told["recommendations"][0]["validation_status"] == "outcome_validated"
    assert told["self_assessment"]["completeness"] == 2


def test_a_late_note_completes_a_crossing_in_a_window_examined_before(any_box):
    any_box.run(2, noting(1, KEY_ROTATION[:2]))
    assert any_box.run(20).patterns == ()
    [pattern] = any_box.run(21, noting(1.5, KEY_ROTATION[2:3])).patterns
    assert (pattern.state, pattern.count) == ("new", 3)


def test_windows_before_the_first_cycle_need_since(box):
    report = box.run(40, noting(1, KEY_ROTATION[:3]))
    assert report.patterns == ()
    assert "--since 2026-03-02" in report.advice[0]
    assert having(box.run(40, since=at(0)).patterns, state="new")


def test_signals_dated_after_the_cycle_wait(box):
    box.run(2, noting(1, KEY_ROTATION[:3]) + noting(5, KEY_ROTATION[3:]))
    entry = box.entry()
    assert (entry.evidence.signal_count, len(entry.examples)) == (3, 3)
    box.run(6)
    assert box.entry().evidence.signal_count == 6


@pytest.mark.parametrize("when", ["past", "future"])
def test_a_preview_changes_nothing(box, when):
    box.run(3)
    box.send(noting(1, KEY_ROTATION[:3]))
    as_of = at(2) if when == "past" else time.now() + timedelta(days=1)
    report = run_cycle(box.home, as_of=as_of, since=at(1))
    assert report.preview
    assert [(p.state, p.entry_id) for p in report.patterns] == [("new", None)]
    assert (box.entries(), last_report(box.home).as_of) == ([], at(3))
    assert having(box.run(4).patterns, state="new")


def test_severity_rises_and_does_not_fall(box):
    box.run(2, noting(1, KEY_ROTATION[:3]))
    box.run(3, noting(2.5, KEY_ROTATION[3:4], skill="release"))
    box.run(30, noting(29, KEY_ROTATION[:3]))
    assert (box.entry().severity, box.entry().version) == ("HIGH", 1)


def test_within_a_severity_more_runs_and_worse_runs_come_first(box):
    confident = [execution(1, confidence=5, tsg_gap=text) for text in KEY_ROTATION[:3]]
    unsure = [execution(1, confidence=2, environment_blockers=text) for text in DOCKER_DOWN]
    many = noting(1, KEY_ROTATION[:4], "skill_gap")
    ranked = [p.dimension for p in box.run(2, confident + unsure + many).patterns]
    assert ranked == ["skill_gap", "environment_blockers", "tsg_gap"]


def test_an_escalation_without_a_skill_takes_its_runs(box):
    raised = [
        escalation(1.5, None, f"r{n}", patterns={"tsg_gap": KEY_ROTATION[n]}) for n in range(3)
    ]
    [pattern] = box.run(2, raised + [execution(1, run_id=f"r{n}") for n in range(3)]).patterns
    assert pattern.skills == ("deploy",)


def test_skill_from_applies_to_runs_that_are_already_stored(box):
    assert box.run(2, scoring(1, [2] * 5, skill=None)).patterns == ()
    box.configure('skill_from = "agent_name"')
    [pattern] = box.run(2).patterns
    assert (pattern.rule, pattern.skills) == ("struggling", ("builder",))


def test_a_run_is_judged_by_what_it_had_said_by_then(any_box):
    early = [execution(1, run_id=f"r{n}", confidence=2) for n in range(5)]
    later = [execution(3, run_id=f"r{n}", confidence=5) for n in range(5)]
    assert having(any_box.run(2, early + later).patterns, rule="struggling")
    assert any_box.run(4).patterns == ()


def test_a_health_entry_counts_each_run_once_over_its_life(box):
    box.run(2, scoring(1, [2] * 5))
    box.run(3, scoring(2.5, [2]))
    box.run(20, scoring(19, [2] * 5))
    assert box.entry().evidence.signal_count == 11


def test_settings_change_thresholds_and_a_skills_window(box):
    box.configure('[thresholds]\ntsg_gap = 2\n[skills.Deploy]\nwindow = "30d"\nowner = "platform"')
    box.run(25, noting(1, KEY_ROTATION[:1]) + noting(24, KEY_ROTATION[1:2]))
    assert (box.entry().evidence.time_window, box.entry().owner) == ("30d", "platform")


def test_the_automatic_window_follows_the_volume(box):
    assert box.run(2, scoring(1, [5] * 9), window="auto").window == "30d"
    assert box.run(2, scoring(1, [5] * 41), window="auto").window == "3d"
    assert "window of 3d" in box.run(2).advice[0]


def test_a_slow_burner_is_listed_apart_and_a_person_can_register_it(box):
    spread = [execution(day, tsg_gap=KEY_ROTATION[n]) for n, day in enumerate([2, 12, 22])]
    report = box.run(30, spread)
    assert (report.patterns, report.slow_burners[0].count) == ((), 3)
    for _ in range(2):
        register_group(box.home, report.slow_burners[0].group_id, actor=TESTER, at=at(30))
    assert box.entry().evidence.signal_count == 3
    assert [draft["state"] for draft in box.json("proposals", "list")] == ["draft"]
    assert box.run(31).slow_burners == ()


def test_the_monitoring_list_is_capped_and_says_so(box):
    box.configure("monitoring_limit = 1")
    report = box.run(2, noting(1, UNRELATED, "recurring_pattern"))
    assert (len(report.patterns), report.more_monitored) == (1, 2)


def test_a_few_unsure_runs_among_many_are_monitored_until_they_are_a_tenth(box):
    report = box.run(2, [s for skill in "abc" for s in scoring(1, [3] * 5 + [5] * 55, skill)])
    assert {(p.state, p.severity, p.detail) for p in report.patterns} == {
        ("monitoring", "LOW", "5 of 60 runs (8%) had confidence of 3 or less")
    }
    assert (box.entries(), [a for a in report.advice if "struggling" in a]) == ([], [])
    assert len(unregistered(box.home, report).monitored) == 3
    [raised] = having(box.run(3, scoring(2.5, [3] * 2, "a")).patterns, skills=("a",))
    assert (raised.state, raised.severity) == ("new", "CRITICAL")
    [calm] = having(box.run(4, scoring(3.5, [5] * 20, "a")).patterns, skills=("a",))
    assert (calm.state, calm.severity) == ("monitoring", "LOW")


def test_a_minimum_share_is_advised_when_most_skills_struggle(box):
    report = box.run(2, [s for skill in "abc" for s in scoring(1, [3] * 5, skill)])
    assert any("min_low_share" in advice for advice in report.advice)


def test_new_evidence_does_not_make_a_view_stale_but_a_decision_does(any_box):
    any_box.run(2, noting(1, KEY_ROTATION[:3]))
    seen = any_box.entry()
    any_box.run(3, noting(2.5, KEY_ROTATION[3:]))
    move_entry(any_box.home, seen.uid, Move.ACKNOWLEDGE, actor=TESTER, seen_version=seen.version)
    with pytest.raises(StaleViewError):
        move_entry(any_box.home, seen.uid, Move.START, actor=TESTER, seen_version=seen.version)


def test_an_operator_may_not_decide_on_an_entry(box):
    box.run(2, noting(1, KEY_ROTATION[:3]))
    with pytest.raises(NotAllowedError, match="reviewer"):
        move_entry(box.home, box.entry().uid, Move.START, actor=Actor("olu", Role.OPERATOR))


def test_a_second_cycle_can_choose_not_to_wait(home):
    with home.store.lock("cycle"), pytest.raises(CycleRunningError):
        run_cycle(home, wait=False)


def test_a_digest_tells_what_happened_in_its_period(box):
    box.run(2, noting(1, KEY_ROTATION[:3]))
    box.run(5, noting(4.5, DOCKER_DOWN, "environment_blockers"))
    assert [p.state for p in digest(box.home, "week", at(5)).patterns] == ["new", "new"]
    states = {p.dimension: p.state for p in digest(box.home, "day", at(5)).patterns}
    assert states == {"tsg_gap": "known", "environment_blockers": "new"}


def test_replay_compares_other_thresholds_and_changes_nothing(box):
    box.run(2, noting(1, KEY_ROTATION[:2]))
    result = replay(box.home, thresholds={"tsg_gap": 2}, as_of=at(30))
    assert ([p.count for p in result.patterns], result.in_force, box.entries()) == ([2], (), [])


def test_a_digest_lists_an_entry_raised_from_older_runs(box):
    box.run(10, scoring(5, [2] * 5))
    assert [(p.state, p.rule) for p in digest(box.home, "day", at(10.5)).patterns] == [
        ("new", "struggling")
    ]
    assert [p.rule for p in digest(box.home, "week", at(13)).patterns] == ["struggling"]
