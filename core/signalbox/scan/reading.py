"""Taking in transcript files: their findings and skill runs, and their turns for recall.

A file that has changed is read whole, since what worked and what a skill cost can lie anywhere
after a call. Everything in it has a lasting id, so nothing is stored twice.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from signalbox.agent.lookup.items import HISTORY
from signalbox.agent.write_signal import forward
from signalbox.home import Home
from signalbox.mining.rules import rules_of
from signalbox.mining.storing import store_runs
from signalbox.model.base import stable_id
from signalbox.model.intake import Rejected
from signalbox.model.observation import CauseKind, ObservedRun
from signalbox.model.performance import SkillRun
from signalbox.model.progress import Progress, silent
from signalbox.model.recall import NewItem
from signalbox.model.time import now
from signalbox.recall.names import storable
from signalbox.scan.file_reader import FileReader, Taken
from signalbox.scan.workers import mapped
from signalbox.skills.log import record_observed
from signalbox.store import Connection, items, transcripts
from signalbox.store.transcripts import TranscriptMark
from signalbox.transcripts.files import parent_of
from signalbox.transcripts.sessions import Lineage

_ROWS_AT_ONCE = 1_000
_FILES_FOR_A_WORKER = 40  # Fewer are read sooner than a process starts.


@dataclass
class Indexed:
    run_ids: set[str] = field(default_factory=set)
    """Of every transcript that was recognised, new or not."""
    changed: int = 0
    changed_runs: set[str] = field(default_factory=set)
    turns: int = 0
    skill_runs: int = 0
    findings: list[datetime] = field(default_factory=list)
    """When each new one was met."""
    unread: list[Rejected] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    """One for each transcript that was understood only in part."""


def index_files(
    home: Home,
    paths: Sequence[Path],
    workspace: str,
    progress: Progress = silent,
    *,
    with_turns: bool = True,
    since: datetime | None = None,
    workers: int = 1,
) -> Indexed:
    """Without `with_turns`, they stay owed, and whoever next finishes indexing adds them."""
    done, batch, rows = Indexed(), [], 0
    marks, rules = _bookmarks(home, paths, workspace), rules_of(home.path)
    reader = FileReader(rules, Lineage(list(marks)), with_turns, since)
    unmined = sum(not (mark.mined or "").endswith(rules.digest) for mark in marks.values())
    workers = min(workers, unmined // _FILES_FOR_A_WORKER)
    with mapped(reader.read, list(marks.items()), workers) as results:
        for number, (mark, taken) in enumerate(zip(marks.values(), results, strict=True), 1):
            progress("Reading transcripts", number, len(marks))
            if isinstance(taken, Rejected):
                done.unread.append(taken)
                continue
            latest = taken.mark if taken else mark
            done.run_ids.update(filter(None, [latest.run_id]))
            done.gaps += filter(None, [latest.gap])
            if taken:
                batch.append(taken)
                rows += 1 + len(taken.turns) + (len(taken.run.observations) if taken.run else 0)
            if rows >= _ROWS_AT_ONCE:
                _store(home, batch, done)
                batch, rows = [], 0
    if batch:
        _store(home, batch, done)
    return done


def _bookmarks(home: Home, paths: Sequence[Path], workspace: str) -> dict[Path, TranscriptMark]:
    key = home.clone
    ids = {
        main: stable_id(workspace, key, main)
        for path in paths
        for main in [parent_of(path) or path]
    }
    with home.store.read() as db:
        stored = transcripts.bookmarks(db, ids.values())
    return {
        path: stored.get(name) or TranscriptMark(name, workspace, storable(str(path)), key, now())
        for path, name in ids.items()
    }


def _store(home: Home, batch: Sequence[Taken], done: Indexed) -> None:
    """The bookmarks move in the transaction that stores what they passed."""
    with home.store.write() as db:
        now_stored = transcripts.bookmarks(db, [taken.mark.transcript_id for taken in batch])
        forgotten = {name for name, mark in now_stored.items() if mark.forgotten}
        batch = [taken for taken in batch if taken.mark.transcript_id not in forgotten]
        runs = [taken.run for taken in batch if taken.run]
        skill_runs = {key: run for taken in batch for key, run in taken.skill_runs.items()}
        done.findings += [one.seen.at for one in store_runs(db, runs)]
        record_observed(db, skill_runs)
        for taken in batch:
            done.turns += items.put(db, taken.mark.workspace, HISTORY, _own_turns(db, taken))
        transcripts.save(db, *(taken.mark for taken in batch))
        # Before the commit: a crash may then send a run twice, but never loses one.
        if home.settings.remote.url:
            _forward(home, runs, list(skill_runs.values()))
    done.changed += len(batch)
    done.changed_runs.update(run.run_id for run in runs)
    done.skill_runs += len(skill_runs)


def _own_turns(db: Connection, taken: Taken) -> list[NewItem]:
    """A subagent's file may begin with a copy of its session, less the questions."""
    if not taken.is_subagent:
        return taken.turns
    elsewhere = transcripts.turns_outside(db, taken.mark, [turn.item_id for turn in taken.turns])
    return [turn for turn in taken.turns if turn.item_id not in elsewhere]


def _forward(home: Home, runs: Sequence[ObservedRun], skill_runs: Sequence[SkillRun]) -> None:
    """What people said stays on their machine."""
    logged = [run.model_dump(mode="json", exclude_none=True) for run in skill_runs]
    forward(home.path, "skill-runs", logged)
    for run in runs:
        failures = tuple(seen for seen in run.observations if seen.kind is not CauseKind.CORRECTION)
        forward(
            home.path,
            "observed-runs",
            [run.but(title="", observations=failures).model_dump(mode="json")],
        )
