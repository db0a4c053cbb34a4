"""Pieces that the views of the Patterns page share."""

from collections.abc import Sequence

import streamlit as st

from signalbox.dashboard import palette, text
from signalbox.model.dimension import TOOL_DRIFT
from signalbox.model.entry import Entry, Move, Status
from signalbox.model.words import counted, listed


def badges(entry: Entry) -> None:
    shown = [palette.badge(entry.severity.lower()), palette.badge(entry.status)]
    last_move = next(event.move for event in entry.history[::-1] if event.move is not Move.EDIT)
    if entry.is_retired:
        shown.append(palette.badge(entry.resolution.resolution_type))
    elif last_move in (Move.RELAPSE, Move.RECUR):
        shown.append(palette.badge("the fix did not hold", palette.BAD, "replay"))
    if entry.status is not Status.RESOLVED and any(p.state == "draft" for p in entry.proposals):
        shown.append(palette.badge("draft to review", palette.WAITING, "rate_review"))
    st.markdown(" ".join([*shown, term(entry.rule or entry.dimension)]))


def term(name: str) -> str:
    """Markdown for a dimension or rule, with its meaning."""
    return f":gray[:small[{text.escape(palette.explained(name))}]]"


def reach(runs: int, skills: Sequence[str]) -> str:
    """Such as "5 runs of deploy and release". Not escaped."""
    return counted(runs, "run") + (f" of {listed(skills)}" if skills else "")


def extent(entry: Entry) -> str:
    """How far an entry's problem reaches. A gone tool is found in routines, not in runs."""
    evidence = entry.evidence
    if entry.dimension == TOOL_DRIFT:
        return f"named in {counted(evidence.signal_count, 'routine')}"
    return reach(evidence.signal_count, evidence.affected_skills)
