"""What backups, restores and `doctor` give back."""

from enum import StrEnum

from signalbox.model.base import Value


class Copied(Value):
    place: str
    """The backup's file, or the store that was filled, without its password."""
    rows: dict[str, int]
    """By table."""
    set_aside: str | None = None
    """The file that holds what a restore replaced."""
    warnings: tuple[str, ...] = ()


class Health(StrEnum):
    OK = "ok"
    OFF = "off"
    """It is optional, and not set up."""
    SKIPPED = "skipped"
    WARNING = "warning"
    FAILED = "failed"


class Check(Value):
    name: str
    status: Health
    detail: str
    advice: str | None = None


class Diagnosis(Value):
    ok: bool
    checks: tuple[Check, ...]
