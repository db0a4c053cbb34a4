"""Taking in transcript files: their findings and skill runs, and their turns for recall.

A file that has changed is read whole, since what worked and what a skill cost can lie anywhere
after a call. Everything in it has a lasting id, so nothing is stored twice.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from signalbox.agent.lookup.items import HISTORY
from signalbox.agent.write_signal import forward
from signalbox.home import Home
from signalbox.mining.findings import Setting
from signalbox.mining.rules import Rulebook, rules_of
from signalbox.mining.runs import mine_run
from signalbox.mining.storing import store_runs
from signalbox.model.base import stable_id
from signalbox.model.intake import Rejected
from signalbox.model.observation import CauseKind, ObservedRun
from signalbox.model.performance import SkillRun
from signalbox.model.progress import Progress, silent
from signalbox.model.recall import NewItem
from signalbox.model.time import now
from signalbox.paths.worktrees import checkout_top
from signalbox.recall.names import storable
from signalbox.skills.log import record_observed
from signalbox.store import Connection, items, transcripts
from signalbox.store.transcripts import TranscriptMark
from signalbox.transcripts import files
from signalbox.transcripts.files import parent_of, stamp_of, subagents_of
from signalbox.transcripts.gaps import gap_in
from signalbox.transcripts.sessions import Lineage, Session, read_session
from signalbox.transcripts.skill_runs import SkillUse, skill_uses_of
from signalbox.transcripts.sources.base import UnknownFormatError
from signalbox.transcripts.turns import masked, turns_of

_ROWS_AT_ONCE = 1_000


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
    warnings: list[str] = field(default_factory=list)


class _Taken(NamedTuple):
    """What one session holds, worked out before the transaction that stores it."""

    mark: TranscriptMark
    run: ObservedRun | None
    skill_runs: dict[str, SkillRun]
    turns: list[NewItem]
    is_subagent: bool


def index_files(
    home: Home,
    paths: Sequence[Path],
    workspace: str,
    progress: Progress = silent,
    *,
    with_turns: bool = True,
    since: datetime | None = None,
) -> Indexed:
    """Without `with_turns`, they stay owed, and whoever next finishes indexing adds them."""
    done, batch, rows = Indexed(), [], 0
    marks, rules = _bookmarks(home, paths, workspace), rules_of(home.path)
    lineage = Lineage(list(marks))
    for number, (path, mark) in enumerate(marks.items()):
        progress("Reading transcripts", number, len(marks))
        try:
            taken = _take(path, mark, rules, lineage, with_turns, since)
        except Exception as error:  # No format is stable, and one file must not stop the rest.
            done.unread.append(Rejected(source=storable(str(path)), reason=_why_unread(error)))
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


def _why_unread(error: Exception) -> str:
    if isinstance(error, UnknownFormatError):
        return str(error)
    cause = error.strerror if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
    return masked(storable(f"it cannot be read: {cause}"), 300)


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


def _take(
    path: Path,
    mark: TranscriptMark,
    rules: Rulebook,
    lineage: Lineage,
    with_turns: bool,
    since: datetime | None,
) -> _Taken | None:
    subagents = subagents_of(path)
    stamp = stamp_of([path, *subagents])
    mined = f"{stamp} {rules.digest}"
    to_mine, to_index = mark.mined != mined, with_turns and mark.stamp != stamp
    if mark.forgotten or not (to_mine or to_index):
        return None
    modified = datetime.fromtimestamp(files.modified(path), UTC)
    if not (session := read_session(path, subagents)):
        return None
    if since and max(session.main.times, default=modified) < since:
        return None
    lineage.settle(session.main)
    run, skill_runs = _mined(session, mark, rules, modified) if to_mine else (None, {})
    turns = list(_turns(session, mark, modified)) if to_index else []
    run_id = session.run_id if any(part.events for part in session.parts.values()) else None
    mark = mark._replace(
        stamp=stamp if with_turns else mark.stamp,
        mined=mined,
        run_id=run_id,
        indexed_at=now(),
        gap=gap_in(session.main),
    )
    return _Taken(mark, run if run_id else None, skill_runs, turns, session.main.is_subagent)


def _mined(
    session: Session, mark: TranscriptMark, rules: Rulebook, modified: datetime
) -> tuple[ObservedRun, dict[str, SkillRun]]:
    parts = list(session.parts.values())
    uses = [use for part in parts for use in skill_uses_of(part.events, session.delegated)]
    skills = {key: use.skill.lower() for use in uses for key in use.calls}
    start = session.main.folder
    setting = Setting(
        rules, checkout_top(start) if os.path.isdir(start) else start, skills, modified
    )
    run = mine_run(parts, setting, run_id=session.run_id, workspace=mark.workspace)
    logged = {use.start.event_id: _logged(use, run, modified) for use in uses}
    return run.but(
        part_id=stable_id(session.path.stem)
    ) if session.main.is_subagent else run, logged


def _logged(use: SkillUse, run: ObservedRun, modified: datetime) -> SkillRun:
    tokens = use.tokens
    return SkillRun(
        skill_name=use.skill,
        timestamp=use.start.at or modified,
        token_cost=tokens.cost if tokens else None,
        uncached_tokens=tokens.input + tokens.output if tokens else None,
        failed_calls=use.failed_calls,
        stepped_in=use.stepped_in,
        cache_creation_tokens=tokens.cache_creation if tokens else None,
        cache_read_tokens=tokens.cache_read if tokens else None,
        duration_seconds=use.seconds,
        project=run.workspace[:200],
        session_id=run.session_id,
    )


def _turns(session: Session, mark: TranscriptMark, modified: datetime) -> Iterator[NewItem]:
    for path, part in session.parts.items():
        name = part.session_id or path.stem
        source = (
            f"session {name}/{path.stem}" if path.stem.startswith("agent-") else f"session {name}"
        )
        for start, text in turns_of(part.events):
            item_id = stable_id(mark.workspace, start.event_id, length=24)
            yield NewItem(item_id, text, storable(source), start.at or modified, mark.transcript_id)


def _store(home: Home, batch: Sequence[_Taken], done: Indexed) -> None:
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


def _own_turns(db: Connection, taken: _Taken) -> list[NewItem]:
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
