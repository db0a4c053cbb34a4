"""Limits on input, where skills come from, and names to keep private."""

from typing import Literal

from pydantic import BaseModel, PositiveInt

from signalbox.model.base import Value


class Limits(Value):
    record_bytes: PositiveInt = 256 * 1024
    depth: PositiveInt = 32
    file_bytes: PositiveInt = 64 * 1024 * 1024


class Privacy(Value):
    names: tuple[str, ...] = ()
    """People's names, masked in everything that leaves."""


class IntakeSettings(BaseModel):
    skill_from: Literal["skill_used", "agent_name"] = "skill_used"
    limits: Limits = Limits()
    privacy: Privacy = Privacy()
