import shutil

import pytest

from signalbox.errors import NotAllowedError, NotFoundError, StaleViewError
from signalbox.model.actor import Actor, Role
from signalbox.model.fitness import AlertVerdict
from signalbox.registry.mirror import sync_registry
from signalbox.skills.actions import decide_alert
from signalbox.skills.advice_queries import advise, advised_board
from signalbox.skills.detail import skill_detail
from signalbox.skills.log import record_observed
from signalbox.skills.queries import all_alerts, open_alerts
from tests.support.box import TESTER
from tests.support.signals import KEY_ROTATION, at, execution, noting, outcome, scoring
from tests.support.skills import log, uses


def raised(home, day=10):
    return {(alert.kind, alert.skill) for alert in open_alerts(home, at(day))}


def decide(home, verdict, day, actor=TESTER):
    first, *_ = [alert for alerts in all_alerts(home, at(day)) for alert in alerts]
    return decide_alert(
        home, first.alert_id, AlertVerdict(verdict), actor=actor, at=at(day), reason="why"
    )


def test_each_rule_at_its_edge(home):
    log(
        home,
        uses("low", 5, 0.49, 100),
        uses("half", 5, 0.5, 100),
        uses("few", 4, 0.1, 100) + uses("few", 9),
        uses("double", 2, tokens=200),
        uses("dear", 2, tokens=201, day=0),
        uses("free", 5, day=2),
    )
    assert raised(home, 30) == {("quality_drop", "low"), ("cost_outlier", "dear")}
    assert raised(home, 30.001) - raised(home, 30) == {("unused", "dear")}


def test_a_champion_is_newer_better_and_rated_three_times(box):
    log(
        box.home,
        uses("older", 3, 0.9, day=0, task_type="docs"),
        uses("usual", 9, 0.7, day=1, task_type="docs"),
        uses("better", 3, 0.8, day=2, task_type="docs"),
        uses("equal", 3, 0.7, day=2, task_type="docs"),
        uses("unproven", 2, 1, day=2, task_type="docs")
        + uses("unproven", 2, day=3, task_type="docs"),
        uses("elsewhere", 3, 1, day=2, task_type="code"),
    )
    assert raised(box.home) == {("new_champion", "better")}
    box.configure('[default_skills]\nDocs = "Older"')
    assert raised(box.home) == set()


def test_a_dismissed_alert_stays_closed_until_it_is_reopened(any_home):
    log(any_home, uses("low", 5, 0.1))
    decide(any_home, "dismissed", 2)
    log(any_home, uses("low", 9, 0.1, day=3))
    [], [closed] = all_alerts(any_home, at(4))
    assert (closed.decision.actor, closed.decision.reason) == ("tester", "why")
    assert raised(any_home, 1.5) == {("quality_drop", "low")}
    with pytest.raises(StaleViewError, match="closed already"):
        decide(any_home, "kept", 4)
    decide(any_home, "reopened", 5)
    assert raised(any_home) == {("quality_drop", "low")}


@pytest.mark.parametrize(
    ("count", "quality", "is_back"), [(5, 0.2, True), (4, 0.2, False), (5, 0.6, False)]
)
def test_after_a_change_only_later_runs_can_raise_it_again(home, count, quality, is_back):
    log(home, uses("low", 20, 0.1))
    decide(home, "changed", 1.5)
    log(home, uses("low", count, quality, day=1.6))
    assert bool(raised(home)) is is_back


def test_retiring_closes_all_alerts_until_the_skill_is_used(home):
    log(home, uses("low", 5, 0.1))
    decide(home, "retired", 2)
    assert raised(home, 40) == set()
    log(home, uses("low", 1, day=41))
    assert raised(home, 42) == {("quality_drop", "low")}


def test_reopening_one_alert_takes_a_retirement_back(home):
    log(home, uses("low", 5, 0.1))
    decide(home, "retired", 40)
    decide(home, "reopened", 41)
    assert raised(home, 42) == {("quality_drop", "low"), ("unused", "low")}


def test_a_decision_outlasts_its_alert(home):
    log(home, uses("low", 5, 0.1))
    decide(home, "changed", 2)
    log(home, uses("low", 9, 1, day=3))
    [], [lapsed] = all_alerts(home, at(4))
    assert (lapsed.lapsed, lapsed.decision.reason) == (True, "why")
    assert "0.10" in lapsed.message
    with pytest.raises(StaleViewError, match="no longer meets"):
        decide(home, "reopened", 4)


def test_an_undo_does_not_overrule_a_colleague(home):
    log(home, uses("low", 5, 0.1))
    mine = decide(home, "kept", 2)
    decide(home, "reopened", 3)
    decide(home, "dismissed", 4)
    with pytest.raises(StaleViewError, match="meanwhile"):
        decide_alert(home, mine.alert_id, AlertVerdict.REOPENED, actor=TESTER, seen=mine)


