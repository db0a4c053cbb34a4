"""Single runs: the worst pairs, those that nobody rated, and handoffs."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

import streamlit as st

from signalbox.dashboard import actions, filters, palette, tables, text, times
from signalbox.dashboard.calibration import verdicts
from signalbox.home import Home
from signalbox.inbox.review_actions import RATINGS, rate_run, unrate
from signalbox.model.actor import Actor, Role
from signalbox.model.calibration import AssessedRun, Handoff, Pair
from signalbox.signals.queries import signals_of_run

_MOST_ROWS = 200
_PAGE = 8


def worst_pairs(home: Home, pairs: Sequence[Pair]) -> None:
    worst = sorted((pair for pair in pairs if pair.gap), key=lambda p: (-abs(p.gap), -p.gap))[
        :_MOST_ROWS
    ]
    if not worst:
        st.info("No rated run differs from its own confidence." if pairs else verdicts.NO_PAIRS)
        return
    st.caption("Where confidence and rating are furthest apart. Tick a row to read its run.")
    rows = [
        {
            "Gap": pair.gap,
            "Confidence": pair.confidence,
            "Rating": pair.quality_rating,
            **_origin(pair),
            "Paired by": "time" if pair.paired_by == "time" else "run id",
        }
        for pair in worst
    ]
    columns = {"Gap": st.column_config.NumberColumn(format="%+.1f")}
    ids = [pair.run_key for pair in worst]
    chosen = tables.show(
        rows, "worst-pairs", columns=columns, select="single-row", ids=ids, visible_rows=8
    )
    pair = worst[chosen[0] if chosen else 0]
    with st.container(border=True):
        st.markdown(
            f"**Confidence {pair.confidence:g}, rated {pair.quality_rating:g}** · {_whose(pair)}"
        )
        _story(home, pair.run_key)


def unrated(home: Home, actor: Actor, runs: Sequence[AssessedRun]) -> None:
    if not runs:
        st.info("Every run here has a rating.")
        return
    st.caption(
        "Rate the work from 0 (unusable) to 5 (needed no change). That writes an outcome signal."
    )
    cards = st.container()
    offset = filters.page(len(runs), _PAGE)
    for run in runs[offset : offset + _PAGE]:
        with cards.container(border=True):
            with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
                st.markdown(_whose(run), width="stretch")
                for rating in RATINGS:
                    actions.button(
                        str(rating),
                        partial(rate_run, home, run.run_key, rating, actor=actor),
                        f"Rated {rating} of 5.",
                        key=f"rate-{rating}-{run.run_key}",
                        actor=actor,
                        role=Role.OPERATOR,
                        seen=run.run_key,
                        undo=partial(unrate, home, actor=actor),
                    )
            with st.expander("What it reported", type="compact", key=f"story-{run.run_key}"):
                _story(home, run.run_key)


def handoffs(found: Sequence[Handoff]) -> None:
    if not found:
        st.info(
            "No handoff has been rated. It takes a run that scores its `continuation_readiness`, "
            "and an outcome for that run with a `continuation.recovery_rating`."
        )
        return
    with st.container(border=True, horizontal=True):
        st.metric("Handoffs", f"{len(found):,}")
        st.metric("Claimed readiness", f"{fmean(h.continuation_readiness for h in found):.1f} of 5")
        st.metric("Recovery, as rated", f"{fmean(h.recovery_rating for h in found):.1f} of 5")
        st.metric("Gap", f"{fmean(h.gap for h in found):+.1f}")
    st.caption(
        "Readiness is how easy an agent said that its work would be to pick up. Recovery is how "
        "easy it was. A small gap is no comfort when recovery is low."
    )
    worst = sorted(found, key=lambda handoff: (-handoff.gap, handoff.recovery_rating))[:_MOST_ROWS]
    rows = [
        {
            "Gap": h.gap,
            "Readiness": h.continuation_readiness,
            "Recovery": h.recovery_rating,
            **_origin(h),
        }
        for h in worst
    ]
    tables.show(rows, "handoffs", columns={"Gap": st.column_config.NumberColumn(format="%+.1f")})


def _origin(run: Pair | Handoff) -> dict[str, object]:
    return {"Skill": run.skill, "Agent": run.agent_name, "When": run.at, "Run": run.run_id}


def _whose(run: Pair | AssessedRun) -> str:
    names = [run.skill, run.agent_name, times.ago(run.at), f"run {text.shorten(run.run_id, 14)}"]
    return text.escape(" · ".join(filter(None, names)))


def _story(home: Home, run_key: str) -> None:
    for stored in reversed(signals_of_run(home, run_key, limit=10)):
        signal = stored.signal
        origin = text.escape(f"{signal.agent_name}, {times.full(signal.timestamp)}")
        st.markdown(f"{palette.badge(signal.kind)} {origin}")
        text.field("Reason", signal.reason)
        for dimension, notes in signal.patterns.items():
            text.field(text.escape(dimension), "\n".join(notes))
        text.field("Issues found", "\n".join(signal.issues_found))
        scores = ", ".join(f"{name} {score}" for name, score in signal.self_assessment.items())
        text.field("Self-assessment", scores)
        text.field("Effort to merge", signal.effort_to_merge)
