"""What is likely to cross its threshold next, and how Signalbox's own proposals have fared."""

import streamlit as st

from signalbox.cycle.queries import last_report
from signalbox.dashboard import empty, links, tables, text, times
from signalbox.dashboard.loop import report_views
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.report import OwnRecord
from signalbox.registry.savings import savings


def show_forecasts(home: Home, actor: Actor) -> None:
    if (report := last_report(home)) is None:
        report_views.no_cycle_yet(home)
        return
    monitored = report.having(PatternState.MONITORING)
    if not (monitored or report.slow_burners):
        empty.all_clear("No group is close to its threshold.")
        return
    if monitored:
        st.subheader("Short of the threshold", anchor=False)
        more = report.more_monitored
        st.caption(
            "The forecast is when one more run is due at the group's rate so far. It rests on "
            "few runs, so take it as a hint."
            + (f" {more:,} more groups are beyond `monitoring_limit`." if more else "")
        )
        monitored.sort(key=lambda p: (not p.expected_crossing, p.expected_crossing or report.as_of))
        tables.show(
            [{"Forecast": _forecast(p)} | report_views.pattern_row(p) for p in monitored],
            "forecasts",
        )
    if report.slow_burners:
        st.subheader("Slow burners", anchor=False)
        st.caption("These reach their threshold over 30 days, but in no single window.")
        tables.show(list(map(report_views.pattern_row, report.slow_burners)), "slow-burners")
    links.link("Register a group without waiting, on Patterns", "patterns", "repeat")


def show_record(home: Home, actor: Actor) -> None:
    if (report := last_report(home)) is None:
        report_views.no_cycle_yet(home)
        return
    report_views.show_advice(report.advice)
    if not report.record:
        st.caption("Signalbox has raised nothing yet, so it has no record.")
        return
    st.subheader("How Signalbox's proposals have fared", anchor=False)
    st.caption(
        f"As of the last cycle. When more than {home.settings.review_budget:.0%} of a dimension's "
        "proposals are turned down, Signalbox advises a higher threshold. It never changes one."
    )
    tables.show(list(map(_record_row, report.record)), "own-record")


def show_savings(home: Home, actor: Actor) -> None:
    if not (saved := savings(home)):
        st.caption("No fix is known to have saved anything yet. One shows here once it has held.")
        return
    st.subheader("What fixes have saved", anchor=False)
    for saving in saved:
        with st.container(border=True, gap="xxsmall"):
            links.entry(saving.entry_id, text.shorten(saving.summary, 120))
            text.plain(saving.text)


def _forecast(pattern: Pattern) -> str:
    if pattern.rule:
        return pattern.detail
    if pattern.expected_crossing:
        return f"Crosses around {times.day(pattern.expected_crossing)}"
    return "Too few runs to tell" if pattern.count < 2 else "Not at this rate"


def _record_row(record: OwnRecord) -> dict[str, object]:
    return {
        "Dimension": record.dimension,
        "Entries": record.entries,
        "Approved": record.approved,
        "Rejected": record.rejected,
        "Merged or done": record.merged,
        "Closed unmerged": record.closed,
        "Fixes that held": record.fixes_held,
        "Did not hold": record.fixes_failed,
    }
