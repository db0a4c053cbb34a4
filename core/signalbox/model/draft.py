"""What a draft is written from, and what a model may make of it."""

from enum import StrEnum

from signalbox.model.base import Value
from signalbox.model.time import Time


class Lead(Value):
    """What runs that hit a problem say that they improvised, or found to work."""

    text: str
    runs: int = 1
    likeness: float | None = None
    """The cosine between it and the closest complaint."""


class Findings(Value):
    """What the store knows about the runs behind a group. Each list has the most frequent first."""

    runs_by_skill: tuple[tuple[str | None, int], ...] = ()
    rated_runs: int = 0
    mean_quality: float | None = None
    quotes: tuple[str, ...] = ()
    leads: tuple[Lead, ...] = ()
    agents: tuple[str, ...] = ()


class FileLine(Value):
    path: str
    number: int
    text: str
    written_on: Time | None = None


class Replacement(Value):
    path: str
    old: str
    new: str


class Rewrite(Value):
    """An edit in place, which has passed `proposals.files.rewrite_rules`."""

    model: str | None
    """None for the correction of a stale name, which is made offline."""
    replacements: tuple[Replacement, ...]
    instead_of: str
    """The offline instruction. When new evidence changes that, the model is asked again."""


class DeclineReason(StrEnum):
    ALREADY_SAID = "already-said"
    CONTRADICTED = "contradicted"
    FALSE_TODAY = "false-today"
    PERSONAL = "personal"
    NO_REMEDY = "no-remedy"
    NOT_WORTH_IT = "not-worth-it"


class Decline(Value):
    """A model's reason to change no file."""

    model: str
    reason: DeclineReason
    line: FileLine | None
    explanation: str
    instead_of: str
    """The offline instruction. When new evidence changes that, the model is asked again."""

    @property
    def sentence(self) -> str:
        return f"A model declined it as {self.reason}. {self.explanation}".strip()

    def leaves_nothing(self, last_hit: Time) -> bool:
        """Whether no question or issue remains. A line newer than the evidence settles it."""
        if self.reason in (DeclineReason.ALREADY_SAID, DeclineReason.CONTRADICTED):
            return bool(self.line and self.line.written_on and self.line.written_on > last_hit)
        return self.reason is not DeclineReason.NO_REMEDY
