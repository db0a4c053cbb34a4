"""Pieces that the Inbox's cards share."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import streamlit as st

from signalbox.dashboard import text, times
from signalbox.model.signal import Signal

_LONGEST_HEADLINE = 300


def top_line(badges: Sequence[str], when: str, moment: datetime) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(" ".join(badges), width="stretch")
        st.caption(when, help=times.full(moment), width="content")


def headline(words: str) -> None:
    if len(words) > _LONGEST_HEADLINE:
        text.plain(words)
    else:
        st.markdown(f"**{text.escape(words)}**")


def origin(signal: Signal, run_id: str | None = None, agent: str | None = None) -> str:
    """Markdown that says whose signal it is."""
    named = (agent or signal.agent_name, signal.skill_used, signal.project)
    words = [text.escape(name, 60) for name in named if name]
    if run_id := run_id or signal.run_id:
        words.append(f"run {text.escape(run_id, 36)}")
    return " · ".join(words)


def fields(values: Mapping[str, str | None]) -> None:
    """Those that have a value, side by side."""
    if given := {label: value for label, value in values.items() if value}:
        for column, (label, value) in zip(st.columns(len(given)), given.items(), strict=True):
            with column:
                text.field(label, value)


def bullets(lines: Sequence[str]) -> str:
    return lines[0] if len(lines) == 1 else "\n".join(f"• {line}" for line in lines)


def scores(signal: Signal) -> dict[str, float]:
    given = signal.self_assessment.items()
    return {name: score for name, score in given if isinstance(score, int | float)}
