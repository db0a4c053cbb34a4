"""All skills side by side."""

from collections import Counter

import streamlit as st

from signalbox.dashboard import empty, filters, palette, tables
from signalbox.dashboard.skills import advice, alerts, pareto_chart, skill_labels, unrated_chart
from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.fitness import HealthState, SkillBoard, SkillFitness
from signalbox.sessions.queries import has_sessions
from signalbox.signals.queries import has_signals
from signalbox.skills.advice_queries import advised_board

_FILTERS = {"owner": "Owner", "task_type": "Task type", "project": "Project"}
_WITHOUT_RATINGS = (
    *("Skill", "Uses", "With failures", "Stepped in", "Tokens", "Tokens in all"),
    *("Health", "Last used", "Owner"),
)


def show(home: Home, actor: Actor) -> None:
    owner, task_type, project = map(filters.get, _FILTERS)
    board, advised = advised_board(home, owner=owner, task_type=task_type, project=project)
    if not (board.skills or owner or task_type or project):
        _explain_empty(home)
        return
    _filters(board)
    if not board.skills:
        st.info("No skill matches all of these filters.")
        return
    _health(board.skills)
    advice.show(advised, name_skills=True)
    _charts(board)
    _table(board.skills)
    alerts.show(home, actor, board.alerts, board.closed_alerts)


def _charts(board: SkillBoard) -> None:
    observed = [skill for skill in board.skills if skill.observed_runs and skill.avg_cost]
    rated = sum(skill.avg_quality is not None for skill in board.skills)
    if rated or not observed:
        st.subheader("Quality against cost", anchor=False)
        pareto_chart.show(board)
    # A team's first rating should not take away its only picture of the other skills.
    if 2 * rated < len(observed):
        st.subheader("Cost, and how often nobody stepped in", anchor=False)
        unrated_chart.show(observed)


def _filters(board: SkillBoard) -> None:
    first, *others = st.columns(4)
    with first:
        names = [skill.skill_name for skill in board.skills]
        filters.choice("Skill", "skill", names, placeholder="Open one")
    options = (board.owners, board.task_types, board.projects)
    for column, (name, label), known in zip(others, _FILTERS.items(), options, strict=True):
        with column:
            # A link may name what no run has. It stays on show, or the page would seem unfiltered.
            filters.choice(label, name, dict.fromkeys(filter(None, [*known, filters.get(name)])))


def _health(skills: list[SkillFitness]) -> None:
    counts = Counter(skill.health.state for skill in skills if skill.health)
    states = (state for state in HealthState if counts[state])
    palette.show_badges(*(skill_labels.health_badge(s, f"{s}: {counts[s]:,}") for s in states))


def _table(skills: list[SkillFitness]) -> None:
    ranked = sorted(
        skills,
        key=lambda s: (
            s.health.state.rank if s.health else 0,
            -(s.avg_quality or 0),
            -s.runs_with_failures,
        ),
    )
    rows = [
        {
            "Skill": skill.skill_name,
            "Health": skill.health and skill.health.state,
            "Class": skill_labels.class_of(skill).label,
            "Beaten by": "none" if skill.on_frontier else skill.beaten_by,
            **skill_labels.metric_cells(skill),
            "Tokens in all": skill.avg_cost and round(skill.avg_cost * skill.total_uses),
            "With failures": skill.runs_with_failures if skill.observed_runs else None,
            "Stepped in": skill.runs_stepped_in if skill.observed_runs else None,
            "Owner": skill.owner,
        }
        for skill in ranked
    ]
    if not any(skill.rated_uses or skill.success_rate is not None for skill in skills):
        rows = [{name: row[name] for name in _WITHOUT_RATINGS} for row in rows]
    meanings = " ".join(f"**{look.label}**: {look.meaning}." for look in skill_labels.CLASSES)
    columns = skill_labels.metric_columns() | {
        "Skill": st.column_config.TextColumn(pinned=True),
        "Health": st.column_config.TextColumn(help="From all its runs. Open a skill to see why."),
        "Tokens in all": st.column_config.NumberColumn(format="compact"),
        "Class": st.column_config.TextColumn(help=meanings),
        "Beaten by": st.column_config.TextColumn(help="As good on both, and better on one."),
    }
    ids = [skill.skill_name for skill in ranked]
    for chosen in tables.show(rows, "skills", columns=columns, select="single-row", ids=ids):
        filters.put(skill=ids[chosen])
        st.rerun()


def _explain_empty(home: Home) -> None:
    if has_signals(home):
        st.info(
            "No signal names a skill. Have agents set `skill_used`, or, if each agent does one "
            'kind of work, put `skill_from = "agent_name"` in signalbox.toml.'
        )
    elif has_sessions(home):
        st.info("No session has used a skill or a slash command. The next scan shows any that do.")
    else:
        empty.no_signals()
    st.caption("Have a log of skill runs already? `signalbox skills import FILE` reads it.")
