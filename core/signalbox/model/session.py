"""Sessions as people browse them, and what they add up to in a period."""

from datetime import date
from enum import StrEnum

from signalbox.model.base import Value
from signalbox.model.scan import Change
from signalbox.model.time import Time


class SessionRow(Value):
    """A session, with its subagents."""

    session_id: str
    run_id: str
    """What evidence names it by. A resumed session may keep the other id, but never this one."""
    workspace: str
    title: str
    agent: str
    first_at: Time
    last_at: Time
    calls: int
    failed_calls: int
    stepped_in: int
    tokens: int
    """With cache reads at a tenth."""
    input_tokens: int
    output_tokens: int
    cache_creation_tokens: int
    cache_read_tokens: int
    skills: tuple[str, ...]


class SessionOrder(StrEnum):
    NEWEST = "newest"
    TOKENS = "tokens"
    FAILURES = "failures"
    STEPPED_IN = "stepped-in"


class StepKind(StrEnum):
    ASKED = "asked"
    SAID = "said"
    SKILL = "skill"
    INTERRUPTED = "interrupted"
    CALL = "call"
    FAILED = "failed"
    REFUSED = "refused"


class Step(Value):
    """One thing that happened in a session. Its text is masked."""

    source_id: str
    kind: StepKind
    at: Time | None
    text: str
    """What was said, or a call's command or path."""
    tool: str = ""
    output: str = ""
    by_subagent: bool = False
    finding: str | None = None
    entry_id: str | None = None


class Timeline(Value):
    session: SessionRow
    steps: tuple[Step, ...]
    start: int
    total: int
    """`steps` may be only some of them, from the place `start`."""
    why_stored_only: str | None = None
    """Why the transcript was not read. The steps are then only what the scan stored."""


class Usage(Value):
    sessions: int = 0
    calls: int = 0
    failed_calls: int = 0
    sessions_stepped_in: int = 0
    tokens: int = 0

    @property
    def failed_share(self) -> float | None:
        return self.failed_calls / self.calls if self.calls else None

    @property
    def stepped_in_share(self) -> float | None:
        return self.sessions_stepped_in / self.sessions if self.sessions else None


class DayUsage(Usage):
    day: date
    agent: str


class ChangedEntry(Value):
    change: Change
    entry_id: str
    summary: str
    runs: int


class MergedFix(Value):
    entry_id: str
    at: Time


class Spending(Value):
    """What a skill's runs cost, or what the sessions paid to load an instruction file once."""

    name: str
    runs: int
    tokens: int


class Waiting(Value):
    requests: int
    drafts: int
    questions: int


class Overview(Value):
    """The period (start, end], against the one of the same length before it."""

    start: Time
    end: Time
    waiting: Waiting
    changes: tuple[ChangedEntry, ...]
    usage: Usage
    earlier: Usage
    days: tuple[DayUsage, ...]
    """Of both periods."""
    fixes: tuple[MergedFix, ...]
    skills: tuple[Spending, ...]
    instruction_files: tuple[Spending, ...]
