"""What every agent's transcript is turned into. Mining, recall and skill runs see only this."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from signalbox.model.observation import Tokens as Tokens

_KEPT_AT_EACH_END = 4_000


class PersonSaid(NamedTuple):
    event_id: str
    """Like every id here, it is the same in a resumed or forked copy."""
    at: datetime | None
    text: str


class AgentSaid(NamedTuple):
    event_id: str
    at: datetime | None
    text: str
    response_id: str
    """One response may come in several parts."""


class SkillStarted(NamedTuple):
    event_id: str
    at: datetime | None
    skill: str
    is_typed: bool = False
    """By a person, as `/name`. The agent may then load it, which starts no second run."""


class Interrupted(NamedTuple):
    """A person stopped the agent while it worked."""

    event_id: str
    at: datetime | None


class Responded(NamedTuple):
    """The model answered, and this is what it used. It follows what the response says and calls."""

    response_id: str
    """A response may tell its usage several times as it grows. The largest counts stand."""
    at: datetime | None
    tokens: Tokens | None
    skill: str = ""
    """The skill that the agent itself says was running."""


class ToolKind(StrEnum):
    SHELL = "shell"
    READ = "read"
    """Opens or searches a path."""
    EDIT = "edit"
    OTHER = "other"
    HOOK = "hook"
    """A hook that crashed, which the agent never called. `tool` is its event, such as "Stop".

    `target` is its command, or empty if the transcript does not show which of several it was.
    """


class CallStatus(StrEnum):
    UNFINISHED = "unfinished"
    """No result could be read: it still runs, or the format has changed."""
    CANCELLED = "cancelled"
    """It was interrupted, or left to run in the background."""
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    REFUSED = "refused"
    """By a person. The output is their reason, if they gave one."""


@dataclass(slots=True)
class Call:
    call_id: str
    key: str
    """Unique among all agents' calls, which `call_id` need not be."""
    at: datetime | None
    tool: str
    kind: ToolKind
    target: str
    """The command, the path, or else the arguments in short."""
    folder: str = ""
    """The working directory, if known."""
    status: CallStatus = CallStatus.UNFINISHED
    output: str = ""
    ended_at: datetime | None = None
    subagent_id: str = ""
    trace_id: str = ""

    def finish(self, status: CallStatus, output: str, at: datetime | None) -> None:
        """Errors stand near either end of a long output, so its middle is dropped."""
        if len(output) > 2 * _KEPT_AT_EACH_END:
            output = f"{output[:_KEPT_AT_EACH_END]}\n{output[-_KEPT_AT_EACH_END:]}"
        self.status, self.output, self.ended_at = status, output, at


Event = PersonSaid | AgentSaid | Interrupted | SkillStarted | Responded | Call


@dataclass
class Transcript:
    agent: str
    session_id: str = ""
    """A subagent's is that of the session which started it."""
    own_id: str = ""
    """A subagent's own, where another subagent may name it as its parent."""
    is_subagent: bool = False
    folder: str = ""
    """Where the session started."""
    folder_hash: str = ""
    """The SHA-256 of that, for an agent that records nothing else."""
    repository_url: str = ""
    commit: str = ""
    branch: str = ""
    version: str = ""
    """Of the agent that wrote it."""
    records: int = 0
    unknown_records: int = 0
    """Those of a type that its reader has never heard of."""
    events: list[Event] = field(default_factory=list)
    copied: int = 0
    """How many of the first events a fork has copied from the session that it left."""
    other_tokens: Tokens = field(default_factory=Tokens)
    """Those that are told only as a total, and so belong to no response."""

    def count(self, is_known: bool) -> None:
        self.records += 1
        self.unknown_records += not is_known

    @property
    def calls(self) -> list[Call]:
        """The calls that the agent made."""
        return [e for e in self.events if isinstance(e, Call) and e.kind is not ToolKind.HOOK]

    @property
    def hook_crashes(self) -> list[Call]:
        return [e for e in self.events if isinstance(e, Call) and e.kind is ToolKind.HOOK]

    @property
    def times(self) -> list[datetime]:
        return [event.at for event in self.events if event.at]
