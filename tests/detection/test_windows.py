from datetime import timedelta

import pytest

from signalbox.detection.windows import cycle_span, late_span, suggested_window
from signalbox.model.time import format_duration
from signalbox.model.window import Span
from tests.support.signals import at

WEEK = timedelta(days=7)


@pytest.mark.parametrize(
    ("volume", "window"),
    [(0, "30d"), (9, "30d"), (10, "7d"), (49, "7d"), (50, "3d"), (500, "3d"), (501, "24h")],
)
def test_volume_suggests_a_window(volume, window):
    assert format_duration(suggested_window(volume)) == window


def test_a_cycle_starts_where_the_last_one_ended():
    examined = Span(at(1), at(5))
    assert cycle_span(at(9), None, None) == (at(9), at(9))
    assert cycle_span(at(9), examined, None) == (at(5), at(9))
    assert cycle_span(at(9), examined, since=at(2)) == (at(2), at(9))
    assert cycle_span(at(9), examined, since=at(8)) == (at(5), at(9))


def test_a_late_note_reopens_only_windows_that_were_examined():
    examined = Span(at(10), at(30))
    assert late_span(Span(at(3), at(3)), WEEK, examined) is None
    assert late_span(Span(at(31), at(31)), WEEK, examined) is None
    assert late_span(Span(at(28), at(28)), WEEK, examined) == (at(28), at(30))
    assert late_span(Span(at(5), at(5)), WEEK, examined) == (at(10), at(12) - timedelta.resolution)
