"""Rebuilds proposals from the registry files, after a restore or a pull. It emits nothing."""

from datetime import datetime

from signalbox.home import Home
from signalbox.model.draft import Findings
from signalbox.model.entry import Entry, ProposalRef
from signalbox.model.proposal import Proposal, ProposalKind, State
from signalbox.proposals import writes
from signalbox.proposals.destinations.choose import Destinations
from signalbox.proposals.drafting.compose import entry_link
from signalbox.proposals.files import skill_files
from signalbox.proposals.new_skills import skill_text
from signalbox.proposals.new_skills.skill_ideas import proposed_ideas
from signalbox.proposals.new_skills.skill_text import SkillIdea
from signalbox.proposals.wording import bodies
from signalbox.proposals.wording.case import Case
from signalbox.store import Connection, decisions, entries, proposals

# A file holds no text, so an approval in one counts for nothing: the draft is offered again.
_PROGRESS = {State.DRAFT: 0, State.APPROVED: 0, State.OPEN: 1}
_ENDED = 2
_TEXT_NOT_KEPT = (
    "Signalbox only follows this fix. It was attached, or restored from the registry files."
)


def restore_proposals(home: Home, destinations: Destinations) -> None:
    """Take in whatever went further elsewhere. Lost drafts of entries are `draft_due`'s work."""
    with home.store.read() as db:
        stored = proposals.states_by_id(db)
        behind = [
            (entry, ref)
            for entry in entries.everything(db)
            for ref in entry.proposals
            if ref.state in list(State) and ref.kind in list(ProposalKind)
            if _progress(ref.state) != _progress(stored.get(ref.proposal_id, State.DRAFT))
        ]
        themes = _themes_to_restore(db, stored)
    for entry, ref in behind:
        remembered = without_text(home, entry, ref.proposal_id, ProposalKind(ref.kind))
        _take_in(home, destinations, remembered, ref, entry)
    for at, idea, ref in themes:
        # The next refresh finds it its real place, if it is still a draft.
        path = f"{skill_files.SKILL_FOLDERS[0]}/{idea.skill_name}/{skill_files.SKILL_FILE}"
        _take_in(
            home, destinations, skill_text.draft(idea, path, destinations.of_ref(None), at), ref
        )


def _take_in(
    home: Home,
    destinations: Destinations,
    remembered: Proposal,
    ref: ProposalRef,
    entry: Entry | None = None,
) -> None:
    skills = entry.evidence.affected_skills if entry else ()
    where = {"ref": ref.ref, "destination": destinations.of_ref(ref.ref, skills)} if ref.ref else {}
    with home.store.write() as db:
        ours = proposals.find(db, ref.proposal_id)
        if ours and _progress(ours.state) >= _progress(ref.state):
            writes.save(db, ours)  # It is the file that is behind.
        else:
            proposals.save(
                db, (ours or remembered).but(state=State(ref.state), error=None, **where)
            )


def without_text(home: Home, entry: Entry, proposal_id: str, kind: ProposalKind) -> Proposal:
    """A proposal whose real text is elsewhere."""
    case = Case.of(entry, Findings(), None, home.text_for).but(follows_a_fix=False)
    return Proposal(
        proposal_id=proposal_id,
        entry_uid=entry.uid,
        kind=kind,
        title=bodies.title(case),
        body=bodies.body(case, _TEXT_NOT_KEPT, entry_link(home, entry)),
        labels=bodies.labels(entry.dimension),
        drafted_at=entry.detected_at,
    )


def _themes_to_restore(
    db: Connection, stored: dict[str, State]
) -> list[tuple[datetime, SkillIdea, ProposalRef]]:
    decided = [decision.details for decision in decisions.find(db, writes.THEME_DECIDED)]
    found = []
    for at, idea in proposed_ideas(db):
        name = idea.proposal_id
        its = [d for d in decided if d.get("proposal_id") == name and d.get("state") in list(State)]
        last = max(its, key=lambda details: _progress(str(details["state"])), default={})
        state, ref = str(last.get("state", State.DRAFT)), str(last.get("ref") or "") or None
        if name not in stored or _progress(stored[name]) < _progress(state):
            found.append(
                (
                    at,
                    idea,
                    ProposalRef(
                        proposal_id=name, kind=ProposalKind.NEW_SKILL, state=state, ref=ref
                    ),
                )
            )
    return found


def _progress(state: str) -> int:
    return _PROGRESS.get(State(state), _ENDED)