def test_accepting_one_drop_does_not_hide_the_next(any_home):
    log(any_home, uses("a", 60, 1), uses("a", 10, 0.7, day=2))
    decide(any_home, "kept", 3)
    log(any_home, uses("a", 12, 0.7, day=4))
    assert raised(any_home) == set()
    log(any_home, uses("a", 10, 0.2, day=5))
    assert raised(any_home) == {("recent_drop", "a")}


@pytest.mark.parametrize(("count", "is_back"), [(9, False), (10, True)])
def test_a_changed_skill_drops_again_only_by_later_ratings(home, count, is_back):
    log(home, uses("a", 60, 1), uses("a", 10, 0, day=2))
    decide(home, "changed", 3)
    log(home, uses("a", count, 0, day=4))
    assert bool(raised(home)) is is_back


def test_old_transcripts_do_not_show_that_a_skill_is_unused(any_home):
    def observe(skill, day):
        with any_home.store.write() as db:
            record_observed(db, {skill: uses(skill, 1, day=day)[0]})

    observe("first", 1)
    observe("second", 40)
    assert raised(any_home, 100) == set()
    assert raised(any_home, 41) == {("unused", "first")}


def test_advice_leaves_out_a_retired_skill_and_other_task_types(box):
    log(
        box.home,
        uses("deploy", 9, 0.1, task_type="ops"),
        uses("deploy", 5, 1, day=0, task_type="docs"),
    )
    box.run(2, [signal | {"task_type": "Ops"} for signal in noting(1, KEY_ROTATION[:3])])

    def headlines(**only):
        return [item.headline[:9] for item in advised_board(box.home, at(3), **only)[1]]

    assert headlines() == ["Find out ", "Raise its", "Fix: " + box.entry().pattern_summary[:4]]
    assert headlines(task_type="ops") == headlines()[1:]
    assert headlines(task_type="docs") == []
    decide(box.home, "retired", 2.5)
    assert headlines() == advise(box.home, at(3), skill="deploy") == []


def test_a_decision_survives_the_loss_of_the_database(box):
    log(box.home, uses("@team/low", 5, 0.1))
    [alert] = box.json("skills", "list", "--as-of", at(2))["alerts"]
    box.json("skills", "decide", alert["alert_id"], "kept", "--at", at(2))
    box.close()
    shutil.rmtree(box.path / ".signalbox")
    log(box.home, uses("@team/low", 5, 0.1))
    sync_registry(box.home)
    assert raised(box.home) == set()


def test_refusals(home):
    with pytest.raises(NotFoundError, match="misspelt"):
        advise(home, skill="misspelt")
    log(home, uses("low", 5, 0.1))
    with pytest.raises(NotAllowedError):
        decide(home, "kept", 2, Actor("someone", Role.OPERATOR))
    with pytest.raises(NotFoundError):
        decide_alert(home, "nothing", AlertVerdict.KEPT, actor=TESTER)


def test_advice_is_ranked_and_cites_its_figures(box):
    log(box.home, uses("low", 5, 0.25, 900), uses("good", 3, 0.9, 100))
    report = box.run(2, scoring(1, [2] * 5, skill="shaky"))
    assert [alert.skill for alert in report.alerts] == ["low"]
    pattern, quality, dominated, unrated = advise(box.home, at(3))
    assert (pattern.skill, pattern.entry_id) == ("shaky", box.entry().entry_id)
    assert "0.25" in quality.reasons[0]
    assert "good has quality 0.90 at 100 tokens" in dominated.reasons[0]
    assert unrated.reasons == ["0 of its 5 uses have an independent rating."]
    assert "2. low: Make it better" in box.cli("skills", "advise", "LOW", "--as-of", at(3)).stdout


def test_a_skill_shows_its_figures_before_and_after_a_fix(any_box):
    any_box.run(2, noting(1, KEY_ROTATION[:3]))
    any_box.move("start", 3)
    any_box.move("complete", 3.5)
    for run_id, day, confidence, rating in (("a", 3.4, 2, 1), ("b", 3.6, 5, 4), ("c", 11, 1, 0)):
        any_box.send(
            [execution(day, run_id=run_id, confidence=confidence), outcome(12, run_id, rating)]
        )
    detail = skill_detail(any_box.home, "Deploy", at(20))
    [fix] = detail.fixes
    assert (fix.before.avg_quality, fix.before.avg_confidence) == (0.2, 3.5)
    assert (fix.after.avg_quality, fix.after.avg_confidence) == (0.8, 5)
    assert [point.total_uses for point in detail.trend] == [3, 1, 1, 1]
    assert (detail.agents["builder"].total_uses, detail.gap.pairs) == (6, 3)
