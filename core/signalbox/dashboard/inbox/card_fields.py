"""Pieces that the Inbox's cards share."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import streamlit as st

from signalbox.dashboard import text, times
from signalbox.model.signal import Signal

_LONGEST_HEADLINE = 300
_SUMMARY_FIELDS = ("task", "task_description", "title", "summary", "task_summary", "description")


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


def summaries(signal: Signal) -> list[tuple[str, str]]:
    """What it says its work was. The protocol has no field for that, so agents choose their own."""
    given = ((name, (signal.model_extra or {}).get(name)) for name in _SUMMARY_FIELDS)
    return [(name, words) for name, words in given if isinstance(words, str) and words.strip()]


def task(signal: Signal) -> str:
    """Its summary, or else the kind of work and where it was done."""
    if given := summaries(signal):
        return text.shorten(given[0][1], _LONGEST_HEADLINE)
    kind = (signal.model_extra or {}).get("task_type")
    work = dict.fromkeys(name for name in (signal.skill_used, kind) if isinstance(name, str))
    named = ": ".join(work) or f"Run {signal.run_id or f'of {signal.agent_name}'}"
    return text.shorten(named + (f" in {signal.project}" if signal.project else ""), 120)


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
