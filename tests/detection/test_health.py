from collections import Counter

import pytest

from signalbox.detection import health
from signalbox.model.run import Run, since
from signalbox.settings.loop import HealthRules
from tests.support.signals import at

RULES = HealthRules()


def runs(confidences, qualities=None, escalated=0):
    pairs = zip(confidences, qualities or [None] * len(confidences), strict=True)
    return [
        Run(str(n), "a", at(1), at(1), at(1) if n < escalated else None, confidence, at(1), quality)
        for n, (confidence, quality) in enumerate(pairs)
    ]


@pytest.mark.parametrize(
    ("given", "finding"),
    [
        (runs([3] * 5 + [5] * 5), "5 of 10 runs (50%) had confidence of 3 or less"),
        (runs([3] * 5 + [5] * 45), "5 of 50 runs (10%) had confidence of 3 or less"),
        (runs([3] * 5 + [5] * 46), None),
        (runs([3] * 4 + [5]), None),
        (runs([None] * 5), None),
        (runs([5] * 5, escalated=3), "3 of 5 runs (60%) escalated"),
        (runs([5] * 6, escalated=3), None),
        (runs([1] * 4, escalated=4), None),
    ],
)
def test_struggling(given, finding):
    assert health.struggling(given, RULES) == finding


def test_a_minimum_share_spares_a_busy_skill():
    rules = HealthRules(min_low_share=0.07)
    assert health.struggling(runs([2] * 7 + [5] * 93), rules)
    assert health.struggling(runs([2] * 6 + [5] * 94), rules) is None


def test_declining_needs_more_than_one_point_and_five_scores_in_each_window():
    assert health.declining(runs([4, 4, 4, 4, 3]), Counter([5] * 5), RULES)
    assert health.declining(runs([4] * 5), Counter([5] * 5), RULES) is None
    assert health.declining(runs([1] * 5), Counter([5] * 4), RULES) is None


def test_only_a_mean_below_four_can_have_fallen_by_more_than_one():
    assert health.may_be_declining(runs([4, 4, 4, 4, 3]), RULES)
    assert not health.may_be_declining(runs([4] * 5), RULES)


def test_a_gap_of_exactly_one_never_fires():
    # 4.4 - 3.4 is 1.0000000000000004 in floating point.
    assert health.overconfident(runs([5, 5, 4, 4, 4], [4, 4, 3, 3, 3]), RULES) is None
    assert health.overconfident(runs([4.4] * 5, [3.4] * 5), RULES) is None
    assert health.declining(runs([4, 4, 3, 3, 3]), Counter([5, 5, 4, 4, 4]), RULES) is None


def test_a_rating_of_zero_is_a_pair_and_no_rating_is_not():
    assert health.overconfident(runs([5] * 5, [5, 5, 5, 4, 0]), RULES)
    assert health.overconfident(runs([5] * 5, [0, 0, 0, 0, None]), RULES) is None


def test_what_a_run_said_before_a_fix_does_not_count_after_it():
    straddling = Run("r", "a", at(1), at(3), at(1), 2, at(1), None)
    [later] = since([straddling, *runs([5])], at(2))
    assert (later.escalated_at, later.confidence) == (None, None)
