"""A plugin's skill under its short and full names."""

from itertools import permutations

from signalbox.model.fitness import AlertVerdict
from signalbox.skills.actions import decide_alert, log_run
from signalbox.skills.calibration import calibration
from signalbox.skills.detail import skill_detail
from signalbox.skills.log import record_observed
from signalbox.skills.queries import list_skills, open_alerts
from tests.support.box import TESTER
from tests.support.signals import at, execution, outcome
from tests.support.skills import log, performance, uses


def used(home):
    return {skill.skill_name: skill.total_uses for skill in list_skills(home, at(9)).skills}


def test_two_names_are_one_skill_until_a_second_plugin_has_the_short_one(any_box):
    any_box.configure('[skills.release]\nowner = "ops"')
    any_box.send([execution(1, "release", "a"), execution(1, "tools:release", "b")])
    any_box.send([outcome(2, "a", 1), outcome(2, "b", 5)])
    home = any_box.home
    assert used(home) == {"tools:release": 2}
    detail = skill_detail(home, "Release", at(9))
    assert (detail.fitness.owner, detail.gap.pairs, detail.trend[0].total_uses) == ("ops", 2, 2)
    assert [(gap.name, gap.pairs) for gap in calibration(home).by_skill] == [("tools:release", 2)]
    log(home, uses("other:release", 1))
    assert used(home) == {"tools:release": 1, "other:release": 1, "release": 1}


def test_one_run_under_both_names_is_one_row_in_any_order(box):
    def observe(n):
        with box.home.store.write() as db:
            record_observed(
                db, {f"k{n}": uses("tools:release", 1, None, 7, n, session_id=f"s{n}")[0]}
            )

    streams = [
        observe,
        lambda n: box.send([execution(n, "release", f"r{n}") | {"session_id": f"s{n}"}]),
        lambda n: log_run(box.home, *uses("release", 1, 1, day=n, run_id=f"r{n}"), actor=TESTER),
    ]
    for n, order in enumerate(permutations(streams)):
        for stream in order:
            stream(n)
        observe(n)
    assert performance(box.home, "token_cost", "quality_score") == [(7, 1)] * 6


def test_a_decision_holds_when_the_full_name_turns_up(home):
    log(home, uses("release", 5, 0.1))
    [alert] = open_alerts(home, at(2))
    decide_alert(home, alert.alert_id, AlertVerdict.KEPT, actor=TESTER, at=at(2))
    log(home, uses("tools:release", 1, day=3))
    board = list_skills(home, at(4))
    assert (board.alerts, len(board.closed_alerts)) == ([], 1)


def test_a_name_with_two_colons_loses_only_its_plugin(home):
    log(home, uses("review", 1), uses("workflows:review", 2), uses("kit:workflows:review", 4))
    assert used(home) == {"review": 1, "kit:workflows:review": 6}
    log(home, uses("other:workflows:review", 8))
    listed = used(home)
    assert len(listed) == 4
    for name, total in listed.items():
        opened = skill_detail(home, name, at(9)).fitness
        assert (opened.skill_name, opened.total_uses) == (name, total)


def test_one_run_under_two_names_with_colons_is_one_row(box):
    log(box.home, uses("kit:workflows:review", 1, tokens=7, session_id="s"))
    box.send([execution(1, "workflows:review") | {"session_id": "s"}])
    assert performance(box.home, "token_cost") == [(7,)]
