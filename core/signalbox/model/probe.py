"""What a probe finds in routines: skills, agents and commands that name tools."""

from enum import StrEnum

from signalbox.model.base import Value
from signalbox.model.time import Time


class Verdict(StrEnum):
    STALE = "stale"
    UNVERIFIED = "unverified"


class Finding(Value):
    file: str
    """Relative to the home, when it lies inside."""
    tool: str
    verdict: Verdict
    suggestion: str | None = None
    reason: str
    entry_id: str | None = None


class Routine(Value):
    file: str
    tools: int
    probed_at: Time


class ProbeResult(Value):
    findings: tuple[Finding, ...] = ()
    routines: tuple[Routine, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def stale(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.verdict is Verdict.STALE]
