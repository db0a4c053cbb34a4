"""What `init` shows a person."""

import json
import shutil
from difflib import unified_diff
from pathlib import Path

from signalbox.admin.init_record import Change
from signalbox.admin.wiring import AGENTS, shared_files
from signalbox.admin.wiring.agent import Agent
from signalbox.cli.common import say
from signalbox.model.scan import ScanResult
from signalbox.model.words import counted, listed
from signalbox.paths.worktrees import local_twin
from signalbox.textfiles import decode_text

_LINE_STYLES = {"+": "green", "-": "red"}
_PROBLEMS_SHOWN = 10


def print_changes(project: Path, changes: list[Change], kept: list[str]) -> None:
    say(f"In {project}:" if changes else f"Nothing to change in {project}.", "bold")
    for change in changes:
        verb = "Remove" if change.after is None else "Create" if change.before is None else "Edit"
        old, new = (decode_text(data or b"").splitlines() for data in (change.before, change.after))
        # Our own prose needs no review, unlike what makes the agent run commands.
        if change.path.endswith(".md") and not (old and new):
            say(f"{verb} {change.path} ({counted(len(old or new), 'line')})", "bold cyan")
            continue
        say(f"{verb} {change.path}", "bold cyan")
        if change.path.endswith(".json") and None in change:
            old, new = _outline(old), _outline(new)
        for line in list(unified_diff(old, new, lineterm="", n=1))[3:]:
            say(f"  {line}", _LINE_STYLES.get(line[:1], "dim"))
    for path in kept:
        say(f"{path} stays, because it may hold your own edits.")


def print_notes(project: Path, agents: list[Agent], changes: list[Change]) -> None:
    if changes and local_twin(str(project)) != str(project):
        say("\nThat is this worktree's main checkout. `--home .` changes the worktree's files.")
    paths = {change.path for change in changes}
    if shared_files.MCP_FILE in paths and shared_files.hides_copilots_servers(project):
        old, new = shared_files.COPILOT_MCP_FILE, shared_files.MCP_FILE
        say(f"\nCopilot will read {new} in place of {old}, so your servers are copied there.")
    for other in AGENTS.values() if agents else ():
        if other not in agents and shutil.which(other.name):
            say(f"\n{other.title} is installed too. `--agent {other.name}` wires it.", "dim")


def print_next(found: ScanResult | None, wired: list[Agent], ignored: list[str]) -> None:
    if found:
        raised = [pattern for pattern in found.patterns if pattern.entry_id]
        say(f"\nRecurring problems in past sessions: {len(raised)}", "bold")
        for pattern in raised[:_PROBLEMS_SHOWN]:
            say(f"  {pattern.entry_id}  {pattern.summary}")
        if len(raised) > _PROBLEMS_SHOWN:
            say("  `signalbox registry list` has the rest.", "dim")
    if wired:
        say("\nNext:", "bold")
        for agent in wired:
            say(f"  {agent.title}: {agent.next_step}")
        which = "the other" if ignored else "these"
        say(f"  Commit {which} files, so that worktrees and teammates have them.")
        if ignored:
            say(f"  Git ignores {listed(ignored)}, so each clone needs its own `signalbox init`.")
        say("  Run `signalbox serve` to see what your agents report.")
        say("`signalbox init --undo` puts the files back.", "dim")


def _outline(lines: list[str]) -> list[str]:
    """A whole JSON file, in one line for each event or server."""
    outline = []
    for name, value in json.loads("\n".join(lines) or "{}").items():
        inner = value.items() if isinstance(value, dict) else [("", value)]
        outline += [f"{name}.{key}".rstrip(".") + f": {json.dumps(each)}" for key, each in inner]
    return outline
