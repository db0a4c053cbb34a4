"""Mines one run: a transcript with its subagents', or one conversation of a service."""

import posixpath
from collections.abc import Iterator, Sequence

from signalbox.mining.findings import Miner, Setting
from signalbox.mining.messages import messages_in, title_of
from signalbox.mining.paths import paths_used
from signalbox.model.observation import ObservedRun, Tokens, mark_of
from signalbox.shell.jobs import jobs_of
from signalbox.shell.steps import main_steps
from signalbox.transcripts.events import (
    Call,
    CallStatus,
    Event,
    Interrupted,
    PersonSaid,
    Responded,
    ToolKind,
    Transcript,
)
from signalbox.transcripts.skill_runs import total_tokens


def mine_run(
    parts: Sequence[Transcript], setting: Setting, *, run_id: str, workspace: str
) -> ObservedRun:
    times = [at for part in parts for at in part.times] or [setting.fallback]
    # What a fork copied was spent, and is counted, in the session that it left.
    events = [event for part in parts for event in part.events[part.copied :]]
    calls = [e for e in events if isinstance(e, Call) and e.kind is not ToolKind.HOOK]
    copies = {_source_id(event) for part in parts for event in part.events[: part.copied]}
    found = [seen for part in parts for seen in Miner(part, setting).findings()]
    found += [seen for part in parts for seen in messages_in(part, setting)]
    found = [seen.but(is_copy=True) if seen.source_id in copies else seen for seen in found]
    told = total_tokens(e for e in events if isinstance(e, Responded)) or Tokens()
    refused = sum(call.status is CallStatus.REFUSED for call in calls)
    return ObservedRun(
        run_id=run_id,
        workspace=workspace,
        agent=parts[0].agent,
        session_id=parts[0].session_id,
        first_at=min(times),
        last_at=max(times),
        calls=len(calls),
        failed=sum(call.status is CallStatus.FAILED for call in calls),
        stepped_in=refused + sum(isinstance(event, Interrupted) for event in events),
        title=title_of(parts[0], setting),
        tokens=Tokens.total([told, *(part.other_tokens for part in parts)]),
        skills=tuple(sorted(set(setting.skills.values()))),
        used=tuple(sorted(map(mark_of, set(_used(parts, setting.root))))),
        observations=tuple(found),
    )


def _source_id(event: Event) -> str | None:
    if isinstance(event, Call):
        return event.call_id
    return event.event_id if isinstance(event, PersonSaid) else None


def _used(parts: Sequence[Transcript], root: str) -> Iterator[str]:
    """Yield each tool, command, job and path that the run used, which tell what it could hit."""
    distinct = {(call.target, call.folder): call for part in parts for call in part.calls}
    forms = set()
    for call in distinct.values():
        yield call.tool
        if call.kind is ToolKind.SHELL:
            forms |= {step.form for step in main_steps(call.target)}
        for path in paths_used(call, root):
            yield from (path, posixpath.dirname(path))
    for form in forms:
        yield from (form, form.partition(" ")[0], *(f"job {job}" for job in jobs_of(form)))
