"""A proposal: a drafted fix, followed from a reviewer's desk to its end."""

from collections import Counter
from enum import StrEnum
from typing import Literal

from signalbox.model.actor import SIGNALBOX
from signalbox.model.base import Value, stable_id
from signalbox.model.draft import Decline, FileLine, Rewrite
from signalbox.model.observation import Cost
from signalbox.model.time import Time

BRANCH_PREFIXES = ("signalbox/", "signalbox-")
"""The second is for a repository with a branch called `signalbox`, which rules out the first."""


class ProposalKind(StrEnum):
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


class Stack(Value):
    """How a change was committed on top of an open one, with which it would conflict."""

    proposal_id: str
    commit: str
    changes: tuple[FileChange, ...]


class ProposalStep(Value):
    at: Time
    actor: str
    what: str
    reason: str | None = None


class Proposal(Value):
    proposal_id: str
    entry_uid: str | None = None
    kind: ProposalKind
    state: State = State.DRAFT
    title: str
    body: str
    labels: tuple[str, ...] = ()
    assignee: str | None = None
    priority: str | None = None
    skill: str | None = None
    guidance: str | None = None
    """The text that the change adds: an instruction, or a whole new SKILL.md."""
    topic: str = ""
    """What it is about, which decides its section."""
    changes: tuple[FileChange, ...] = ()
    destination: Destination = Destination()
    targets: tuple[FileChange, ...] = ()
    """For a finding, the files that an answer would go in, as yet unchanged."""
    targets_at: Destination = Destination()

    drafted_at: Time
    runs: int = 0
    """How much evidence the text was written from."""
    basis: str = ""
    """A hash of its entry's name, owner and remedy at that time."""
    evidence: str = ""
    """That section of the body as it was drafted. While nobody edits it, it is kept current."""
    cost: Cost | None = None
    needs_answer: bool = False
    """No remedy is known. A finding's draft then has no change, and a note's only says so."""
    already_said: tuple[FileLine, ...] = ()
    contradicted: tuple[FileLine, ...] = ()
    rewrite: Rewrite | None = None
    decline: Decline | None = None
    refused_question: str | None = None
    """The question to which a model gave an edit that was refused. It is not paid for again."""
    edited_by: str | None = None
    history: tuple[ProposalStep, ...] = ()

    ref: str | None = None
    """Its URL, branch or file, once it is open."""
    base: str | None = None
    """The commit that its local branch started from."""
    commit: str | None = None
    """The tip of its branch when it was published."""
    stack: Stack | None = None
    together: tuple[str, ...] = ()
    """The proposals that were approved as one pull request, this one among them."""
    is_attached: bool = False
    """Its `ref` is someone else's work, which Signalbox only follows."""
    error: str | None = None
    """Why the last attempt to publish it or read it back failed."""
    notes: tuple[str, ...] = ()
    """What did not go as asked, though it was published."""

    @property
    def branches(self) -> tuple[str, ...]:
        """The names that its branch may have, the usual one first."""
        return tuple(prefix + (*self.together, self.proposal_id)[0] for prefix in BRANCH_PREFIXES)

    @property
    def as_published(self) -> tuple[FileChange, ...]:
        return self.stack.changes if self.stack else self.changes

    @property
    def version(self) -> str:
        """Names all that an approval covers: the text, the changed lines, and where they go."""
        changed = [(change.path, change.lines_changed()) for change in self.changes]
        return stable_id(*self._words, changed, self._audience, length=12)

    def covers(self, fitted: "Proposal") -> bool:
        """Whether approving this approves that too. A heading may have arrived meanwhile."""

        def lines(proposal: Proposal) -> set[tuple[str, int, str]]:
            sides = (
                (c.path, *side) for c in proposal.changes for side in enumerate(c.lines_changed())
            )
            return {(path, side, line) for path, side, changed in sides for line in changed}

        is_same = (self._words, self._audience) == (fitted._words, fitted._audience)
        return is_same and lines(fitted) <= lines(self)

    @property
    def _words(self) -> tuple[object, ...]:
        return self.title, self.body, self.labels, self.assignee, self.guidance

    @property
    def _audience(self) -> str | None:
        return self.destination.repository if self.destination.via == "github" else None

    @property
    def was_asked_for(self) -> bool:
        """Whether a person had it drafted, or has put their own words in it."""
        return bool(self.edited_by or (self.history and self.history[0].actor != SIGNALBOX.name))

    def after(self, step: ProposalStep, **changes: object) -> "Proposal":
        return self.but(history=(*self.history, step), **changes)


def _lines(text: str) -> Counter[str]:
    return Counter(filter(None, map(str.strip, text.splitlines())))
