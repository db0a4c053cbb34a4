"""What happened in a session, read from its transcript each time and never copied to the store."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from signalbox.home import Home
from signalbox.model.observation import CauseKind, Observation
from signalbox.model.session import SessionRow, Step, StepKind, Timeline
from signalbox.privacy import mask_secrets
from signalbox.recall.names import storable
from signalbox.store import observed_runs, sessions, transcripts
from signalbox.store.transcripts import TranscriptMark
from signalbox.transcripts import files
from signalbox.transcripts.events import (
    AgentSaid,
    Call,
    CallStatus,
    Interrupted,
    PersonSaid,
    Responded,
    SkillStarted,
)
from signalbox.transcripts.sessions import read_session
from signalbox.transcripts.sources.base import UnknownFormatError
from signalbox.transcripts.turns import masked

_LONGEST_MESSAGE, _LONGEST_CALL, _KEPT_AT_EACH_END = 4_000, 1_000, 700
_LEAD_IN = 8  # Steps shown before the one that a link names.
_BEGINNING = datetime.min.replace(tzinfo=UTC)
_CALLS = {CallStatus.FAILED: StepKind.FAILED, CallStatus.REFUSED: StepKind.REFUSED}


class _Happening(NamedTuple):
    source_id: str
    event: PersonSaid | AgentSaid | Interrupted | SkillStarted | Call
    by_subagent: bool
    sorted_at: datetime


def timeline_of(
    home: Home,
    session: SessionRow,
    *,
    start: int = 0,
    limit: int | None = None,
    around: str | None = None,
) -> Timeline:
    """Return `limit` steps from `start`, or from shortly before the step whose id is `around`."""
    with home.store.read() as db:
        marks = transcripts.of_run(db, home.clone, session.run_id)
        stored = [o.seen for o in observed_runs.of_runs(db, session.workspace, [session.run_id])]
        entry_ids = sessions.entries_hit(db, session.run_id)
    # Where a call or message has several findings, one that is in an entry is shown.
    found = {s.source_id: s for s in sorted(stored, key=lambda s: s.text_id in entry_ids)}
    happenings, why_not = _read(marks)
    ids = [one.source_id for one in happenings] or sorted(found, key=lambda i: found[i].at)
    if around in ids:
        start = max(ids.index(around) - _LEAD_IN, 0)
    start = min(start, max(len(ids) - 1, 0))
    shown = slice(start, limit and start + limit)
    steps = list(map(_step, happenings[shown])) or [_stored_step(found[i]) for i in ids[shown]]
    for place, step in enumerate(steps):
        if (seen := found.get(step.source_id)) and _is_worth_naming(seen, entry_ids):
            steps[place] = step.but(finding=seen.note, entry_id=entry_ids.get(seen.text_id))
    return Timeline(
        session=session, steps=tuple(steps), start=start, total=len(ids), why_stored_only=why_not
    )


def _is_worth_naming(seen: Observation, entry_ids: dict[str, str]) -> bool:
    return seen.text_id in entry_ids or seen.kind is not CauseKind.CORRECTION


def _read(marks: Sequence[TranscriptMark]) -> tuple[Sequence[_Happening], str | None]:
    """Return what happened, or else why that cannot be known."""
    if not marks:
        return (), "Its transcript is not on this machine."
    if any(mark.forgotten for mark in marks):
        return (), "Someone asked for its transcript to be forgotten."
    if not (paths := tuple(p for mark in marks if files.exists(p := Path(mark.path)))):
        return (), "Its transcript has been deleted or moved."
    try:
        stamps = tuple(files.stamp_of([path, *files.subagents_of(path)]) for path in paths)
        happenings = _happenings_in(paths, stamps)
    except (OSError, UnknownFormatError) as error:
        return (), f"Its transcript cannot be read: {error}."
    return happenings, None if happenings else "Its transcript is empty now."


@lru_cache(maxsize=4)  # Each click on a page asks again.
def _happenings_in(paths: tuple[Path, ...], stamps: tuple[str, ...]) -> list[_Happening]:
    read = filter(None, (read_session(path, files.subagents_of(path)) for path in paths))
    parts = [(p.is_subagent or p is not s.main, p) for s in read for p in s.parts.values()]
    found: dict[tuple[type, str], _Happening] = {}
    for by_subagent, part in sorted(parts, key=lambda pair: pair[0]):
        latest = _BEGINNING
        for event in part.events:
            if not isinstance(event, Responded):
                # Within one file the order of its lines counts, whatever their times say.
                latest = max(latest, event.at or latest)
                name, key = (
                    (event.call_id, event.key) if isinstance(event, Call) else (event.event_id,) * 2
                )
                found.setdefault((type(event), key), _Happening(name, event, by_subagent, latest))
    return sorted(found.values(), key=lambda one: one.sorted_at)


def _step(one: _Happening) -> Step:
    event, tool, output = one.event, "", ""
    match event:
        case Call():
            kind, text = (
                _CALLS.get(event.status, StepKind.CALL),
                masked(event.target, _LONGEST_CALL),
            )
            tool, output = masked(event.tool, 100), _ends_of(event.output)
        case PersonSaid():
            kind, text = StepKind.ASKED, masked(event.text, _LONGEST_MESSAGE)
        case AgentSaid():
            kind, text = StepKind.SAID, masked(event.text, _LONGEST_MESSAGE)
        case SkillStarted():
            kind, text = StepKind.SKILL, masked(event.skill, 200)
        case Interrupted():
            kind, text = StepKind.INTERRUPTED, ""
    return Step(
        source_id=one.source_id,
        kind=kind,
        at=event.at,
        text=storable(text),
        tool=storable(tool),
        output=storable(output),
        by_subagent=one.by_subagent,
    )


def _ends_of(output: str) -> str:
    safe = mask_secrets(output)
    if len(safe) <= 2 * _KEPT_AT_EACH_END:
        return safe
    return f"{safe[:_KEPT_AT_EACH_END]}\n…\n{safe[-_KEPT_AT_EACH_END:]}"


def _stored_step(seen: Observation) -> Step:
    if not seen.call:
        return Step(source_id=seen.source_id, kind=StepKind.ASKED, at=seen.at, text=seen.output)
    kind = StepKind.REFUSED if seen.kind is CauseKind.CORRECTION else StepKind.FAILED
    return Step(source_id=seen.source_id, kind=kind, at=seen.at, text=seen.call, output=seen.output)
