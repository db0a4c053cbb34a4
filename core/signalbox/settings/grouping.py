"""`[grouping]`: how notes are compared when no judge or person has decided."""

from pydantic import BaseModel, Field

from signalbox.model.base import Value

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"


class Grouping(Value):
    model: str = Field(default=DEFAULT_MODEL, min_length=1)
    """A sentence-transformers model's name, or a folder that holds one."""
    margin: float = Field(default=0.12, gt=0, lt=0.5)
    """How much more alike than their surroundings notes must be. Higher makes tighter groups."""


class GroupingSettings(BaseModel):
    grouping: Grouping = Grouping()
