"""Works out what one transcript file holds. It never opens the store, so any process can do it."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from signalbox.mining.findings import Setting
from signalbox.mining.rules import Rulebook
from signalbox.mining.runs import mine_run
from signalbox.model.base import stable_id
from signalbox.model.intake import Rejected
from signalbox.model.observation import ObservedRun
from signalbox.model.performance import SkillRun
from signalbox.model.recall import NewItem
from signalbox.model.time import now
from signalbox.paths.worktrees import checkout_top
from signalbox.recall.names import storable
from signalbox.store.transcripts import TranscriptMark
from signalbox.transcripts import files
from signalbox.transcripts.files import stamp_of, subagents_of
from signalbox.transcripts.gaps import gap_in
from signalbox.transcripts.sessions import Lineage, Session, read_session
from signalbox.transcripts.skill_runs import SkillUse, skill_uses_of
from signalbox.transcripts.sources.base import UnknownFormatError
from signalbox.transcripts.turns import masked, turns_of


class Taken(NamedTuple):
    """What one session holds, worked out before the transaction that stores it."""

    mark: TranscriptMark
    run: ObservedRun | None
    skill_runs: dict[str, SkillRun]
    turns: list[NewItem]
    is_subagent: bool


class FileReader(NamedTuple):
    rules: Rulebook
    lineage: Lineage
    with_turns: bool
    since: datetime | None

    def read(self, file: tuple[Path, TranscriptMark]) -> Taken | Rejected | None:
        """Return what a file holds, or why it cannot be read. None if it has nothing new."""
        path, mark = file
        try:
            return self._take(path, mark)
        except Exception as error:  # No format is stable, and one file must not stop the rest.
            return Rejected(source=storable(str(path)), reason=_why_unread(error))

    def _take(self, path: Path, mark: TranscriptMark) -> Taken | None:
        subagents = subagents_of(path)
        stamp = stamp_of([path, *subagents])
        mined = f"{stamp} {self.rules.digest}"
        to_mine, to_index = mark.mined != mined, self.with_turns and mark.stamp != stamp
        if mark.forgotten or not (to_mine or to_index):
            return None
        modified = datetime.fromtimestamp(files.modified(path), UTC)
        if not (session := read_session(path, subagents)):
            return None
        if self.since and max(session.main.times, default=modified) < self.since:
            return None
        self.lineage.settle(session.main)
        run, skill_runs = _mined(session, mark, self.rules, modified) if to_mine else (None, {})
        turns = list(_turns(session, mark, modified)) if to_index else []
        run_id = session.run_id if any(part.events for part in session.parts.values()) else None
        mark = mark._replace(
            stamp=stamp if self.with_turns else mark.stamp,
            mined=mined,
            run_id=run_id,
            indexed_at=now(),
            gap=gap_in(session.main),
        )
        return Taken(mark, run if run_id else None, skill_runs, turns, session.main.is_subagent)


def _why_unread(error: Exception) -> str:
    if isinstance(error, UnknownFormatError):
        return str(error)
    cause = error.strerror if isinstance(error, OSError) else f"{type(error).__name__}: {error}"
    return masked(storable(f"it cannot be read: {cause}"), 300)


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
