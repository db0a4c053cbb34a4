"""Times in the viewer's zone."""

from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st

from signalbox.model.time import now


def zone() -> tzinfo:
    """The browser's zone by name, else by offset, else UTC."""
    try:
        return ZoneInfo(st.context.timezone or "")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        minutes_behind = st.context.timezone_offset or 0
        return (
            timezone(-timedelta(minutes=minutes_behind)) if 0 < abs(minutes_behind) < 1440 else UTC
        )


def local(moment: datetime) -> datetime:
    """The viewer's wall-clock time without a zone, which charts and tables show unchanged."""
    return moment.astimezone(zone()).replace(tzinfo=None)


def day(moment: datetime) -> str:
    shown = local(moment)
    return f"{shown.day} {shown:%b %Y}"


def full(moment: datetime) -> str:
    return f"{day(moment)}, {moment.astimezone(zone()):%H:%M %Z}"


def span(duration: timedelta) -> str:
    minutes = int(abs(duration).total_seconds() // 60)
    if minutes < 60:
        return f"{minutes} min" if minutes else "under a minute"
    return f"{minutes // 60} h" if minutes < 48 * 60 else f"{minutes // 1440} days"


def ago(moment: datetime) -> str:
    """Such as "3 h ago", or "in 2 days"."""
    elapsed = now() - moment
    if abs(elapsed) < timedelta(minutes=1):
        return "just now"
    return f"{span(elapsed)} ago" if elapsed > timedelta() else f"in {span(elapsed)}"
