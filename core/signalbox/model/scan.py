"""What a scan of transcripts found."""

from enum import StrEnum

from signalbox.model.base import Value
from signalbox.model.entry import Status
from signalbox.model.intake import Rejected
from signalbox.model.observation import Cost
from signalbox.model.pattern import Pattern
from signalbox.model.time import Time


class Change(StrEnum):
    NEW = "new"
    CAME_BACK = "came-back"
    FIX_HELD = "fix-held"
    FIX_DID_NOT_HOLD = "fix-did-not-hold"


class ScannedPattern(Pattern):
    status: Status
    change: Change | None
    """What has happened to it since the last scan."""
    stopped: bool
    standing: str | None
    """Why it is taken to have stopped, or what is known of its fix."""
    hits: int
    """The calls that failed, or the messages in which people said it."""
    cost: Cost
    last_seen: Time
    agents: tuple[str, ...]
    worked: str | None
    remedy: str | None
    tip: str | None
    bypass: str | None
    """A command by which an agent got around the guard or the check."""
    is_personal: bool
    proposal_id: str | None
    draft: str | None
    """What waits for a reviewer, in a few words."""
    line: str | None
    """What that draft adds, or what an issue suggests."""
    why_no_draft: str | None


class Request(Value):
    """Something that people keep asking agents for. It is no entry until someone confirms it."""

    group_id: str
    summary: str
    count: int
    """Of transcripts."""
    source_ids: tuple[str, ...]
    quotes: tuple[str, ...]
    """A few of the sentences, from different transcripts."""
    last_seen: Time


class ScanResult(Value):
    transcripts: int
    """How many were recognised, new or not. A transcript with its subagents' is one."""
    new_transcripts: int
    left_out: int = 0
    """Those of other projects, in an agent's store that was named."""
    agents: dict[str, int]
    calls: int
    failed_calls: int
    unread: tuple[Rejected, ...]
    not_understood: tuple[str, ...] = ()
    """How much was missed, for each version of an agent that was read only in part."""
    patterns: tuple[ScannedPattern, ...]
    """Costliest first, and those that have stopped last."""
    requests: tuple[Request, ...] = ()
    """The likeliest corrections first."""
    warnings: tuple[str, ...] = ()
