"""What every destination does."""

from datetime import datetime
from typing import NamedTuple, Protocol

from signalbox.model.proposal import Proposal, State


class Published(NamedTuple):
    ref: str
    base: str | None = None
    commit: str | None = None
    notes: tuple[str, ...] = ()


class Closure(NamedTuple):
    state: State
    at: datetime
    by: str | None = None


class Publisher(Protocol):
    def is_started(self, proposal: Proposal) -> bool:
        """Whether an earlier attempt left a branch or an issue behind."""

    def publish(self, proposal: Proposal, at: datetime) -> Published:
        """Do what is left to do. However often it is called, there is one of everything."""

    def rebuild(self, proposal: Proposal, at: datetime) -> Published | None:
        """Put its change on a new base. None if someone has taken up its branch."""

    def ending(self, proposal: Proposal) -> Closure | None:
        """How an open proposal ended, if it has."""


def commit_message(proposal: Proposal) -> str:
    trailers = "\n".join(map(trailer, proposal.together or [proposal.proposal_id]))
    return f"{proposal.title}\n\n{trailers}\n"


def trailer(proposal_id: str) -> str:
    """The line that follows a commit through a rebase, a cherry-pick and most squashes."""
    return f"Signalbox-Proposal: {proposal_id}"
