"""Showing a proposal at the terminal, and asking its reviewer."""

from __future__ import annotations

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from signalbox.cli.common import print_table, say, warn
from signalbox.errors import InvalidInputError, SignalboxError

if TYPE_CHECKING:
    from signalbox.proposals.review.queries import ProposalView

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def confirm(view: ProposalView) -> None:
    with redirect_stdout(sys.stderr):  # With --json, standard output holds the result alone.
        print_whole(view)
        try:
            is_approved = typer.confirm(f"\nApprove {view.proposal_id}?")
        except typer.Abort:
            is_approved = False
    if not is_approved:
        raise SignalboxError("Not approved. Answer y, or pass --yes where nobody can be asked.")


def warn_if_unanswered(view: ProposalView) -> None:
    if view.state == "draft" and view.needs_answer:
        what = "its line only says that the problem is open" if view.diff else "it changes no file"
        warn(f"{view.proposal_id} still needs an answer, so {what}.")


def in_editor(text: str) -> str:
    import shlex
    import subprocess
    import tempfile

    from signalbox.textfiles import decode_text

    if not (editor := os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise InvalidInputError("Set EDITOR, or give --title, --body or --guidance.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "proposal.md")
        path.write_text(text, encoding="utf-8")
        if subprocess.call([*shlex.split(editor, posix=os.name != "nt"), str(path)]):
            raise SignalboxError("The editor failed, so nothing was changed.")
        return decode_text(path.read_bytes())


def print_list(views: list[ProposalView]) -> None:
    if not views:
        say("No proposals. `signalbox run` drafts one for each pattern that calls for it.")
        return
    rows = [
        (v.proposal_id, v.entry_id, v.kind, _state(v), v.title, v.error or v.ref) for v in views
    ]
    print_table(("Proposal", "Entry", "Kind", "State", "Title", "Where"), rows)
    if drafts := sorted((v for v in views if v.state == "draft"), key=lambda v: v.needs_answer):
        verb = "edit" if drafts[0].needs_answer else "approve"
        say(f"\nNext: signalbox proposals {verb} {drafts[0].proposal_id}", "dim")


def print_whole(view: ProposalView) -> None:
    say(view.title, "bold")
    say(f"{view.proposal_id}, version {view.version}. {view.standing}. {view.ref or ''}".strip())
    say(f"Labels: {', '.join(view.labels)}. Assignee: {view.assignee or 'nobody'}.")
    if view.state == "draft":
        say(f"Approving {view.effect}.")
    say(f"\n{view.body}\n")
    for line in view.diff.replace("\r\n", "\n").splitlines():
        say(line, _DIFF_STYLES.get(line[:1]))
    if view.diff:
        say(f"\n{view.price}", "dim")
    for each in view.contradicted:
        warn(f"The evidence contradicts {each.path}, line {each.number}: {each.text}")
    for problem in filter(None, (view.error, *view.notes)):
        warn(problem)
    if view.state == "draft" and (view.needs_answer or view.already_said):
        name = view.proposal_id
        answer = f"Answer with `signalbox proposals edit {name}`. " if view.needs_answer else ""
        say(f"{answer}`signalbox proposals prompt {name}` briefs a coding agent.", "dim")


def print_outcome(view: ProposalView) -> None:
    say(f"{view.standing}: {view.ref}" if view.ref else f"{view.standing}.")
    if view.state == "open" and view.builds_on:
        say(f"It stands on {view.builds_on}, which changes the same place. Merge that first.")
    for note in view.notes:
        warn(note)
    if view.state == "open" and view.destination.via == "download":
        say(f"When the fix is in: signalbox proposals complete {view.proposal_id}", "dim")
    elif view.state == "open":
        say("A cycle notices when it is merged or closed.", "dim")


def warn_of_masking(*texts: str | None) -> None:
    from signalbox.privacy import mask_secrets

    for line in (line for text in filter(None, texts) for line in text.splitlines()):
        if (masked := mask_secrets(line)) != line:
            warn(f"What looked like a secret was masked: {masked}")


def _state(view: ProposalView) -> str:
    return "needs an answer" if view.state == "draft" and view.needs_answer else view.state
