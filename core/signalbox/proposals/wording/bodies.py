"""The title, labels and body of a pull request or an issue."""

import re
from collections.abc import Iterable, Sequence

from signalbox.model import dimension as dimensions
from signalbox.model.draft import FileLine
from signalbox.model.proposal import FileChange
from signalbox.model.words import listed
from signalbox.privacy import markdown_text
from signalbox.probe.routines import forbidden_tools
from signalbox.proposals.wording.case import Case
from signalbox.proposals.wording.evidence_text import evidence
from signalbox.proposals.wording.instruction import Instruction
from signalbox.proposals.wording.safe_text import body_text, code, title_text

COMMON_LABELS = ("agent-signal", "auto-generated")
LONGEST_TITLE = 256
LONGEST_BODY = 65_536

FROM_THE_EVIDENCE = "It follows from the evidence above, and nobody has tried it yet."
NEEDS_AN_ANSWER = (
    "**It needs an answer.** None of those runs showed a remedy, so the line only says that the "
    "problem is open. Replace it with what agents should do."
)
ASKS_FOR_A_LINE = "What should agents do? An answer becomes a line in their instructions."
BY_A_MODEL = "A language model wrote it from the evidence above, so check each step."
DECLINED_BY_A_MODEL = "A language model read the instructions, and advised against a new line."
BY_A_REVIEWER = "A reviewer wrote it."

_ACTION_LABELS = {
    dimensions.TSG_GAP: "docs-gap",
    dimensions.IMPROVISATION: "workaround",
    dimensions.SKILL_GAP: "skill-gap",
    dimensions.ENVIRONMENT_BLOCKERS: "infra-blocker",
    dimensions.SKILL_HEALTH: "skill-review",
    dimensions.TOOL_DRIFT: "stale-tool",
}
_ASKS = {
    dimensions.SKILL_GAP: "Extend the skill to cover this, or say in it what to use instead.",
    dimensions.ENVIRONMENT_BLOCKERS: "Remove this blocker from the environment that agents run in.",
    dimensions.SKILL_HEALTH: "Review the skill against its recent runs.",
    dimensions.TOOL_DRIFT: "Replace or remove the tool in each routine that names it.",
    dimensions.IMPROVISATION: "Check the workaround, and write it into the agents' instructions.",
}
_USUAL_ASK = "Add guidance on this to the agents' instructions."


def is_team(owner: str) -> bool:
    return re.fullmatch(r"[\w-]+/[\w.-]+", owner) is not None


def title(case: Case) -> str:
    return f"[Agent Signal] {case.dimension}: {title_text(case.summary)}"[:LONGEST_TITLE]


def heading(title: str) -> str:
    return body_text(title.removeprefix("[Agent Signal] "))


def labels(dimension: str) -> tuple[str, ...]:
    own = _ACTION_LABELS.get(dimension)
    return (*COMMON_LABELS, dimension, *([own] if own else []))


def facts(case: Case) -> str:
    """Return the part of a body that follows from the evidence alone."""
    explanation = dimensions.EXPLANATIONS.get(case.dimension, "a recurring problem")
    parts = ["## Pattern", body_text(case.summary), f"`{case.dimension}`: {explanation}."]
    if case.follows_a_fix:
        parts.append("An earlier fix was completed, and the problem came back.")
    return "\n\n".join([*parts, "## Evidence", *evidence(case)])


def body(case: Case, fix: str, entry_link: str, owner: str | None = None) -> str:
    parts = [facts(case), "## Proposed fix", fix]
    if owner and is_team(owner):
        # A team cannot be assigned, nor asked for a review by every token. This mention is meant.
        parts.append(f"For @{owner}.")
    return "\n\n".join([*parts, f"Registry entry: {entry_link}"])


def fix_by_instruction(paths: Sequence[str], instruction: Instruction) -> str:
    """It does not repeat the instruction, which a reviewer may still change."""
    return fix_in(paths, FROM_THE_EVIDENCE if instruction.action else NEEDS_AN_ANSWER)


def with_fix(body: str, fix: str) -> str:
    """Return the body with another section on what to do."""
    section = r"(?s)(?<=\n## Proposed fix\n\n).*?(?=\n\n(?:For @\S+\n\n)?Registry entry: )"
    return re.sub(section, lambda _: fix, body, count=1)


def fix_in(paths: Iterable[str], origin: str) -> str:
    return f"An instruction in {listed(list(map(code, paths)))}. {origin}"


def credited(body: str, origin: str) -> str:
    """The body, saying that the instruction now comes from there."""
    for earlier in (FROM_THE_EVIDENCE, NEEDS_AN_ANSWER, BY_A_MODEL):
        body = body.replace(earlier, origin)
    return body


def fix_by_enforcing(said: Sequence[FileLine], contradicted: Sequence[FileLine]) -> str:
    parts = [
        "The instructions already say this, and agents still trip:",
        *map(cited, said),
        "A second copy would not help. Enforce it, with a hook that stops the wrong step, a script "
        "or alias that makes it work, or a change to the configuration.",
    ]
    if contradicted:
        parts += ["Correct what says otherwise, too:", *map(cited, contradicted)]
    return "\n\n".join(parts)


def fix_by_renaming(changes: Sequence[FileChange]) -> str:
    parts = [f"Use the tool's new name in {', '.join(code(change.path) for change in changes)}."]
    for change in changes:
        if more := forbidden_tools(change.after) - forbidden_tools(change.before or ""):
            parts.append(
                f"**Check this:** {code(change.path)} disallowed the old name, and will now "
                f"disallow {code(min(more))}, which it can use today."
            )
    return "\n\n".join(parts)


def fix_by_issue(case: Case, instruction: Instruction | None) -> str:
    ask = _ASKS.get(case.dimension, _USUAL_ASK)
    if not (instruction and instruction.action):
        return ask
    return f"{ask} The evidence suggests:\n\n> {body_text(instruction.sentence)}"


def signature(proposal_id: str) -> str:
    """The line by which an issue is found again after a crash. It is not hidden from readers."""
    return f"Signalbox proposal `{proposal_id}`. A person decides what happens to it."


def signed(text: str, proposal_id: str) -> str:
    line = signature(proposal_id)
    return text.strip() if line in text else f"{text.strip()}\n\n{line}"


def cited(line: FileLine) -> str:
    words = body_text(line.text.lstrip("-*+ ").replace("**", ""))
    date = f", written on {line.written_on:%Y-%m-%d}" if line.written_on else ""
    return f"> {words} ({markdown_text(line.path)}, line {line.number}{date})"
