"""With no repository to publish to, an approved proposal is a file for a person to carry."""

from datetime import datetime
from pathlib import Path

from signalbox.model.base import stable_id
from signalbox.model.proposal import Proposal
from signalbox.paths import STATE_FOLDER
from signalbox.proposals.destinations.base import Published
from signalbox.proposals.files import diffs
from signalbox.textfiles import write_atomically


def as_file(proposal: Proposal) -> tuple[str, bytes]:
    """The name and content of its patch, or of an issue's Markdown."""
    if proposal.changes:
        return f"{proposal.proposal_id}.patch", diffs.patch(proposal.as_published)
    details = [f"Labels: {', '.join(proposal.labels)}"]
    if proposal.assignee:
        details.append(f"Assignee: {proposal.assignee}")
    text = "\n\n".join([f"# {proposal.title}", *details, proposal.body])
    return f"{proposal.proposal_id}.md", f"{text}\n".encode()


class Download:
    def __init__(self, home: Path) -> None:
        self._home = home

    def is_started(self, proposal: Proposal) -> bool:
        return False

    def publish(self, proposal: Proposal, at: datetime) -> Published:
        name, content = as_file(proposal)
        ref = f"{STATE_FOLDER}/proposals/{name}"
        write_atomically(self._home / ref, content)
        # A patch has no commit, so its content names the version that others build on.
        return Published(ref, commit=stable_id(content))

    def rebuild(self, proposal: Proposal, at: datetime) -> Published:
        return self.publish(proposal, at)

    def ending(self, proposal: Proposal) -> None:
        """Only a person can say that it is complete."""
