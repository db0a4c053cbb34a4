"""What came of reading signals."""

from pydantic import Field

from signalbox.model.base import Value


class Rejected(Value):
    source: str
    reason: str


class Caveat(Value):
    """Something that was assumed or dropped in a record that was still kept."""

    source: str
    message: str


class IntakeResult(Value):
    accepted: int = 0
    duplicate: int = 0
    rejected: list[Rejected] = Field(default_factory=list)
    warnings: list[Caveat] = Field(default_factory=list)
    newly_rejected: int = Field(default=0, exclude=True)
    """Those of `rejected` that this call parsed, and did not remember from an unchanged file."""
