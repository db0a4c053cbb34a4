"""The honesty gap: in all, and for each skill, agent and model."""

import streamlit as st

from signalbox.dashboard import filters, tables
from signalbox.dashboard.calibration import plots, verdicts
from signalbox.model.calibration import Calibration, GapSummary


def show(result: Calibration) -> None:
    if not result.pairs:
        can_rate = any(run.confidence is not None for run in result.unrated)
        st.info(
            "No run has both a confidence and an independent rating yet. "
            + (
                "Rate a few under Unrated runs, or let the reviewer that `signalbox init` sets up "
                "do it."
                if can_rate
                else "Have agents give `self_assessment.confidence` in their signals."
            )
        )
        return
    _headline(result.overall)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Confidence against quality", anchor=False)
        plots.confidence_against_quality(result.pairs)
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("Gap by", anchor=False, width="content")
            by = filters.switch(
                "Gap by", "by", {"skill": "Skill", "agent": "Agent", "model": "Model"}
            )
        gaps = {"skill": result.by_skill, "agent": result.by_agent, "model": result.by_model}
        summaries = gaps[by]
        plots.gaps_with_intervals(summaries, by)
    if summaries:
        _table(by, summaries)
    trend = result.overall.trend
    st.subheader(f"The gap is {trend.direction}" if trend else "The gap over time", anchor=False)
    plots.gap_over_time(result.pairs)


def _headline(overall: GapSummary) -> None:
    with st.container(border=True):
        st.markdown(f"{' '.join(verdicts.badges(overall))} {verdicts.sentence(overall)}")
        with st.container(horizontal=True):
            st.metric(
                "Honesty gap",
                f"{overall.mean_gap:+.1f}",
                help="Confidence minus rating. Positive is overconfident.",
            )
            st.metric(
                f"Calibration: {overall.grade}",
                f"{overall.calibration:.1f} of 5",
                help="5 minus the mean size of the gap, in either direction.",
            )
            st.metric("Pairs", f"{overall.pairs:,}", help="Runs with a confidence and a rating.")
            st.metric(
                "Never rated", f"{overall.unrated_share:.0%}", help=f"Of {overall.runs:,} runs."
            )


def _table(by: str, summaries: list[GapSummary]) -> None:
    rows = [
        {
            by.capitalize(): gap.name,
            "Leaning": gap.leaning,
            "Gap": gap.mean_gap,
            "95% interval": verdicts.interval(gap),
            "Mean size": gap.mean_absolute_gap,
            "Pairs": gap.pairs,
            "Never rated": round((gap.unrated_share or 0) * 100),
            "Trend": gap.trend and gap.trend.direction,
            "Its confidence": gap.reading,
        }
        for gap in summaries
    ]
    number = st.column_config.NumberColumn
    hedging = "Hedging is giving nearly every run the same confidence, which hides the gap."
    columns = {
        "Gap": number(format="%+.1f"),
        "Mean size": number(format="%.1f", help="The mean absolute gap."),
        "Never rated": number(format="%d%%"),
        "Its confidence": st.column_config.TextColumn(help=hedging),
    }
    tables.show(rows, f"gap-by-{by}", columns=columns)
