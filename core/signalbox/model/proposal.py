"""A proposal: a drafted fix, followed from a reviewer's desk to its end."""

from collections import Counter
from enum import StrEnum
from typing import Literal

from signalbox.model.base import Value, stable_id
from signalbox.model.time import Time

BRANCH_PREFIX = "signalbox/"


class Kind(StrEnum):
    PULL_REQUEST = "pr"
    ISSUE = "issue"
    NEW_SKILL = "new-skill"


class State(StrEnum):
    DRAFT = "draft"
    APPROVED = "approved"
    OPEN = "open"
    MERGED = "merged"
    DONE = "done"
    CLOSED = "closed"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"
    """A draft that its entry no longer needs. Nobody rejected it."""

    @property
    def is_live(self) -> bool:
        return self in LIVE


LIVE = (State.DRAFT, State.APPROVED, State.OPEN)


class Decide(StrEnum):
    """What a reviewer can do with a proposal."""

    EDIT = "edit"
    APPROVE = "approve"
    REJECT = "reject"
    RETRY = "retry"
    COMPLETE = "complete"


class Destination(Value):
    via: Literal["github", "git", "download"] = "download"
    repository: str | None = None
    """`owner/name` on GitHub, or the folder of a git repository other than the home's."""


class FileChange(Value):
    path: str
    """From the repository's root, with forward slashes."""
    before: str | None
    """None for a new file."""
    after: str
    encoding: str = "utf-8"

    def lines_changed(self) -> tuple[list[str], list[str]]:
        """The lines removed and the lines added, sorted, leaving out white space."""
        before, after = _lines(self.before or ""), _lines(self.after)
        return sorted((before - after).elements()), sorted((after - before).elements())


class Advice(Value):
    """What a language model wrote: sanitised, and not yet escaped."""

    model: str
    heading: str
    text: str
    steps: tuple[str, ...]


class Step(Value):
    at: Time
    actor: str
    what: str
    reason: str | None = None


class Proposal(Value):
    proposal_id: str
    entry_uid: str | None = None
    kind: Kind
    state: State = State.DRAFT
    title: str
    body: str
    labels: tuple[str, ...] = ()
    assignee: str | None = None
    priority: str | None = None
    skill: str | None = None
    guidance: str | None = None
    """The text that the change adds: a section of a skill, or a whole new SKILL.md."""
    changes: tuple[FileChange, ...] = ()
    destination: Destination = Destination()

    drafted_at: Time
    runs: int = 0
    """How much evidence the text was written from."""
    advice: Advice | None = None
    edited_by: str | None = None
    history: tuple[Step, ...] = ()

    ref: str | None = None
    """Its URL, branch or file, once it is open."""
    base: str | None = None
    """The commit that its local branch started from."""
    error: str | None = None
    """Why the last attempt to publish it or read it back failed."""
    notes: tuple[str, ...] = ()
    """What did not go as asked, though it was published."""

    @property
    def branch(self) -> str:
        return BRANCH_PREFIX + self.proposal_id

    @property
    def version(self) -> str:
        """Names all that an approval covers: the text, the changed lines, and where they go."""
        changed = [(change.path, change.lines_changed()) for change in self.changes]
        is_public = self.destination.via == "github"
        audience = self.destination.repository if is_public else None
        text = (self.title, self.body, self.labels, self.assignee, self.guidance)
        return stable_id(*text, changed, audience, length=12)

    def after(self, step: Step, **changes: object) -> "Proposal":
        return self.but(history=(*self.history, step), **changes)


class Findings(Value):
    """What the store knows about the runs behind a group. Each list has the most frequent first."""

    runs_by_skill: tuple[tuple[str | None, int], ...] = ()
    rated_runs: int = 0
    mean_quality: float | None = None
    quotes: tuple[str, ...] = ()
    improvised: tuple[str, ...] = ()
    worked: tuple[str, ...] = ()


def _lines(text: str) -> Counter[str]:
    return Counter(filter(None, map(str.strip, text.splitlines())))
