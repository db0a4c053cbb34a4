"""Working off what the hook spooled, and importing existing transcripts."""

import os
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
from signalbox.store import outbox, transcripts
from signalbox.transcripts.files import locate, recent_subagents_beside, transcripts_in
from signalbox.transcripts.index_files import Indexed, home_key, index_files

_WATCHED = 20
_QUEUED_BY_AN_EARLIER_RELEASE = "observed_blocker"


def finish_indexing(home: Home, progress: Progress = silent) -> list[str]:
    """Leave nothing that the hook saw unindexed or unembedded, and give warnings."""
    return read_what_waits(home, progress) + embed_pending(home, progress)


def catch_up(home: Home, progress: Progress = silent) -> list[str]:
    """Index all that the hook saw, for someone who waits. A long history is not embedded now."""
    warnings = read_what_waits(home, progress)
    return warnings + ([] if has_backlog(home) else embed_pending(home, progress))


def read_what_waits(
    home: Home, progress: Progress = silent, *, with_turns: bool = True
) -> list[str]:
    with indexing_lock(home):
        _take_in_queued(home)
        warnings = _work_off_spool(home, progress) + _catch_up(home, progress, with_turns)
    refresh_patterns(home)
    return warnings + send_forwarded(home.path)


def import_transcripts(
    home: Home, folder: Path, *, workspace: str | None = None, progress: Progress = silent
) -> Imported:
    """Take in every transcript under a folder. Doing so again adds only what is new."""
    paths = transcripts_in([folder])
    with indexing_lock(home):
        done = index_files(home, paths, workspace_of(home, workspace), progress)
    return Imported(
        transcripts=done.changed,
        turns=done.turns,
        skill_runs=done.skill_runs,
        blockers=len(done.findings),
        first_blocker_at=min(done.findings, default=None),
        unread=tuple(done.unread),
        warnings=(*_warnings(done), *read_what_waits(home, progress)),
    )


def indexing_lock(home: Home) -> AbstractContextManager[bool]:
    return home.store.lock(f"indexing-{home_key(home)}")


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


def _catch_up(home: Home, progress: Progress, with_turns: bool) -> list[str]:
    """No event follows an interrupt, or lines that were flushed after the last Stop.

    This also adds the turns that a scan left, and mines what an earlier release only indexed.
    """
    with home.store.read() as db:
        marks = transcripts.worth_a_look(db, home_key(home), _WATCHED)
    warnings = []
    for workspace, its in groupby(marks, key=lambda mark: mark.workspace):
        paths = [Path(mark.path) for mark in its if os.path.isfile(mark.path)]
        warnings += _warnings(index_files(home, paths, workspace, progress, with_turns=with_turns))
    return warnings


def _take_in_queued(home: Home) -> None:
    with home.store.read() as db:
        tasks = outbox.waiting(db, _QUEUED_BY_AN_EARLIER_RELEASE)
    if tasks:
        from signalbox.signals.intake import take_in_values

        take_in_values(home, [task.payload for task in tasks], "transcripts")
        with home.store.write() as db:
            outbox.forget(db, [task.key for task in tasks])


def _warnings(done: Indexed) -> list[str]:
    return [f"{unread.source} was not read: {unread.reason}." for unread in done.unread]
