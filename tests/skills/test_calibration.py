from signalbox.skills.calibration import calibration, gaps_by_agent, start_of_latest
from tests.support.signals import at, escalation, execution, outcome, scoring
from tests.support.skills import query
from tests.support.transcripts import ran, write_sessions


def pairs(box, *flags):
    return {
        (p["run_id"], p["gap"], p["paired_by"]) for p in box.json("calibration", *flags)["pairs"]
    }


def on_desks(box, **desks):
    for desk, signals in desks.items():
        for number, signal in enumerate(signals):
            box.write(f"desks/{desk}/.signals/{number}.json", signal)
    box.json("ingest", box.path / "desks")


def test_the_latest_confidence_pairs_with_the_latest_rating(any_box):
    any_box.send([outcome(4, "a", 0), execution(2, run_id="a", confidence=5)])
    any_box.send([execution(1, run_id="a", confidence=2), outcome(3, "a", 4)])
    any_box.send([escalation(2.5, run_id="a"), outcome(1, "never-seen", 3)])
    assert pairs(any_box) == {("a", 5, "run_id")}
    assert list(gaps_by_agent(any_box.home)) == ["builder"]


def test_a_coordinator_is_paired_too(any_box):
    report = {"signal_type": "partnership", "agent_name": "lead", "skill_used": None}
    any_box.send([execution(1, run_id="plan", confidence=5) | report, outcome(2, "plan", 3)])
    [pair] = calibration(any_box.home).pairs
    assert (pair.agent_name, pair.gap, pair.calibration) == ("lead", 2, 3)


def test_an_outcome_without_an_id_takes_the_nearest_unrated_run_of_its_folder(any_box):
    minute = 1 / 1440
    on_desks(
        any_box,
        a=[
            execution(1, run_id="first", confidence=5),
            execution(1 + minute, skill="other", run_id="second", confidence=4),
            execution(1 + 2 * minute, run_id="rated", confidence=3),
            outcome(2, "rated", 3),
            outcome(1 + 3 * minute, None, 1),
            outcome(1 + 4 * minute, None, 4),
        ],
        b=[execution(1 + 2.5 * minute, run_id="elsewhere")],
        c=[execution(1, run_id="too-early"), outcome(1 + 61 * minute, None, 2)],
        d=[outcome(1, None, 2), execution(1 + minute, run_id="later"), outcome(1.01, "lost-7", 1)],
    )
    assert pairs(any_box) == {("second", 3, "time"), ("first", 1, "time"), ("rated", 0, "run_id")}
    assert pairs(any_box, "--skill", "Deploy") == {("first", 1, "time"), ("rated", 0, "run_id")}


def test_handoffs(any_box):
    ready = {"self_assessment": {"continuation_readiness": 5}}
    recovered = {"continuation": {"recovery_rating": 2}}
    any_box.send([execution(1, run_id="a") | ready, outcome(2, "a", 4) | recovered])
    any_box.send([execution(1, run_id="b"), outcome(2, "b", 4) | recovered])
    [handoff] = calibration(any_box.home).handoffs
    assert (handoff.run_id, handoff.recovery_rating, handoff.gap) == ("a", 2, 3)
    assert "mean recovery of 2.0" in any_box.cli("calibration").stdout


def test_pages_can_keep_to_the_latest_runs(box):
    box.send(scoring(1, [1, 2]) + scoring(2, [3, 4, 5]))
    assert start_of_latest(box.home, 5) is None
    assert at(1) < start_of_latest(box.home, 3) < at(2)
    assert calibration(box.home, after=start_of_latest(box.home, 3)).overall.runs == 3


def test_an_empty_home_says_what_to_do(box):
    assert "`signalbox init`" in box.cli("calibration").stdout
    assert "skills import" in box.cli("skills", "list").stdout
    assert box.json("skills", "advise") == []


def test_runs_that_were_only_observed_are_left_out(box):
    failing = [ran("rg parser", "bash: rg: command not found", failed=True)]
    box.json("import", "transcripts", write_sessions(box, failing, failing, failing))
    box.run(1)
    assert query(box.home, "SELECT run_id FROM observed_runs")
    assert calibration(box.home).overall.runs == 0
