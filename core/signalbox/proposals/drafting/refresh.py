"""Keeps a waiting draft true to its evidence and its file, without losing a reviewer's words."""

import re
from contextlib import suppress

from signalbox.errors import InvalidInputError
from signalbox.model.draft import FileLine, Rewrite
from signalbox.model.entry import Entry
from signalbox.model.proposal import Proposal, ProposalKind
from signalbox.proposals.drafting import draft_changes, finding_drafts
from signalbox.proposals.drafting.compose import Composer
from signalbox.proposals.drafting.look import Look
from signalbox.proposals.files import diffs, skill_files
from signalbox.proposals.files.instruction_files import text_of
from signalbox.proposals.wording import bodies
from signalbox.proposals.wording.safe_text import code
from signalbox.proposals.wording.terms import terms

# Beyond a few runs one more changes little, and would only make a reviewer's page stale.
_FEW_RUNS = 20
_GROWTH = 0.1
_MASKS = terms("secret code url email home handle name host login path")


def refreshed(
    composer: Composer, draft: Proposal, entry: Entry | None, *, exactly: bool = False
) -> Proposal | None:
    """None if there is nothing left to propose: the new skill exists by now."""
    fitted = draft_changes.fitted(composer.destinations, draft)
    if not entry:
        return fitted or _skill_moved(composer, draft)
    if fitted and draft.edited_by:
        # More runs leave a reviewer's draft as they read it. Fewer mean that it quotes others' now.
        has_shrunk = entry.evidence.signal_count < draft.runs
        if draft.basis == composer.basis_of(entry) and not (exactly or has_shrunk):
            return fitted
        fresh = composer.draft(entry, draft.proposal_id)
        return _with_evidence_of(fresh, fitted).but(assignee=fresh.assignee, basis=fresh.basis)
    look = composer.look_at(entry)  # A finding's draft rests on the whole repository.
    if (
        fitted
        and not look
        and fitted.changes == draft.changes
        and not (exactly or _is_outdated(composer, draft, entry))
    ):
        return fitted
    fresh = composer.draft(entry, draft.proposal_id).but(
        drafted_at=draft.drafted_at, history=draft.history, refused_question=draft.refused_question
    )
    if draft.edited_by:
        return with_edits(fresh, draft)
    rewrite, decline, offline = draft.rewrite, draft.decline, fresh.guidance or ""
    if look and decline and decline.instead_of == offline and _still_stands(decline.line, look):
        declined = finding_drafts.as_declined(composer.home, fresh, entry, look, decline)
        return declined.but(destination=composer.destinations.for_issues(fresh.skill))
    if rewrite and rewrite.model and rewrite.instead_of == offline and not fresh.already_said:
        with suppress(InvalidInputError):  # The file has moved on, so the offline draft stands.
            if not (look and look.gone_from(draft_changes.added_by(rewrite.replacements))):
                return as_rewritten(fresh, rewrite, look)
    return fresh


def as_rewritten(draft: Proposal, rewrite: Rewrite, look: Look | None) -> Proposal:
    if look:
        draft = draft_changes.in_files(draft, look.tree, rewrite)
    body = bodies.credited(draft.body, bodies.BY_A_MODEL)
    return draft_changes.with_rewrite(draft, rewrite).but(body=body, needs_answer=False)


def _still_stands(line: FileLine | None, look: Look) -> bool:
    """Whether the file still has the start of the line that a model cited."""
    return not line or terms(line.text[:60].rpartition(" ")[0]) - _MASKS <= terms(
        text_of(look.tree, line.path)
    )


def _is_outdated(composer: Composer, draft: Proposal, entry: Entry) -> bool:
    runs = entry.evidence.signal_count
    has_grown = runs <= _FEW_RUNS or abs(runs - draft.runs) >= draft.runs * _GROWTH
    return has_grown or bool(draft.already_said) or draft.basis != composer.basis_of(entry)


def with_edits(fresh: Proposal, edited: Proposal) -> Proposal:
    edited = _with_evidence_of(fresh, edited)
    kept = fresh.but(title=edited.title, body=edited.body, edited_by=edited.edited_by)
    if edited.guidance and (fresh.guidance or fresh.targets):
        kept = kept.but(needs_answer=edited.needs_answer, rewrite=None)
        if edited.rewrite and fresh.guidance:
            with suppress(InvalidInputError):
                return draft_changes.with_rewrite(kept, edited.rewrite)
        return draft_changes.with_guidance(kept, edited.guidance)
    if edited.guidance and fresh.kind is ProposalKind.ISSUE:
        fence = "```" + max(re.findall("`+", edited.guidance), key=len, default="")
        why = "already says this" if fresh.already_said else "is gone"
        lost = f"{code(edited.changes[0].path)} {why}. This was to be added to it:"
        return kept.but(body=f"{edited.body}\n\n{lost}\n\n{fence}\n{edited.guidance}{fence}")
    return kept


def _with_evidence_of(fresh: Proposal, edited: Proposal) -> Proposal:
    """Return the edited draft with today's evidence, unless the reviewer reworded that too."""
    if not edited.evidence or edited.evidence not in edited.body:
        return edited
    body = edited.body.replace(edited.evidence, fresh.evidence)
    return edited.but(body=body, evidence=fresh.evidence, runs=fresh.runs, cost=fresh.cost)


def _skill_moved(composer: Composer, draft: Proposal) -> Proposal | None:
    name, [tree, *_] = draft.skill or "", composer.destinations.trees(None)
    path = None if skill_files.skill_file(tree, name) else skill_files.new_skill_file(tree, name)
    if not path:
        return None
    change = diffs.created(path, draft.guidance or "")
    return draft.but(changes=(change,), destination=tree.destination)
