"""One skill: whether it is healthy, whether to believe it, what beats it, and what to fix."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from signalbox.dashboard import filters, links, palette, tables, text, times
from signalbox.dashboard.calibration import verdicts
from signalbox.dashboard.skills import advice, alerts, history, skill_labels
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.fitness import SkillFitness
from signalbox.model.words import COST_RULE, counted, rounded
from signalbox.sessions.queries import Selection, list_sessions
from signalbox.skills.detail import SkillDetail, skill_detail
from signalbox.skills.health import OPEN_STATUSES


def show(home: Home, actor: Actor, name: str) -> None:
    back = {"skill": None, "alerts": None}
    st.button(
        "All skills",
        on_click=filters.put,
        kwargs=back,
        icon=":material/arrow_back:",
        type="tertiary",
    )
    detail = skill_detail(home, name)
    skill = detail.fitness
    st.header(text.escape(skill.skill_name), anchor=False)
    facts = [
        f"owned by {skill.owner}" if skill.owner else "no owner is set",
        f"{counted(skill.total_uses, 'use')} since {times.day(skill.first_used)}",
        f"last used {times.ago(skill.last_used)}",
    ]
    st.caption(text.escape(" · ".join(facts)))
    for column, answer in zip(
        st.columns(3, border=True), (_health, _honesty, _standing), strict=True
    ):
        with column:
            answer(detail)
    _observed_runs(skill)
    advice.show(detail.advice, name_skills=False)
    history.show(detail)
    alerts.show(home, actor, detail.alerts, detail.closed_alerts)
    _patterns(detail)
    _sessions(home, skill.skill_name)
    _agents(detail)


@contextmanager
def _question(words: str) -> Iterator[None]:
    with st.container(gap="xsmall"):
        st.caption(words)
        yield


def _health(detail: SkillDetail) -> None:
    skill = detail.fitness
    with _question("Is it healthy?"):
        palette.show_badges(skill_labels.health_badge(detail.health.state))
        st.markdown(text.with_code(" ".join(detail.health.reasons)))
        if skill.avg_quality is not None:
            interval = (
                f" (95% interval {words})" if (words := skill_labels.quality_range(skill)) else ""
            )
            st.caption(
                f"Over all its runs: {skill.avg_quality:.2f} of 1{interval}, with "
                f"{skill.rated_uses:,} of {counted(skill.total_uses, 'use')} rated."
            )


def _honesty(detail: SkillDetail) -> None:
    with _question("Can its confidence be believed?"):
        palette.show_badges(*verdicts.badges(detail.gap))
        since = f" That is since {times.day(detail.recent_after)}." if detail.recent_after else ""
        st.markdown(verdicts.sentence(detail.gap) + since)
        links.link("Calibration", "calibration", "target", skill=detail.fitness.skill_name)


def _standing(detail: SkillDetail) -> None:
    skill = detail.fitness
    with _question("Does another skill beat it?"):
        rivals = (standing.beaten_by for standing in (skill, *detail.in_task_types.values()))
        rival = next(filter(None, rivals), None)
        palette.show_badges(skill_labels.class_badge(skill.but(beaten_by=rival)))
        cost = "" if skill.avg_cost is None else f"A run costs **{skill.avg_cost:,.0f}** tokens. "
        lines = [f"{cost}{_rival('Among all skills', skill)}"]
        standings = sorted(detail.in_task_types.items(), key=lambda item: not item[1].beaten_by)
        lines += [
            _rival(f"For {text.escape(task_type)}", standing)
            for task_type, standing in standings[:3]
            if standing.pareto_status
        ]
        st.markdown(" ".join(lines))


def _rival(where: str, skill: SkillFitness) -> str:
    if skill.pareto_status is None:
        return "Comparing it takes 3 uses, a rating and a cost."
    if skill.on_frontier is None:
        return f"{where}, it has too few ratings to tell."
    return f"{where}, **{text.escape(skill.beaten_by or 'none')}** beats it."


def _observed_runs(skill: SkillFitness) -> None:
    if skill.avg_uncached_tokens is None and not skill.observed_runs:
        return
    parts = {
        "Input and output": skill.avg_uncached_tokens,
        "Cache writes": skill.avg_cache_creation_tokens,
        "Cache reads": skill.avg_cache_read_tokens,
        "A run costs": skill.avg_cost,
    }
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True):
            if runs := skill.observed_runs:
                st.metric("Runs with failures", f"{skill.runs_with_failures:,} of {runs:,}")
                st.metric("A person stepped in", f"{skill.runs_stepped_in:,} of {runs:,}")
            for label, tokens in parts.items():
                st.metric(label, "–" if tokens is None else rounded(tokens))
        st.caption(f"For the mean run in transcripts. {COST_RULE} A logged cost stands as logged.")


def _sessions(home: Home, name: str) -> None:
    if latest := list_sessions(home, Selection(skills=[name]), limit=5):
        st.subheader("Sessions", anchor=False)
        with st.container(gap="xxsmall"):
            for row in latest:
                label = f"{times.day(row.last_at)}: {text.shorten(row.title or row.session_id, 90)}"
                links.link(label, "sessions", "history", session=row.run_id)
            links.link("All its sessions", "sessions", "arrow_forward", skill=name)


def _patterns(detail: SkillDetail) -> None:
    st.subheader("Patterns", anchor=False)
    ranked = sorted(detail.entries, key=lambda e: (e.status not in OPEN_STATUSES, -e.severity.rank))
    if not ranked:
        st.caption("The registry has no entry for this skill.")
    rows = st.container(gap="xxsmall")
    offset = filters.page(len(ranked), 8, "patterns")
    for entry in ranked[offset : offset + 8]:
        with rows.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            palette.show_badges(palette.badge(entry.status), palette.badge(entry.severity))
            links.entry(entry.entry_id, text.shorten(entry.pattern_summary, 90))


def _agents(detail: SkillDetail) -> None:
    st.subheader("Agents", anchor=False)
    if detail.recent_after:
        st.caption(f"Its latest runs, since {times.day(detail.recent_after)}.")
    busiest = sorted(detail.agents.items(), key=lambda item: -item[1].total_uses)
    rows = [
        {"Agent": name or "unknown", **skill_labels.metric_cells(metrics)}
        for name, metrics in busiest
    ]
    tables.show(rows, "agents", columns=skill_labels.metric_columns())
