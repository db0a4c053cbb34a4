"""Cycles' reports, and digests of a day or a week."""

from datetime import datetime, timedelta

from signalbox.cycle.report import build_report
from signalbox.cycle.survey import survey
from signalbox.detection.scope import scope_for
from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.report import CycleSummary, Period, Report
from signalbox.registry.savings import savings
from signalbox.reports import formats
from signalbox.sessions.overview import overview_of
from signalbox.store import cycles, entries

_LENGTHS = {Period.DAY: timedelta(days=1), Period.WEEK: timedelta(days=7)}


def list_cycles(home: Home, limit: int = 50) -> list[CycleSummary]:
    with home.store.read() as db:
        return cycles.latest(db, limit)


def cycle_report(home: Home, cycle_id: str) -> Report:
    with home.store.read() as db:
        if report := cycles.report(db, cycle_id):
            return report
    raise NotFoundError(f"No cycle is named {cycle_id}.")


def last_report(home: Home) -> Report | None:
    with home.store.read() as db:
        return next((cycles.report(db, last.cycle_id) for last in cycles.latest(db, 1)), None)


def digest(home: Home, period: Period | str, as_of: datetime | None = None) -> Report:
    """Every window that ends in the period, and what happened to entries during it."""
    period, as_of = Period(period), as_of or time.now()
    start = as_of - _LENGTHS[period]
    with home.store.read() as db:
        scope = scope_for(home, db, as_of, since=start)
        news = {
            (entry.uid, event.move)
            for entry in entries.everything(db)
            for event in entry.history
            if start < event.at <= as_of
        }
    report = build_report(home, survey(home, scope), news)
    # The report lists the changes itself, with their wording masked for where it goes.
    overview = overview_of(home, _LENGTHS[period], as_of).but(changes=())
    return report.but(period=period, savings=tuple(savings(home, as_of)), overview=overview)


def render(home: Home, report: Report, form: formats.Form) -> str:
    """The report as it may leave: sanitised, with agents' words kept as text."""
    return formats.render(formats.sanitised(report, home.text_for), form)
