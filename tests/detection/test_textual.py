from collections import defaultdict
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalbox.detection import textual
from signalbox.model.entry import Severity
from signalbox.model.group import Occurrence
from signalbox.model.window import Span, Windows
from tests.support.signals import at

WEEK = Windows(timedelta(days=7))


def seen(*days, skill="a"):
    return [Occurrence(at(day), f"{skill}{n}", skill, f"{skill}{n}") for n, day in enumerate(days)]


def ending(day):
    return [Span(at(day), at(day))]


@pytest.mark.parametrize(
    ("counts", "severity"),
    [
        ({"a": 2}, None),
        ({"a": 2, "b": 2}, None),
        ({"a": 3}, Severity.MEDIUM),
        ({None: 3}, Severity.MEDIUM),
        ({"a": 3, None: 1}, Severity.MEDIUM),
        ({"a": 3, "b": 1}, Severity.HIGH),
        ({None: 3, "a": 1, "b": 1}, Severity.HIGH),
        ({"a": 1, "b": 1, "c": 1}, Severity.HIGH),
        ({"a": 1, "b": 1, None: 1}, None),
    ],
)
def test_severity_follows_counts_and_named_skills(counts, severity):
    crossing = textual.weigh(counts, threshold=3)
    assert (crossing and crossing.severity) == severity


def test_a_window_leaves_out_its_start_and_includes_its_end():
    assert textual.find_crossing(seen(1, 4, 8), ending(8), WEEK, 3) is None
    assert textual.find_crossing(seen(1.001, 4, 8), ending(8), WEEK, 3)


def test_a_retried_run_counts_once():
    retries = [Occurrence(at(day), "same", "a", "same") for day in (1, 2, 3)]
    assert textual.find_crossing(retries, ending(3), WEEK, 3) is None


def test_each_skill_has_its_own_window():
    windows = Windows(timedelta(days=1), {"slow": timedelta(days=30)})
    assert textual.find_crossing(seen(1, 10, 20, skill="slow"), ending(20), windows, 3)
    assert textual.find_crossing(seen(1, 10, 20), ending(20), windows, 3) is None


@settings(max_examples=300)
@given(
    notes=st.lists(
        st.tuples(st.integers(0, 20), st.integers(0, 6), st.sampled_from(["a", "b", "c", None])),
        max_size=10,
    ),
    first=st.integers(0, 20),
    length=st.integers(0, 10),
    threshold=st.integers(1, 4),
)
def test_the_sweep_agrees_with_counting_every_window(notes, first, length, threshold):
    days = {"a": 2, "b": 5, "c": 5, None: 5}
    expected = set()
    for end in range(first, first + length + 1):
        runs = defaultdict(set)
        for day, run, skill in notes:
            if end - days[skill] < day <= end:
                runs[skill].add(run)
        if crossing := textual.weigh({s: len(r) for s, r in runs.items()}, threshold):
            expected.add(crossing.severity)
    occurrences = [Occurrence(at(day), str(run), skill, str(run)) for day, run, skill in notes]
    windows = Windows(timedelta(days=5), {"a": timedelta(days=2)})
    spans = [Span(at(first), at(first + length))]
    found = textual.find_crossing(occurrences, spans, windows, threshold)
    assert (found and found.severity) == max(expected, key=lambda s: s.rank, default=None)


def test_a_slow_burner_reaches_the_threshold_only_over_thirty_days():
    assert textual.is_slow_burner(seen(5, 15, 25), at(30), WEEK, 3)
    assert not textual.is_slow_burner(seen(5, 6, 7), at(30), WEEK, 3)
    assert not textual.is_slow_burner(seen(0, 15, 25), at(30), WEEK, 3)


def test_a_forecast_needs_the_next_run_before_the_oldest_leaves():
    # Two runs in the two days to day 10 is one a day.
    assert textual.expected_crossing(seen(8, 9), at(10), WEEK) == at(11)
    # One every three days: due on day 13, but day 4's run leaves the window on day 11.
    assert textual.expected_crossing(seen(4, 9), at(10), WEEK) is None
