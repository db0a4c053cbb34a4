"""Runs: what all the signals with one `run_id` add up to."""

from sqlalchemy import Connection, func, update

from signalbox.store.tables.signals import runs


def take_skills_from_agents(db: Connection, enabled: bool) -> None:
    """Apply the `skill_from` setting to the runs that are already stored."""
    named = func.nullif(func.lower(func.trim(runs.c.agent)), "unknown")
    db.execute(update(runs).values(agent_skill=named if enabled else None))
