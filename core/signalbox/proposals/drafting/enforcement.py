"""One concrete way to enforce a rule that is written down, and that agents still break."""

import posixpath
import re

from signalbox.model.observation import CauseKind, Way
from signalbox.proposals.drafting.look import Look
from signalbox.proposals.files.file_check import advised
from signalbox.proposals.wording.safe_text import code, spans

# Each agent has its own names for the events, so the sentences give the moment in words.
_HOOK_FILES = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "copilot": ".github/hooks/",
    "gemini": ".gemini/settings.json",
    "opencode": ".opencode/plugins/",
}


def enforcement_for(look: Look) -> str:
    """Return a sentence that names the script, hook or rule, and the file that it goes in."""
    assert look.case.observed
    problem, remedy = look.case.observed, look.remedy
    files = [_HOOK_FILES[agent] for agent in problem.agents if agent in _HOOK_FILES]
    where = code(files[0]) if files else "the agent's settings"
    sentence = look.instruction.sentence if look.instruction else ""
    right = next((span for span in advised(sentence) if " " in span), None)
    failed = next(iter(remedy.forms), "")
    forbidden = [s for s in spans(sentence) if " " in s and s not in advised(sentence)]
    if remedy.kind is CauseKind.NO_SUCH_SCRIPT and right and problem.name:
        is_node = re.match(r"npm|pnpm|yarn|bun", failed)
        manifest = posixpath.join(remedy.folder, "package.json") if is_node else "its task file"
        return (
            f"Add a {code(problem.name)} script to {code(manifest) if is_node else manifest} that "
            f"runs {code(right)}, so that the command which agents reach for works."
        )
    if remedy.kind is CauseKind.FORMAT and right:
        return f"Add a hook to {where} that runs {code(right)} after each edit."
    if remedy.kind in (CauseKind.FORMAT, CauseKind.LINT_RULE) and failed:
        return f"Add a hook to {where} that runs {code(failed)} after each edit."
    if remedy.way is Way.FIRST and right:
        return f"Add a hook to {where} that runs {code(right)} when a session starts."
    if remedy.kind is CauseKind.CORRECTION and forbidden:
        return f"Add a permission rule to {where} that denies {code(forbidden[0])}."
    if remedy.kind is CauseKind.CORRECTION:
        check = (
            f"until {code(right)} has passed" if right else "until it has done what that line asks"
        )
        return f"Add a hook to {where} that keeps the agent from ending its turn {check}."
    wrong = " ".join(filter(None, [failed, problem.name if problem.name_is_wrong else ""]))
    return f"Add a hook to {where} that denies {code(wrong)}, and answers with that line."
