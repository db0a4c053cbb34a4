import random
import re

import pytest

from signalbox.model.fitness import AlertVerdict
from signalbox.model.time import parse_time
from signalbox.settings.fitness import AlertRules
from signalbox.skills.actions import decide_alert
from signalbox.skills.advice_queries import advise
from signalbox.skills.daily_totals import refresh_tallies
from signalbox.skills.detail import skill_detail
from signalbox.skills.queries import list_skills
from signalbox.skills.ratings import RatingHistory, Ratings
from tests.support.box import TESTER
from tests.support.signals import at, execution, outcome, scoring
from tests.support.skills import log, uses

CASES = {
    "steady": ([1, 0.8] * 10, "healthy"),
    "five": ([0.8] * 5, "healthy"),
    "recovered": ([0.1] * 30 + [1] * 10, "healthy"),
    "collapsed": ([1] * 40 + [0] * 12, "unhealthy"),
    "poor": ([0.2] * 5, "unhealthy"),
    "slipped": ([1] * 40 + [0.6] * 10, "needs attention"),
    "four zeros": ([0] * 4, "needs attention"),
    "four good": ([1] * 4, "too early to tell"),
    "one of five": ([0, None, None, None, None], "too early to tell"),
    "scattered": ([0, 1, 1, 0, 1], "too early to tell"),
    "unrated": ([None] * 9, "too early to tell"),
}


def states(home, day=4):
    return {skill.skill_name: skill.health.state for skill in list_skills(home, at(day)).skills}


def test_green_needs_ratings_and_a_cycle(any_box):
    for name, (qualities, _) in CASES.items():
        log(any_box.home, *(uses(name, 1, q, day=1 + n / 30) for n, q in enumerate(qualities)))
    expected = {name: state for name, (_, state) in CASES.items()}
    unexamined = {n: "too early to tell" if s == "healthy" else s for n, s in expected.items()}
    assert states(any_box.home) == unexamined
    any_box.run(3)
    assert states(any_box.home) == expected
    assert states(any_box.home, 40) == unexamined


def test_logged_failures_count_without_any_rating(any_box):
    log(
        any_box.home,
        uses("broken", 12, outcome="failure") + uses("broken", 10, day=2, outcome="skipped"),
        uses("shaky", 2, outcome="failure"),
        uses("half", 5, outcome="failure") + uses("half", 5, day=2, outcome="partial"),
        uses("mended", 12, outcome="failure") + uses("mended", 6, day=2, outcome="success"),
        uses("poor", 5, 0.1, outcome="failure"),
    )
    assert states(any_box.home) == {
        "broken": "unhealthy",
        "shaky": "needs attention",
        "half": "too early to tell",
        "mended": "too early to tell",
        "poor": "unhealthy",
    }
    alerts = [(a.kind, a.skill) for a in list_skills(any_box.home, at(4)).alerts]
    assert alerts == [("quality_drop", "poor"), ("failing", "broken")]
    first = advise(any_box.home, at(4), skill="broken")[0]
    assert first.reasons == ["broken failed 10 of its latest 10 runs that have an outcome."]


def test_a_changed_skill_is_failing_again_only_by_its_later_runs(home):
    log(home, uses("deploy", 12, outcome="failure"))
    [alert] = list_skills(home, at(2)).alerts
    decide_alert(home, alert.alert_id, AlertVerdict.CHANGED, actor=TESTER, at=at(2))
    log(home, uses("deploy", 4, day=3, outcome="failure"))
    assert list_skills(home, at(4)).alerts == []
    log(home, uses("deploy", 1, day=4, outcome="failure"))
    assert [a.kind for a in list_skills(home, at(5)).alerts] == ["failing"]


def good_runs(day):
    ids = [f"r{day}-{n}" for n in range(6)]
    return [s for i in ids for s in (execution(day, run_id=i), outcome(day, i, 5))]


def test_runs_older_than_the_first_cycles_window_are_unexamined(any_box):
    any_box.run(20, good_runs(10))
    [skill] = list_skills(any_box.home, at(20)).skills
    assert skill.health.state == "too early to tell"
    any_box.run(20, since=parse_time(re.search(r"--since ([\d-]+)", skill.health.reasons[0])[1]))
    assert states(any_box.home, 20) == {"deploy": "healthy"}


def test_runs_that_have_waited_over_a_week_for_a_cycle_are_unexamined(any_box):
    any_box.run(8, good_runs(7))
    any_box.send(good_runs(10))
    assert states(any_box.home, 11) == {"deploy": "healthy"}
    assert states(any_box.home, 20) == {"deploy": "too early to tell"}
    any_box.run(20)
    assert states(any_box.home, 20) == {"deploy": "healthy"}
    any_box.send(good_runs(11))
    assert states(any_box.home, 20) == {"deploy": "too early to tell"}


