"""The proposal for a skill that does not exist yet."""

import re
import unicodedata
from datetime import datetime
from pathlib import PurePosixPath

from signalbox.errors import InvalidInputError
from signalbox.model.base import Value, stable_id
from signalbox.model.proposal import Destination, Proposal, ProposalKind
from signalbox.model.words import counted
from signalbox.privacy import markdown_text
from signalbox.privacy.orders import dictates
from signalbox.proposals.files import diffs, front_matter
from signalbox.proposals.wording import bodies
from signalbox.proposals.wording.evidence_text import quoted
from signalbox.proposals.wording.safe_text import code, file_text
from signalbox.proposals.wording.ways_around import way_around


class SkillIdea(Value):
    """A theme as the registry folder remembers it, which is enough to draft it again."""

    theme: str
    pairs: tuple[str, ...]
    count: int
    hours: float
    samples: tuple[str, ...]

    @property
    def proposal_id(self) -> str:
        return f"prop-{stable_id('theme', self.theme, length=10)}"

    @property
    def skill_name(self) -> str:
        """The theme as the Agent Skills format allows a name to be written."""
        latin = unicodedata.normalize("NFKD", self.theme).encode("ascii", "ignore").decode()
        name = "-".join(re.findall("[a-z0-9]+", latin))[: front_matter.LONGEST_NAME].rstrip("-")
        return name or f"skill-{stable_id(self.theme, length=8)}"


def draft(idea: SkillIdea, path: str, destination: Destination, at: datetime) -> Proposal:
    text = _skill_text(idea)
    lessons = counted(idea.count, "lesson")
    body = [
        "## Theme",
        f"{lessons} in {idea.hours:g} hours came back to **{markdown_text(idea.theme)}**.",
        "## Sample lessons",
        *map(quoted, idea.samples),
        "## Proposed skill",
        f"Start {code(path)} from these lessons. Priority: L.",
    ]
    return Proposal(
        proposal_id=idea.proposal_id,
        kind=ProposalKind.NEW_SKILL,
        title=f"NEW SKILL PROPOSAL: {idea.theme}"[: bodies.LONGEST_TITLE],
        body=bodies.signed("\n\n".join(body), idea.proposal_id),
        labels=(*bodies.COMMON_LABELS, "new-skill"),
        assignee="skill-creator",
        priority="L",
        skill=idea.skill_name,
        guidance=text,
        changes=(diffs.created(path, text),),
        destination=destination,
        drafted_at=at,
        runs=idea.count,
    )


def renamed(draft: Proposal, name: str) -> Proposal:
    """The same skill in a folder of another name."""
    if len(name) > front_matter.LONGEST_NAME or not re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", name):
        raise InvalidInputError(
            f"A skill's name has 1 to {front_matter.LONGEST_NAME} lower-case letters, digits and "
            "single hyphens."
        )
    [old] = (change.path for change in draft.changes)
    path = (PurePosixPath(old).parent.with_name(name) / PurePosixPath(old).name).as_posix()
    text = front_matter.with_name(draft.guidance or "", name)
    return draft.but(
        skill=name,
        guidance=text,
        body=draft.body.replace(code(old), code(path)),
        changes=(diffs.created(path, text),),
    )


def _skill_text(idea: SkillIdea) -> str:
    theme = idea.theme
    description = f'Lessons from earlier runs. Use when a task is about "{theme}".'
    lessons = [text for text in idea.samples if not way_around(text) and not dictates(text)]
    parts = [
        front_matter.written(idea.skill_name, description).rstrip(),
        f"# {theme.capitalize()}",
        "\n".join(f"- {file_text(lesson)}" for lesson in lessons) or "Ask before you improvise.",
    ]
    return "\n\n".join(parts) + "\n"
