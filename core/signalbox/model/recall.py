"""Notebooks, what goes into them, and what a search gives back."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from signalbox.model.base import Value
from signalbox.model.entry import Severity, Status
from signalbox.model.intake import Rejected
from signalbox.model.time import Time


class NotebookKind(StrEnum):
    HISTORY = "history"
    PATTERNS = "patterns"
    TOPIC = "topic"
    FEED = "feed"


class Notebook(Value):
    notebook_id: str
    notebook_title: str
    kind: NotebookKind
    items: int = 0
    feed_url: str | None = None
    problem: str | None = None
    """Why the feed's last fetch failed."""


class Note(Value):
    """A piece of text for a topic notebook."""

    text: str
    source: str | None = None
    at: Time | None = None


class NewItem(NamedTuple):
    item_id: str
    text: str
    source: str
    at: datetime
    thread: str | None = None
    """The transcript or file in which it follows the item before."""


class Added(Value):
    notebook_id: str
    workspace: str
    added: int
    duplicate: int
    removed: int = 0
    """Passages that the file held when it was last added, and holds no more."""
    warnings: tuple[str, ...] = ()


class Hit(Value):
    text: str
    notebook_id: str
    notebook_title: str
    source: str
    score: float
    """Orders the results of one search. It means nothing across searches."""
    at: Time
    excerpt: str
    """One line of the text, around what matched."""
    item_id: str
    relevant: bool
    """Close enough to the query to put before an agent that did not ask."""


class KnownProblem(Value):
    entry_id: str
    summary: str
    dimension: str
    status: Status
    severity: Severity
    runs: int
    validated: bool
    """Whether an independent outcome rated one of the runs that met it."""
    workaround: str | None
    action_ref: str | None
    score: float


class IndexedTranscript(Value):
    transcript_id: str
    path: str
    turns: int
    indexed_at: Time


class Imported(Value):
    transcripts: int = 0
    """Those that were new or had changed."""
    turns: int = 0
    skill_runs: int = 0
    findings: int = 0
    first_finding_at: Time | None = None
    """When the earliest of the new findings was met."""
    left_out: int = 0
    """The transcripts of other projects, in an agent's store that was named."""
    unread: tuple[Rejected, ...] = ()
    warnings: tuple[str, ...] = ()


class HookError(Value):
    at: Time
    event: str
    message: str
