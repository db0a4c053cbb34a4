"""The runs of skills in a transcript, with what they cost."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from signalbox.transcripts.events import (
    Call,
    CallStatus,
    Event,
    Interrupted,
    PersonSaid,
    Responded,
    SkillStarted,
    Tokens,
    ToolKind,
)

Delegated = Callable[[Call], Sequence[Responded]]
"""The responses of the subagent that a call started, if it started one."""


class SkillUse(NamedTuple):
    start: SkillStarted
    skill: str
    """A plugin's skill has its full name, if the transcript gives that anywhere."""
    tokens: Tokens | None
    ended_at: datetime | None
    calls: frozenset[str]
    """Their keys."""
    failed_calls: int
    stepped_in: int

    @property
    def seconds(self) -> float | None:
        began, ended = self.start.at, self.ended_at
        return max((ended - began).total_seconds(), 0) if began and ended else None


@dataclass
class _Share:
    responses: list[Responded] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)


@dataclass
class _Use:
    start: SkillStarted
    following: _Share = field(default_factory=_Share)
    attributed: _Share = field(default_factory=_Share)
    interruptions: int = 0


def total_tokens(responses: Iterable[Responded]) -> Tokens | None:
    told: dict[str, list[Tokens]] = {}
    for response in responses:
        if response.tokens:
            told.setdefault(response.response_id, []).append(response.tokens)
    largest = [Tokens(*map(max, zip(*counts, strict=True))) for counts in told.values()]
    return Tokens.total(largest) if largest else None


def skill_uses_of(events: Sequence[Event], delegated: Delegated = lambda _: ()) -> list[SkillUse]:
    if not any(isinstance(event, SkillStarted) for event in events):
        return []
    names = {e.skill for e in events if isinstance(e, SkillStarted | Responded) and ":" in e.skill}
    # A typed command that the agent never answered is one of its own, as /clear is.
    answered = (use for use in _uses(events) if use.following.responses or not use.start.is_typed)
    return [_added_up(use, names, delegated) for use in answered]


def _uses(events: Sequence[Event]) -> list[_Use]:
    # A response's tokens go to one use: the one that runs when its last part has come.
    last_part = {e.response_id: e for e in events if isinstance(e, Responded)}
    parts: dict[str, list[Responded]] = {}
    uses: list[_Use] = []
    current: _Use | None = None
    pending: list[Call] = []
    for event in events:
        match event:
            case PersonSaid():
                current = None
            case Interrupted() if current:
                current.interruptions += 1
            case SkillStarted() if not _only_loads(current, event):
                uses.append(current := _Use(event))
            case Call() if event.kind is not ToolKind.HOOK:
                pending.append(event)
            case Responded():
                parts.setdefault(event.response_id, []).append(event)
                if event is last_part[event.response_id]:
                    _share_out(uses, current, parts[event.response_id], pending)
                    pending = []
            case _:
                pass
    if current:
        current.following.calls += pending
    return uses


def _share_out(
    uses: list[_Use], current: _Use | None, response: list[Responded], calls: list[Call]
) -> None:
    named = next((part.skill for part in response if part.skill), "")
    owner = next((use for use in reversed(uses) if _is_named(use.start.skill, named)), None)
    shares = [current.following if current else None, owner.attributed if owner else None]
    for share in filter(None, shares):
        share.responses += response
        share.calls += calls


def _only_loads(use: _Use | None, start: SkillStarted) -> bool:
    """Whether the agent merely loads the skill that was typed just before."""
    if use is None or not use.start.is_typed or use.following.responses:
        return False
    return _is_named(use.start.skill, start.skill)


def _is_named(skill: str, name: str) -> bool:
    """A plugin's skill goes by `plugin:skill`, and by `skill` alone."""
    skill, name = skill.casefold(), name.casefold()
    return skill == name or skill.endswith(f":{name}") or name.endswith(f":{skill}")


def _added_up(use: _Use, full_names: set[str], delegated: Delegated) -> SkillUse:
    share = use.attributed if use.attributed.responses else use.following
    responses = [*share.responses, *(more for call in share.calls for more in delegated(call))]
    fitting = [name for name in full_names if _is_named(use.start.skill, name)]
    statuses = [call.status for call in share.calls]
    return SkillUse(
        start=use.start,
        skill=fitting[0] if len(fitting) == 1 else use.start.skill,
        tokens=total_tokens(responses),
        ended_at=max((response.at for response in responses if response.at), default=None),
        calls=frozenset(call.key for call in share.calls),
        failed_calls=statuses.count(CallStatus.FAILED),
        stepped_in=statuses.count(CallStatus.REFUSED) + use.interruptions,
    )
