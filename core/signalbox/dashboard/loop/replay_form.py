"""Trying other thresholds, or another window, on the signals that are stored."""

from collections.abc import Sequence
from datetime import timedelta

import streamlit as st

from signalbox.cycle.queries import list_cycles
from signalbox.cycle.replay import DEFAULT_REACH, replay
from signalbox.dashboard import actions, jobs, palette, tables, text, times
from signalbox.dashboard.loop import report_views
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.pattern import Pattern
from signalbox.model.report import Replay
from signalbox.model.time import format_duration, now
from signalbox.model.words import counted
from signalbox.settings.loop import parse_window

_MOST_LISTED = 1_000
_INPUT_WIDTH = 155


def show(home: Home, actor: Actor) -> None:
    if not list_cycles(home, 1):
        report_views.no_cycle_yet(home)
        return
    name = f"replay-{actor.name}"  # Each person's trial is their own.
    job = jobs.latest(home, name)
    tried: Replay | None = job.result if job else None  # So the form matches the result below.
    thresholds = tried.thresholds if tried else dict(home.settings.thresholds)
    reach = tried.as_of - tried.since if tried else DEFAULT_REACH
    with st.form("replay"):
        st.markdown("See what other settings would have raised from past notes. Nothing changes.")
        st.caption("A threshold counts the runs of one skill that hit a problem in one window.")
        with st.container(horizontal=True):
            for dimension, runs in thresholds.items():
                meaning = palette.MEANINGS.get(dimension)
                key = f"replay-{dimension}"
                st.number_input(dimension, 1, value=runs, key=key, help=meaning, width=_INPUT_WIDTH)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            hint = "Such as 24h, 7d or auto."
            st.text_input(
                "Window",
                tried.window if tried else _window(home),
                key="replay-window",
                help=hint,
                width=_INPUT_WIDTH,
            )
            st.number_input("Days back", 1, 3650, reach.days, key="replay-days", width=_INPUT_WIDTH)
            actions.button(
                "Replay",
                lambda: _start(home, name),
                "The replay has started.",
                key="replay-start",
                actor=actor,
                role=Role.OPERATOR,
                icon="history",
                submit=True,
                disabled=jobs.is_running(home, name),
            )
    job = jobs.watch(home, name)
    if job and job.result:
        _show_result(home, job.result)


def _start(home: Home, name: str) -> None:
    typed = st.session_state
    thresholds = {
        dimension: typed[f"replay-{dimension}"] for dimension, _ in home.settings.thresholds
    }
    window = parse_window(typed["replay-window"].strip() or _window(home))
    since = now() - timedelta(days=typed["replay-days"])
    jobs.start(
        home, name, lambda _: replay(home, thresholds=thresholds, window=window, since=since)
    )


def _show_result(home: Home, result: Replay) -> None:
    added, dropped = (
        _without(result.patterns, result.in_force),
        _without(result.in_force, result.patterns),
    )
    st.caption(f"From {times.day(result.since)} to {times.full(result.as_of)}")
    with st.container(horizontal=True):
        st.metric("Raised by the settings in force", len(result.in_force), border=True)
        st.metric("Raised by the trial", len(result.patterns), border=True)
        st.metric("Only by the trial", len(added), border=True)
        st.metric("No longer raised", len(dropped), border=True)
    changes = {"Only by the trial": added, "No longer raised": dropped}
    changes["By both"] = _without(result.patterns, added)
    rows = [
        {"Raised": change}
        | report_views.pattern_row(p)
        | {"Severity": p.severity, "Entry": p.entry_id}
        for change, patterns in changes.items()
        for p in patterns[:_MOST_LISTED]
    ]
    tables.show(rows, "replay")
    for pattern in dropped[:5]:
        needed = result.thresholds[pattern.dimension]
        st.caption(
            f"“{text.with_code(pattern.summary, 120)}” has {counted(pattern.count, 'run')} in all, "
            f"but never {needed} of one skill within one window ({result.window})."
        )
    if toml := _as_settings(home, result):
        st.caption("To adopt the trial, put this in signalbox.toml and restart the server:")
        st.code(toml, language="toml")


def _without(patterns: Sequence[Pattern], others: Sequence[Pattern]) -> list[Pattern]:
    subjects = {other.subject for other in others}
    return [pattern for pattern in patterns if pattern.subject not in subjects]


def _as_settings(home: Home, result: Replay) -> str:
    in_force = home.settings.thresholds
    changed = [f"{name} = {n}" for name, n in result.thresholds.items() if n != in_force.of(name)]
    window = [] if result.window == _window(home) else [f'window = "{result.window}"']
    return "\n".join([*window, *(["[thresholds]", *changed] if changed else [])])


def _window(home: Home) -> str:
    window = home.settings.window
    return window if isinstance(window, str) else format_duration(window)
