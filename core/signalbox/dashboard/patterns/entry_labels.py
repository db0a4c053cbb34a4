"""Pieces that the views of the Patterns page share."""

from collections.abc import Sequence

import streamlit as st

from signalbox.dashboard import palette, text
from signalbox.model.entry import Entry, EntryKind, Move
from signalbox.model.proposal import State
from signalbox.model.words import counted, listed
from signalbox.proposals.states import awaits_a_fix
from signalbox.triage.entry_queries import standing


def badges(entry: Entry) -> None:
    shown = [palette.badge(entry.severity.lower()), palette.badge(standing(entry))]
    last_move = next(event.move for event in entry.history[::-1] if event.move is not Move.EDIT)
    if last_move in (Move.RELAPSE, Move.RECUR):
        shown.append(palette.badge("the fix did not hold", palette.BAD, "replay"))
    if awaits_a_fix(entry) and any(p.state == State.DRAFT for p in entry.proposals):
        shown.append(palette.badge("draft to review", palette.WAITING, "rate_review"))
    if entry.kind is EntryKind.OBSERVED:
        shown.append(palette.badge("seen in transcripts", icon="terminal"))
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
    match entry.kind:
        case EntryKind.STALE_TOOL:
            return f"named in {counted(evidence.signal_count, 'routine')}"
        case EntryKind.REPORTED | EntryKind.OBSERVED | EntryKind.HEALTH:
            return reach(evidence.signal_count, evidence.affected_skills)
