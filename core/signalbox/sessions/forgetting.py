"""Takes sessions out of a home, such as those of another project that a scan once read."""

from collections.abc import Sequence
from pathlib import Path

from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.session import SessionRow
from signalbox.sessions.queries import get_session
from signalbox.store import items, observed_runs, skill_log, transcripts
from signalbox.transcripts.files import exists
from signalbox.transcripts.projects import Project
from signalbox.transcripts.sources import SOURCES


def of_other_projects(home: Home) -> list[SessionRow]:
    """Return the sessions that were read from an agent's own store, and began somewhere else."""
    with home.store.read() as db:
        marks = [m for m in transcripts.read_by(db, home.clone) if m.run_id and not m.forgotten]
    project, ours, others = Project(home.path), set[str](), set[str]()
    for mark in marks:
        path = Path(mark.path)
        is_mixed = any(source.is_among_projects(path, Path(path.anchor)) for source in SOURCES)
        is_ours = project.has(path) if exists(path) else project.keeps_in(path)
        (others if is_mixed and not is_ours else ours).add(mark.run_id or "")
    with home.store.read() as db:
        stored = {
            t.run_id
            for m in marks
            for t in observed_runs.tallies(db, m.workspace, [m.run_id or ""])
        }
    return [get_session(home, run_id) for run_id in sorted(stored & (others - ours))]


def forget_sessions(home: Home, sessions: Sequence[SessionRow], *, actor: Actor) -> None:
    """Delete their turns, findings, messages and skill runs, and never read their files again."""
    actor.require(Role.OPERATOR, "forget a session")
    with home.store.write() as db:
        for session in sessions:
            for mark in transcripts.of_run(db, home.clone, session.run_id):
                items.remove(db, items.in_thread(db, mark.transcript_id), for_good=True)
                transcripts.save(db, mark._replace(forgotten=True))
            observed_runs.drop_messages(db, session.workspace, session.run_id)
            observed_runs.drop_run(db, session.workspace, session.run_id)
            logged = skill_log.having(db, "session_id", [session.session_id])
            skill_log.remove(db, (run.id for run in logged if run.streams == ("transcript",)))
