"""Working off what the hook spooled, and importing existing transcripts."""

from contextlib import AbstractContextManager
from itertools import groupby
from pathlib import Path

from signalbox.agent import spool
from signalbox.agent.write_signal import send_forwarded
from signalbox.home import Home
from signalbox.model.progress import Progress, silent
from signalbox.model.recall import Imported
from signalbox.recall.refresh import refresh_patterns
from signalbox.recall.search import workspace_of
from signalbox.recall.vectors import embed_pending, has_backlog
from signalbox.scan.reading import Indexed, index_files
from signalbox.store import transcripts
from signalbox.transcripts.files import exists, locate, recent_subagents_beside, transcripts_to_scan
from signalbox.transcripts.gaps import described

_WATCHED = 20


def finish_indexing(home: Home, progress: Progress = silent) -> list[str]:
    """Leave nothing that the hook saw unindexed or unembedded, and give warnings."""
    return read_what_waits(home, progress) + embed_pending(home, progress)


def catch_up(home: Home, progress: Progress = silent) -> list[str]:
    """Index all that the hook saw, for someone who waits. A long history is not embedded now."""
    warnings = read_what_waits(home, progress)
    return warnings + ([] if has_backlog(home) else embed_pending(home, progress))


def read_what_waits(home: Home, progress: Progress = silent) -> list[str]:
    with indexing_lock(home):
        warnings = _work_off_spool(home, progress) + _look_again(home, progress)
    refresh_patterns(home)
    return warnings + send_forwarded(home.path)


def import_transcripts(
    home: Home, folder: Path, *, workspace: str | None = None, progress: Progress = silent
) -> Imported:
    """Take in every transcript under a folder. Doing so again adds only what is new."""
    found = transcripts_to_scan([folder], home.path)
    with indexing_lock(home):
        done = index_files(home, found.paths, workspace_of(home, workspace), progress)
    return Imported(
        transcripts=done.changed,
        turns=done.turns,
        skill_runs=done.skill_runs,
        findings=len(done.findings),
        first_finding_at=min(done.findings, default=None),
        left_out=found.left_out,
        unread=tuple(done.unread),
        warnings=(*_warnings(done), *described(done.gaps), *read_what_waits(home, progress)),
    )


def indexing_lock(home: Home) -> AbstractContextManager[bool]:
    return home.store.lock(f"indexing-{home.clone}")


def _work_off_spool(home: Home, progress: Progress) -> list[str]:
    folder = str(home.state_folder)
    if not (names := spool.waiting(folder)):
        return []
    if delivered := [signal_id for name in names if (signal_id := spool.answered_in(name))]:
        from signalbox.inbox.escalation_actions import mark_delivered

        mark_delivered(home, delivered)
    paths: list[Path] = []
    warnings = []
    for named in dict.fromkeys(p for name in names for p in spool.transcripts_in(folder, name)):
        try:
            if path := locate(Path(named)):
                paths += [path.resolve(), *recent_subagents_beside(path.resolve())]
        except OSError as error:
            warnings.append(f"{named} cannot be read: {error.strerror}.")
    warnings += _warnings(index_files(home, paths, workspace_of(home), progress))
    for warning in warnings:
        spool.log_failure(folder, "indexing", warning)
    spool.remove(folder, names)
    return warnings


def _look_again(home: Home, progress: Progress) -> list[str]:
    """No event follows an interrupt, or lines that were flushed after the last Stop.

    This also adds the turns that a scan left.
    """
    with home.store.read() as db:
        marks = transcripts.worth_a_look(db, home.clone, _WATCHED)
    warnings = []
    for workspace, its in groupby(marks, key=lambda mark: mark.workspace):
        paths = [Path(mark.path) for mark in its if exists(Path(mark.path))]
        warnings += _warnings(index_files(home, paths, workspace, progress))
    return warnings


def _warnings(done: Indexed) -> list[str]:
    return [f"{one.source} was not read: {one.reason}." for one in done.unread]