def standings(home):
    return {s.skill_name: (s.on_frontier, s.beaten_by) for s in list_skills(home, at(50)).skills}


def test_a_retired_skill_beats_no_other_and_is_no_default(home):
    log(home, uses("old", 9, 0.9, 10, task_type="docs"))
    log(home, uses("live", 3, 0.8, 20, day=45), uses("new", 3, 1, 90, day=46, task_type="docs"))
    alerts = {alert.kind: alert for alert in list_skills(home, at(50)).alerts}
    assert (standings(home)["live"], "new_champion" in alerts) == ((False, "old"), True)
    decide_alert(home, alerts["unused"].alert_id, AlertVerdict.RETIRED, actor=TESTER, at=at(49))
    assert standings(home) == {"old": (False, None), "live": (True, None), "new": (True, None)}
    assert "new_champion" not in {alert.kind for alert in list_skills(home, at(50)).alerts}


def test_it_takes_three_ratings_to_beat_another_skill(home):
    log(home, uses("lucky", 1, 1, 10), uses("lucky", 2, None, 10), uses("proven", 20, 0.9, 20))
    assert standings(home) == {"lucky": (None, None), "proven": (True, None)}
    log(home, uses("lucky", 2, 1, 10))
    assert standings(home) == {"lucky": (True, None), "proven": (False, "lucky")}


def test_each_fix_says_whether_the_problem_stopped(box):
    def verdicts(day):
        return [fix.verdict for fix in skill_detail(box.home, "deploy", at(day)).fixes]

    box.run(2, scoring(1, [2] * 5))
    box.move("start", 3)
    box.move("complete", 3)
    assert verdicts(3) == ["Too early to tell whether the problem stopped."]
    box.run(5, scoring(4, [2] * 5))
    box.move("complete", 5)
    box.run(13, scoring(12, [5] * 5))
    failed, held = verdicts(13)
    assert failed.startswith("The problem did not stop. ")
    assert "5 of 5 runs" in failed
    assert held.startswith("The problem stopped. ")


def test_closing_an_alert_heals_nothing_but_retiring_ends_the_question(home):
    log(home, uses("kept", 5, 0.1), uses("retired", 5, 0.1))
    for alert in list_skills(home, at(2)).alerts:
        decide_alert(home, alert.alert_id, AlertVerdict(alert.skill), actor=TESTER, at=at(2))
    assert states(home) == {"kept": "unhealthy", "retired": "retired"}


def test_an_entry_counts_until_its_fix_is_verified(box):
    log(box.home, uses("deploy", 9, 1))
    box.run(2, scoring(1, [2] * 5))
    [skill] = box.json("skills", "list", "--as-of", at(3))["skills"]
    assert skill["health"]["reasons"][0] == "deploy is struggling."
    assert skill["health"]["state"] == skill_detail(box.home, "deploy", at(3)).health.state
    assert states(box.home) == {"deploy": "unhealthy"}
    box.move("start", 3)
    box.move("complete", 3.5)
    assert states(box.home) == {"deploy": "needs attention"}


def test_a_skill_whose_stale_tool_was_fixed_can_be_opened(box):
    box.configure('[probe]\npaths = ["."]')
    box.write("deploy/SKILL.md", "---\nallowed-tools: LS\n---\n")
    box.run(2, scoring(1, [4]))
    box.move("start", 3)
    box.move("complete", 3.5)
    assert len(skill_detail(box.home, "deploy", at(4)).fixes) == 1


def test_a_drop_is_found_across_tallied_and_fresh_days(any_box):
    log(any_box.home, uses("deploy", 20, 1), uses("deploy", 4, 0, day=5), uses("deploy", 3, day=7))
    refresh_tallies(any_box.home)
    any_box.send(
        [s for n in range(6) for s in (execution(9, run_id=f"r{n}"), outcome(9, f"r{n}", 0))]
    )
    [alert] = list_skills(any_box.home, at(10)).alerts
    assert "from 1.00 over 20 rated runs to 0.00 over the latest 10" in alert.message


@pytest.mark.parametrize("scores", [[0, 1, 1], [0.4, 0.6, 0.8, 0.8, 1]])
def test_scatter_alone_is_rarely_a_drop(scores):
    rng = random.Random(0)
    histories = [rng.choices(scores, k=50) for _ in range(1000)]
    drops = [RatingHistory(Ratings.of(h), h[:10]).drop(AlertRules()) for h in histories]
    assert sum(map(bool, drops)) <= 20
