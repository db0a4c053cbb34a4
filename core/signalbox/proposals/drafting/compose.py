"""Writes the draft for an entry, from its evidence and the file that the fix belongs in."""

import posixpath
from datetime import datetime
from typing import assert_never
from urllib.parse import quote

from signalbox.home import Home
from signalbox.model import dimension
from signalbox.model.base import stable_id
from signalbox.model.draft import FileLine
from signalbox.model.entry import Entry, EntryKind
from signalbox.model.proposal import Proposal, ProposalKind
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.drafting import draft_changes, finding_drafts, need
from signalbox.proposals.drafting.case_file import CaseFile, read_case
from signalbox.proposals.drafting.draft_changes import Target
from signalbox.proposals.drafting.look import Look
from signalbox.proposals.files import diffs, file_check
from signalbox.proposals.files.owners import first_handle, owner_of
from signalbox.proposals.wording import bodies
from signalbox.proposals.wording.case import Case
from signalbox.proposals.wording.instruction import instruction_for
from signalbox.proposals.wording.safe_text import code, quotable
from signalbox.repository.checkout import Checkout
from signalbox.settings.loop import Action
from signalbox.store import observations
from signalbox.textfiles import decode_exactly


class Composer:
    """One round of drafting, which reads each repository once."""

    def __init__(self, home: Home, at: datetime) -> None:
        self.home, self.at = home, at
        self.destinations, self.checkout = Destinations(home), Checkout.of(home)
        self._looks: dict[tuple[str, int], Look | None] = {}

    def look_at(self, entry: Entry) -> Look | None:
        """Return what the repository says about a finding whose evidence this clone has."""
        key = entry.uid, entry.version
        if entry.observed and key not in self._looks:
            found = read_case(self.home, entry, self.at)
            target = draft_changes.target_of(self.home, self.destinations, found)
            is_here = found.case.observed is not None
            self._looks[key] = Look(self.checkout, found.case, target) if is_here else None
        return self._looks.get(key)

    def why_none_is_needed(self, entry: Entry) -> str | None:
        look = self.look_at(entry)
        return need.why_none_is_needed(self.home, entry, look) if look else None

    def draft(self, entry: Entry, proposal_id: str) -> Proposal:
        found = read_case(self.home, entry, self.at)
        case = found.case
        draft = Proposal(
            proposal_id=proposal_id,
            entry_uid=entry.uid,
            kind=ProposalKind.ISSUE,
            title=bodies.title(case),
            body="",
            labels=bodies.labels(entry.dimension),
            skill=found.skill,
            destination=self.destinations.for_issues(found.skill),
            drafted_at=self.at,
            runs=case.runs,
            basis=self.basis_of(entry),
            cost=case.observed.cost if case.observed else None,
        )
        if entry.kind is EntryKind.STALE_TOOL:
            draft, fix = self._renaming(draft, entry, case)
        else:
            draft, fix = self._guidance(draft, entry, found)
        body = bodies.body(case, fix, entry_link(self.home, entry), draft.assignee)
        return draft.but(body=bodies.signed(body, proposal_id), evidence=bodies.facts(case))

    def basis_of(self, entry: Entry) -> str:
        """A hash of what can change a draft without any new run."""
        remedy = None
        if entry.kind is EntryKind.OBSERVED:
            with self.home.store.read() as db:
                remedy = observations.remedy_of(db, entry.group_id or "").instruction
        return stable_id(entry.pattern_summary, entry.owner, remedy, length=8)

    def _guidance(self, draft: Proposal, entry: Entry, found: CaseFile) -> tuple[Proposal, str]:
        target = draft_changes.target_of(self.home, self.destinations, found)
        skill = target.skill if target else found.skill
        draft = draft.but(skill=skill, assignee=self._assignee(entry, skill, target))
        if look := self.look_at(entry):
            wanted = self._wants_a_change(entry)
            return finding_drafts.proposed(self.home, draft, entry, look, wants_a_change=wanted)
        if target and self._wants_a_change(entry) and not entry.observed:
            return self._instruction(draft, found.case, target)
        instruction = None if entry.kind is EntryKind.HEALTH else instruction_for(found.case)
        return draft, bodies.fix_by_issue(found.case, instruction)

    def _instruction(self, draft: Proposal, case: Case, target: Target) -> tuple[Proposal, str]:
        instruction = instruction_for(case)
        said: list[FileLine] = []
        contradicted: list[FileLine] = []
        changes = []
        for path in target.paths:
            data = target.tree.read(path) or b""
            text, _ = decode_exactly(data)
            wrong = file_check.contradicted(path, text, instruction, case)
            contradicted += wrong
            # A file that also says the opposite has not told agents anything yet.
            is_repeat = instruction.line in text or not wrong
            if is_repeat and (lines := file_check.already_said(path, text, instruction)):
                said += lines
            else:
                changes.append(diffs.with_instruction(path, data, instruction.line, case.summary))
        draft = draft.but(contradicted=tuple(contradicted))
        if not changes:
            fix = bodies.fix_by_enforcing(self._public(said), self._public(contradicted))
            return draft.but(already_said=tuple(said)), fix
        draft = draft.but(
            kind=ProposalKind.PULL_REQUEST,
            guidance=instruction.line + "\n",
            topic=case.summary,
            needs_answer=instruction.action is None,
            changes=tuple(changes),
            destination=target.tree.destination,
        )
        return draft, bodies.fix_by_instruction([change.path for change in changes], instruction)

    def _renaming(self, draft: Proposal, entry: Entry, case: Case) -> tuple[Proposal, str]:
        found = self._wants_a_change(entry) and draft_changes.renamings(
            self.home, self.destinations, entry
        )
        if not found:
            owner = self._assignee(entry, None, None)
            return draft.but(assignee=owner), bodies.fix_by_issue(case, None)
        tree, changes = found
        paths = [change.path for change in changes]
        draft = draft.but(
            kind=ProposalKind.PULL_REQUEST,
            assignee=self._assignee(entry, None, Target(tree, paths, None)),
            changes=tuple(changes),
            destination=tree.destination,
        )
        return draft, bodies.fix_by_renaming(changes)

    def _wants_a_change(self, entry: Entry) -> bool:
        """A person who asks for a draft of a reported pattern gets a change, if there is a file."""
        wants_no_issue = self.home.settings.actions.of(entry.dimension) is not Action.ISSUE
        match entry.kind:
            case EntryKind.REPORTED | EntryKind.STALE_TOOL:
                return wants_no_issue
            case EntryKind.OBSERVED:  # Until a blocker is removed, a line spares agents the wait.
                return wants_no_issue or entry.dimension == dimension.ENVIRONMENT_BLOCKERS
            case EntryKind.HEALTH:
                return False
            case _:
                assert_never(entry.kind)

    def _assignee(self, entry: Entry, skill: str | None, target: Target | None) -> str | None:
        teams = self.home.settings.proposals
        # An entry starts with the owner of any of its skills. Another one is a person's choice.
        inherited = {self.destinations.settings_of(s).owner for s in entry.evidence.affected_skills}
        is_blocker = entry.dimension == dimension.ENVIRONMENT_BLOCKERS
        return first_handle(
            None if entry.owner in inherited else entry.owner,
            teams.platform_team if is_blocker else None,
            self.destinations.settings_of(skill).owner,
            owner_of(target.tree, target.paths[0]) if target else None,
            teams.default_team,
        )

    def _public(self, lines: list[FileLine]) -> list[FileLine]:
        return [line.but(text=quotable(line.text, self.home.sanitise)) for line in lines]


def entry_link(home: Home, entry: Entry) -> str:
    github, name = home.settings.github, entry.entry_id
    if url := home.settings.server.public_url:
        return f"[{name}]({url}/patterns?entry={quote(name)})"
    is_inside = home.registry_folder.is_relative_to(home.path)
    folder = home.registry_folder.relative_to(home.path).as_posix() if is_inside else "registry"
    path = posixpath.join(folder, f"{name}.yaml")
    if github.registry_repository:
        place = quote(f"{github.registry_repository}/blob/{github.registry_branch}/{path}")
        return f"[{name}]({github.web_url}/{place})"
    return f"{code(name)}, in {code(path)}"
