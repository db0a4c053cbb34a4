"""A person's word on which notes belong together."""

from enum import StrEnum

from signalbox.model.base import Value


class CorrectionKind(StrEnum):
    CONFIRM = "confirm"
    RENAME = "rename"
    SPLIT = "split"
    MOVE = "move"
    MERGE = "merge"
    KEEP_APART = "keep-apart"


class PinnedGroup(Value):
    """A group as the person left it."""

    group_id: str
    dimension: str
    summary: str
    review: str | None = None
    note_ids: tuple[str, ...]
    examples: dict[str, str]
    """A few texts by note id, to steer later notes if the signals themselves never come back."""


class Correction(Value):
    """It states the outcome and not the steps, so it holds in a store that grouped differently."""

    kind: CorrectionKind
    groups: tuple[PinnedGroup, ...]
    absorbed: str | None = None
    """A group that is now part of the first of `groups`."""
    apart: tuple[str, str] | None = None
