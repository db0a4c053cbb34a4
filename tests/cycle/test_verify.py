import re

import pytest
from scipy.stats import fisher_exact

from signalbox.model.observation import Exposure
from signalbox.registry.proof import Proof
from signalbox.registry.savings import savings
from tests.support.proposals import lose_database
from tests.support.signals import KEY_ROTATION, at, execution, noting, outcome, scoring


def fix(box, signals):
    box.run(2, signals)
    box.move("start", 2.5)
    box.move("complete", 3)


def rated(day, confidence, quality, count=5):
    runs = scoring(day, [confidence] * count)
    return runs + [outcome(day + 0.1, run["run_id"], quality) for run in runs]


def test_a_fix_waits_for_a_full_window_and_enough_runs(any_box):
    fix(any_box, noting(1, KEY_ROTATION[:3]))
    [check] = any_box.run(6, scoring(5, [5])).verifying
    assert check.verification.missing == (
        "1 of 3 runs of deploy",
        "4 days until a full window has passed",
        "1 more run without it, since so few could be luck",
    )
    assert (check.verification.before.confidence, check.verification.after.confidence) == (4, 5)
    [check] = any_box.run(10, scoring(9, [5, 5]) + scoring(9, [5], "other")).verifying
    assert (check.outcome, any_box.entry().status) == ("resolved", "resolved")
    assert any_box.entry().resolution.post_resolution_signal_count == 3
    assert any_box.entry().history[-1].reason == "No recurrence: 3 of 3 runs before, 0 of 3 since"
    assert any_box.run(11).verifying == ()


@pytest.mark.parametrize(
    "table", [(12, 40, 1, 31), (3, 6, 2, 3), (5, 5, 0, 9), (90, 4000, 70, 5000)]
)
def test_the_chance_is_fishers(table):
    hit, runs, hit_since, runs_since = table
    expected = fisher_exact([[hit, runs - hit], [hit_since, runs_since - hit_since]], "greater")
    proof = Proof(Exposure(hit, runs), Exposure(hit_since, runs_since))
    assert proof.chance == pytest.approx(expected.pvalue)


def test_a_fall_must_be_large_as_well_as_sure():
    assert not Proof(Exposure(900, 1000), Exposure(600, 1000)).has_clearly_fallen


def test_with_a_recurrence_it_waits_until_the_share_has_clearly_fallen(box):
    fix(box, noting(1, KEY_ROTATION[:4]) + scoring(1, [4] * 4))
    box.run(11, noting(9, KEY_ROTATION[:1]) + scoring(9, [5] * 3))
    check = box.entry().verification
    assert check.counts == "4 of 8 runs before, 1 of 4 since"
    assert check.missing == ("a clear fall in the share of runs that hit it",)
    assert savings(box.home) == []

    box.run(12, scoring(11.5, [5] * 16))
    assert box.entry().history[-1].reason == (
        "Clearly rarer: 4 of 8 runs before, 1 of 20 since (Fisher's exact test, p = 0.015)"
    )
    [saving] = savings(box.home, at(12))
    assert saving.text == "An estimated 9 runs spared (4 of 8 runs before, 1 of 20 since)."


def test_a_problem_that_goes_on_slowly_did_not_hold(box):
    fix(box, noting(1, KEY_ROTATION[:3]) + scoring(1, [4] * 9))
    slowly = [execution(day, tsg_gap=KEY_ROTATION[0]) for day in (4, 9, 14)]
    box.run(15, slowly + scoring(14, [5] * 3))
    reason = box.entry().history[-1].reason
    assert reason == "The fix did not hold: 3 of 12 runs before, 3 of 6 since"


def test_look_alike_notes_hold_it_back_until_a_person_tells_them_apart(box):
    fix(box, noting(1, KEY_ROTATION[:3]) + scoring(1, [4] * 3))
    box.run(11, noting(9, KEY_ROTATION[:1] * 2, "what_was_hard") + scoring(9, [5]))
    check = box.entry().verification
    assert check.counts == "3 of 6 runs before, 2 of 3 since"
    other = re.search(r"look-alike notes in (\S+)", check.missing[0])[1]
    box.json("groups", "apart", other, box.entry().group_id)
    box.run(12, scoring(11.5, [5] * 2))
    assert box.entry().history[-1].reason == "No recurrence: 3 of 6 runs before, 0 of 5 since"


def test_after_a_restore_only_a_clean_window_resolves_it(box):
    fix(box, noting(1, KEY_ROTATION[:3]))
    lose_database(box)
    box.run(11, noting(5, KEY_ROTATION[:1]) + scoring(10, [5] * 30))
    assert box.entry().status == "verifying"
    box.run(13)
    assert (
        "0 of 30 runs in the latest window; no counts from before" in box.entry().history[-1].reason
    )


def test_a_pattern_spread_over_skills_needs_their_runs_together(box):
    fix(box, [execution(1, skill, tsg_gap=KEY_ROTATION[n]) for n, skill in enumerate("abc")])
    box.run(10, scoring(9, [5, 5], "a"))
    assert box.entry().verification.missing == ("2 of 3 runs",)
    box.run(11, scoring(10.5, [5], "c"))
    assert box.entry().status == "resolved"


def test_runs_without_a_skill_verify_their_own_pattern(box):
    fix(box, noting(1, KEY_ROTATION[:3], skill=None))
    box.run(10, scoring(9, [5] * 3))
    assert box.entry().status == "verifying"
    box.run(10, scoring(9, [5] * 3, skill=None))
    assert box.entry().status == "resolved"


def test_a_relapse_between_two_cycles_is_not_missed(box):
    fix(box, noting(1, KEY_ROTATION[:3]))
    [check] = box.run(30, noting(4, KEY_ROTATION[3:]) + scoring(29, [5] * 3)).verifying
    assert (check.outcome, box.entry().status) == ("did-not-hold", "in-progress")


def test_late_notes_from_before_the_fix_reopen_nothing(box):
    fix(box, noting(1, KEY_ROTATION[:3]))
    box.run(10, scoring(9, [5] * 3))
    box.run(11, noting(2.2, KEY_ROTATION[3:]))
    assert (box.entry().status, box.entry().evidence.signal_count) == ("resolved", 6)


def test_a_recurrence_reopens_the_same_entry_and_says_so_once(box):
    fix(box, noting(1, KEY_ROTATION[:3]))
    box.run(10, scoring(9, [5] * 3))
    [pattern] = box.run(21, noting(20, KEY_ROTATION[3:])).patterns
    assert (pattern.state, box.entry().status) == ("reopened", "detected")
    assert [pattern.state for pattern in box.run(21).patterns] == ["known"]
    assert len(box.partnership_signals()) == 2


def test_a_health_fix_is_judged_on_later_signals_alone(box):
    fix(box, scoring(1, [2] * 5))
    box.run(4, scoring(3.5, [2] * 4))
    assert box.entry().status == "verifying"
    box.run(5, scoring(4.5, [2]))
    assert box.entry().status == "in-progress"
    assert "5 runs at confidence 2.0 before, 5 runs at" in box.entry().history[-1].reason


def test_overconfidence_needs_five_rated_runs_and_can_come_back(box):
    fix(box, rated(1, 5, 2))
    box.run(10, rated(9, 4, 4, count=4) + scoring(9, [4]))
    assert box.entry().verification.missing == ("4 of 5 rated runs",)
    box.run(11, rated(10.5, 4, 4, count=1))
    assert box.entry().status == "resolved"
    [pattern] = box.run(30, rated(29, 5, 2)).patterns
    assert pattern.state == "reopened"
