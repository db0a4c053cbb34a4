"""Proposals as people see them, each with what can be done to it."""

from collections.abc import Collection, Iterable, Sequence

from signalbox.home import Home
from signalbox.model.base import Value
from signalbox.model.draft import FileLine
from signalbox.model.entry import Entry, Severity
from signalbox.model.observation import Cost
from signalbox.model.proposal import (
    Decide,
    Destination,
    FileChange,
    Proposal,
    ProposalKind,
    ProposalStep,
    State,
)
from signalbox.model.saving import cost_in_words
from signalbox.model.time import Time
from signalbox.model.words import counted
from signalbox.proposals import states
from signalbox.proposals.destinations.download import as_file
from signalbox.proposals.drafting import undrafted
from signalbox.proposals.files import diffs, skill_files
from signalbox.proposals.files.owners import first_handle, owner_of
from signalbox.proposals.publishing import combine
from signalbox.repository.trees import FolderTree
from signalbox.settings.loop import SkillSettings
from signalbox.store import entries, proposals


class ProposalView(Value):
    proposal_id: str
    entry_id: str | None
    kind: ProposalKind
    state: State
    title: str
    body: str
    labels: tuple[str, ...]
    assignee: str | None
    diff: str
    ref: str | None

    version: str
    moves: tuple[Decide, ...]
    standing: str
    effect: str
    severity: Severity | None
    priority: str | None
    skill: str | None
    runs: int
    files: tuple[str, ...]
    guidance: str | None
    destination: Destination
    written_by: str | None
    edited_by: str | None
    error: str | None
    notes: tuple[str, ...]
    drafted_at: Time
    history: tuple[ProposalStep, ...]

    needs_answer: bool
    answer_goes_in: tuple[str, ...]
    """The files that a finding's question will change, once someone answers it."""
    already_said: tuple[FileLine, ...]
    contradicted: tuple[FileLine, ...]
    tokens_added: int
    """To each run that reads the file, at four characters a token."""
    cost: Cost | None
    builds_on: str | None
    together: tuple[str, ...]
    is_attached: bool
    is_in_place: bool
    """Whether `guidance` replaces a passage, as in a model's edit."""

    @property
    def price(self) -> str:
        """What the change will cost each run, beside what the problem has cost."""
        tokens = counted(max(self.tokens_added, 0), "token")
        added = f"Adds about {tokens} to each run." if self.tokens_added > 0 else "Adds no tokens."
        if self.kind is ProposalKind.NEW_SKILL or not self.guidance:
            return added
        spent = cost_in_words(self.cost) if self.cost else ""
        so_far = f"has cost {spent}" if spent else "has come up"
        return f"{added} The problem {so_far} in {counted(self.runs, 'run')}."


def list_proposals(home: Home, in_states: Collection[State] = ()) -> list[ProposalView]:
    """Those in any of the states, or all of them, oldest first."""
    with home.store.read() as db:
        stored = proposals.in_states(db, in_states and {*in_states, State.DRAFT})
        by_uid = {entry.uid: entry for entry in entries.everything(db)} if stored else {}
    views = (_view(proposal, by_uid.get(proposal.entry_uid or "")) for proposal in stored)
    return [view for view in views if not in_states or view.state in in_states]


def get_proposal(home: Home, proposal_id: str) -> ProposalView:
    with home.store.read() as db:
        proposal = proposals.get(db, proposal_id)
        return _view(proposal, entries.find(db, proposal.entry_uid or ""))


def proposal_file(home: Home, proposal_id: str) -> tuple[str, bytes]:
    """The name and content of its patch, or of an issue's Markdown."""
    with home.store.read() as db:
        return as_file(proposals.get(db, proposal_id))


def count_waiting(home: Home) -> int:
    return len(list_proposals(home, [State.DRAFT]))


def reason_for_no_draft(home: Home, entry: Entry) -> str | None:
    with home.store.read() as db:
        return undrafted.why_no_draft(db, entry)


def skill_owners(home: Home, skills: Iterable[str]) -> dict[str, str | None]:
    """By the settings, else by the home's own copy of the skill and of CODEOWNERS."""
    tree, owners = FolderTree(home.path), {}
    for skill in skills:
        own = home.settings.skills.get(skill.strip().lower(), SkillSettings())
        path = None if own.owner else skill_files.skill_file(tree, skill.strip(), own.path)
        owners[skill] = owner_of(tree, path) if path else first_handle(own.owner) or own.owner
    return owners


def _view(proposal: Proposal, entry: Entry | None) -> ProposalView:
    proposal = states.as_it_stands(proposal, entry)
    shared = {name: value for name, value in proposal if name in ProposalView.model_fields}
    return ProposalView(
        **shared,
        entry_id=entry.entry_id if entry else None,
        diff=diffs.unified(proposal.changes),
        version=proposal.version,
        moves=states.moves(proposal),
        standing=states.standing(proposal),
        effect=states.effect_of_approval(proposal),
        severity=entry.severity if entry else None,
        files=tuple(change.path for change in proposal.changes),
        answer_goes_in=tuple(file.path for file in proposal.targets if not proposal.changes),
        written_by=proposal.rewrite.model if proposal.rewrite else None,
        tokens_added=max(map(_tokens_added, proposal.changes), default=0),
        is_in_place=proposal.rewrite is not None,
        builds_on=proposal.stack.proposal_id if proposal.stack else None,
    )


def _tokens_added(change: FileChange) -> int:
    return round((len(change.after) - len(change.before or "")) / 4)


def combined_diff(home: Home, proposal_ids: Sequence[str]) -> str:
    """Return the one diff that approving these drafts together would publish."""
    with home.store.read() as db:
        drafts = combine.as_one([proposals.get(db, name) for name in proposal_ids])
    bundle = combine.joined(drafts)
    return diffs.unified(bundle.changes) if bundle else ""
