"""Applies a reviewer's words to a draft."""

from signalbox.errors import InvalidInputError
from signalbox.model.proposal import Proposal, ProposalKind
from signalbox.privacy import mask_secrets, terminal_text
from signalbox.proposals.drafting import draft_changes
from signalbox.proposals.files import front_matter
from signalbox.proposals.new_skills import skill_text
from signalbox.proposals.wording import bodies


def edited(
    draft: Proposal, *, title: str | None, body: str | None, guidance: str | None, name: str | None
) -> Proposal:
    """What is None, or is as it was, stays."""
    result = draft
    if title is not None:
        result = result.but(title=typed(" ".join(title.split()), "title", bodies.LONGEST_TITLE))
    if body is not None:
        result = result.but(
            body=typed(bodies.signed(typed(body, "body"), draft.proposal_id), "body")
        )
    if guidance is not None and f"{guidance.strip()}\n" != draft.guidance:
        result = draft_changes.with_guidance(result, typed(guidance, "text to add") + "\n")
        result = result.but(
            needs_answer=False, body=bodies.credited(result.body, bodies.BY_A_REVIEWER)
        )
    if draft.kind is ProposalKind.NEW_SKILL:
        return _as_valid_skill(result, name)
    if name is not None:
        raise InvalidInputError(f"{draft.proposal_id} is no new skill, so it has no name.")
    return result


def typed(text: str, what: str, longest: int = bodies.LONGEST_BODY) -> str:
    clean = mask_secrets(terminal_text(text)).strip()
    if not clean:
        raise InvalidInputError(f"The {what} cannot be empty.")
    if len(clean) > longest:
        raise InvalidInputError(f"The {what} can have at most {longest:,} characters.")
    return clean


def _as_valid_skill(draft: Proposal, name: str | None) -> Proposal:
    """A new name may be given by itself, or in the front matter."""
    written = front_matter.fields_of(draft.guidance or "").get("name")
    wanted = name.strip() if name is not None and name.strip() != draft.skill else written
    if isinstance(wanted, str) and wanted != draft.skill:
        draft = skill_text.renamed(draft, wanted)
    front_matter.require_valid_skill(draft.guidance or "", draft.skill or "")
    return draft
