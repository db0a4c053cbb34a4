"""Pieces that the views of the Loop page share."""

from collections.abc import Iterable

import streamlit as st

from signalbox.dashboard import empty, text
from signalbox.home import Home
from signalbox.model.pattern import Pattern
from signalbox.signals.queries import has_signals


def no_cycle_yet(home: Home) -> None:
    """The page has its own button to run one, so the usual card's is left out."""
    if not has_signals(home):
        empty.no_signals()
        return
    with st.container(border=True):
        st.subheader("No cycle has run yet", anchor=False)
        st.markdown("Press **Run a cycle** for a first report.")


def show_advice(advice: Iterable[str]) -> None:
    for sentence in advice:
        st.info(text.with_code(sentence), icon=":material/lightbulb:")


def pattern_row(pattern: Pattern) -> dict[str, object]:
    return {
        "Summary": pattern.summary,
        "Dimension": pattern.dimension,
        "Runs": pattern.count,
        "Skills": pattern.skills,
    }
