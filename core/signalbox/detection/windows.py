"""Which windows a cycle examines, so that no crossing falls between two cycles."""

from datetime import datetime, timedelta

from signalbox.model.window import Span

BUSIEST_WEEK = 501
"""Counting further than this changes no suggestion."""


def suggested_window(signals_a_week: int) -> timedelta:
    if signals_a_week < 10:
        return timedelta(days=30)
    if signals_a_week < 50:
        return timedelta(days=7)
    return timedelta(days=3) if signals_a_week < BUSIEST_WEEK else timedelta(hours=24)


def cycle_span(as_of: datetime, examined: Span | None, since: datetime | None) -> Span:
    """The windows since the last cycle's, or since `since`. The first cycle has only its own."""
    starts = [as_of, examined and examined.last, since]
    return Span(min(start for start in starts if start), as_of)


def late_span(notes: Span, window: timedelta, examined: Span | None) -> Span | None:
    """Those windows examined before in which notes of these dates fall."""
    if examined is None:
        return None
    first = max(notes.first, examined.first)
    last = min(notes.last + window - timedelta.resolution, examined.last)
    return Span(first, last) if first <= last else None


def extended(examined: Span | None, span: Span) -> Span:
    return Span(min(examined.first, span.first), span.last) if examined else span
