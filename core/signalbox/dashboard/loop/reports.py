"""A cycle's report or a digest, to read and to download."""

import re
from functools import partial

import streamlit as st

from signalbox.cycle.queries import digest, last_report, render
from signalbox.dashboard import actions, filters, jobs, links, palette, text, times
from signalbox.dashboard.loop import report_views
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.report import Period, Report
from signalbox.reports import outline
from signalbox.reports.formats import Form

_KINDS = {"cycle": "Latest cycle", "day": "Daily digest", "week": "Weekly digest"}
_FORMS: dict[Form, tuple[str, str, str]] = {
    "markdown": ("Markdown", "md", "text/markdown"),
    "html": ("HTML", "html", "text/html"),
    "json": ("JSON", "json", "application/json"),
}
_SHOWN_AT_FIRST = 8
_MOST_SHOWN = 40
_ENTRY_ID = re.compile(r"pat-[\d-]+")


def show(home: Home, actor: Actor) -> None:
    if (report := last_report(home)) is None:
        report_views.no_cycle_yet(home)
    elif (kind := filters.switch("Report", "report", _KINDS)) == "cycle":
        show_report(home, report)
    else:
        _show_digest(home, actor, Period(kind))


def show_report(home: Home, report: Report) -> None:
    title, _ = outline.heading(report)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap=None):
            st.subheader(title, anchor=False)
            st.caption(f"As of {times.full(report.as_of)}, with a window of {report.window}")
        _downloads(home, report, title)
    for warning in report.warnings[:_MOST_SHOWN]:
        st.warning(text.escape(warning), icon=":material/warning:")
    report_views.show_advice(report.advice)
    waiting = tuple(e.but(raised_at=times.local(e.raised_at)) for e in report.escalations)
    # The record has a view of its own.
    sections = outline.sections(report.but(escalations=waiting, warnings=(), advice=(), record=()))
    for section in sections:
        _show_section(section)
    if not sections:
        st.caption("Nothing recurred in the windows that it examined, and nobody was waiting.")


def _show_digest(home: Home, actor: Actor, period: Period) -> None:
    """It reads every note of the period, so it is made beside the page."""
    name = f"digest-{period}"
    job = jobs.latest(home, name)
    actions.button(
        "Bring it up to date" if job and job.result else f"Make the {_KINDS[period].lower()}",
        lambda: jobs.start(home, name, lambda _: digest(home, period)),
        "The digest is being made.",
        key=name,
        actor=actor,
        role=Role.VIEWER,
        icon="summarize",
        disabled=jobs.is_running(home, name),
    )
    jobs.watch(home, name)
    if job and job.result:
        show_report(home, job.result)
    else:
        st.caption(f"It covers the {period} up to now. Making it changes nothing.")


def _downloads(home: Home, report: Report, title: str) -> None:
    stem = f"signalbox-{title.lower().replace(' ', '-')}-{report.as_of:%Y-%m-%d-%H%M}"
    for form, (label, suffix, kind) in _FORMS.items():
        st.download_button(
            label,
            partial(render, home, report, form),
            f"{stem}.{suffix}",
            kind,
            on_click="ignore",
            icon=":material/download:",
            help="Downloads are sanitised: secrets, addresses and names are masked.",
        )


def _show_section(section: outline.Section) -> None:
    items = section.items[:_MOST_SHOWN]
    with st.container(border=True, gap="xsmall"):
        total = len(section.items) + section.more
        st.markdown(f"**{section.title}** :gray-badge[{total:,}]")
        st.markdown("\n".join(map(_line, items[:_SHOWN_AT_FIRST])))
        if rest := items[_SHOWN_AT_FIRST:]:
            with st.expander(f"{len(rest)} more"):
                st.markdown("\n".join(map(_line, rest)))
        if total > len(items):
            st.caption(f"{total - len(items):,} more are not listed here.")


def _line(item: outline.OutlineItem) -> str:
    labels = [
        f"[{word}]({links.url('patterns', entry=word)})"
        if _ENTRY_ID.fullmatch(word)
        else palette.badge(word.lower())
        for word in item.label.split()
    ]
    details = text.escape(" · ".join(item.details), 500)
    line = " ".join([*labels, text.with_code(item.text, 300)])
    return f"- {line}" + (f"  \n  :gray[:small[{details}]]" if details else "")
