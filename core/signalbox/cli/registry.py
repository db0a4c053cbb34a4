"""`registry …`: looking at entries and deciding on them."""

from __future__ import annotations

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import (
    EXIT_FOUND_PROBLEMS,
    At,
    Json,
    open_home,
    print_table,
    say,
    show,
    warn,
)

if TYPE_CHECKING:
    from signalbox.home import Home
    from signalbox.model.entry import Entry
    from signalbox.model.observation import EvidenceItem

app = typer.Typer()
registry = typer.Typer(no_args_is_help=True, help="List recurring problems and decide on them.")
app.add_typer(registry, name="registry")

EntryId = Annotated[str, typer.Argument(metavar="ID", help="Such as pat-2026-04-03-001.")]

_MOVES = {
    "acknowledge": "Record that an entry has been seen and is real.",
    "start": "Record that work on the fix has begun.",
    "complete": "Record that the fix is in, so that verification starts.",
    "wont-fix": "Close an entry without a fix. It still collects evidence. Needs --reason.",
    "reopen": "Return a wont-fix or resolved entry to detected.",
    "unlink": "Say that the commit which was taken for the team's own fix is not one.",
}


class Keep(StrEnum):
    DB = "db"
    FILE = "file"


@registry.command("list")
def list_entries(as_json: Json = False) -> None:
    """List every entry, oldest first."""
    from signalbox.registry.queries import list_entries

    show(list_entries(_synced_home()), as_json, _print_entries)


@registry.command("evidence")
def show_evidence(entry_id: EntryId, as_json: Json = False) -> None:
    """List every note or failed call behind an entry, with what worked next."""
    from signalbox.registry.queries import entry_evidence

    show(entry_evidence(_synced_home(), entry_id), as_json, _print_evidence)


@registry.command("show")
def show_entry(entry_id: EntryId, as_json: Json = False) -> None:
    """Show an entry's evidence and history."""
    from signalbox.registry.queries import get_entry

    show(get_entry(_synced_home(), entry_id), as_json, _print_entry)


def _add_move(verb: str, summary: str) -> None:
    @registry.command(verb, help=summary)
    def move(
        entry_id: EntryId,
        reason: Annotated[str | None, typer.Option(help="Why, for the history.")] = None,
        at: At = None,
        as_json: Json = False,
    ) -> None:
        from signalbox.model.actor import local_user
        from signalbox.model.entry import Move
        from signalbox.triage.entry_actions import move_entry
        from signalbox.triage.entry_queries import why_not_complete

        home = open_home()
        entry = move_entry(home, entry_id, Move(verb), actor=local_user(), at=at, reason=reason)
        if Move(verb) is Move.COMPLETE and (warning := why_not_complete(entry)):
            warn(warning)
        _warn_of_files(home)
        show(entry, as_json, _print_status)


for _verb, _summary in _MOVES.items():
    _add_move(_verb, _summary)


@registry.command()
def edit(
    entry_id: EntryId,
    summary: Annotated[str | None, typer.Option(help="A better one-line summary.")] = None,
    owner: Annotated[str | None, typer.Option(help="Who answers for it; empty for nobody.")] = None,
    as_json: Json = False,
) -> None:
    """Change an entry's summary or owner."""
    from signalbox.model.actor import local_user
    from signalbox.triage.entry_actions import edit_entry

    entry = edit_entry(open_home(), entry_id, actor=local_user(), summary=summary, owner=owner)
    show(entry, as_json, _print_entry)


@registry.command()
def add(
    group_id: Annotated[str, typer.Argument(metavar="GROUP", help="From `signalbox groups list`.")],
    at: At = None,
    as_json: Json = False,
) -> None:
    """Register a group of notes, whatever its counts."""
    from signalbox.model.actor import local_user
    from signalbox.triage.entry_actions import register_group

    show(register_group(open_home(), group_id, actor=local_user(), at=at), as_json, _print_status)


@registry.command()
def sync(
    names: Annotated[
        list[str] | None, typer.Argument(help="The files that --keep settles; by default all.")
    ] = None,
    keep: Annotated[Keep | None, typer.Option(help="Which side wins where they disagree.")] = None,
    as_json: Json = False,
) -> None:
    """Take in edited, pulled and conflicting registry files, and write those that are due."""
    from pathlib import Path

    from signalbox.model.actor import local_user
    from signalbox.registry.mirror import merge_registry, sync_registry

    home = open_home()
    chosen = [f"{Path(name).stem}.yaml" for name in names or ()]
    told = merge_registry(home, actor=local_user(), keep=keep.value if keep else None, names=chosen)
    problems = sync_registry(home)
    lines = [*told, *(problems or ["The registry files and the database agree."])]
    show({"problems": problems}, as_json, lambda _: say("\n".join(lines)))
    if problems:
        raise typer.Exit(EXIT_FOUND_PROBLEMS)


def _synced_home() -> Home:
    home = open_home()
    _warn_of_files(home)
    return home


def _warn_of_files(home: Home) -> None:
    from signalbox.registry.mirror import read_registry

    for problem in read_registry(home):
        warn(problem)


def _print_entries(entries: list[Entry]) -> None:
    from signalbox.triage.entry_queries import standing

    if not entries:
        say("The registry is empty. `signalbox scan` reads transcripts, and `run PATH` signals.")
        return
    rows = [
        (
            e.entry_id,
            standing(e),
            e.severity,
            e.dimension,
            e.evidence.signal_count,
            e.pattern_summary,
        )
        for e in entries
    ]
    print_table(("Entry", "Status", "Severity", "Dimension", "Runs", "Pattern"), rows)


def _print_status(entry: Entry) -> None:
    from signalbox.registry.lifecycle import moves_for_people
    from signalbox.triage.entry_queries import standing

    say(f"{entry.entry_id} is {standing(entry)}: {entry.pattern_summary}", "bold")
    if moves := moves_for_people(entry):
        say(f"Next: signalbox registry {'|'.join(moves)} {entry.entry_id}", "dim")


def _print_entry(entry: Entry) -> None:
    from signalbox.model.entry import EntryKind

    evidence = entry.evidence
    counted = "Routines" if entry.kind is EntryKind.STALE_TOOL else "Runs"
    _print_status(entry)
    facts = {
        "Kind": f"{entry.rule or entry.dimension}, {entry.severity}",
        counted: f"{evidence.signal_count:,}, from {evidence.first_seen:%Y-%m-%d} "
        f"to {evidence.last_seen:%Y-%m-%d}",
        "Skills": ", ".join(evidence.affected_skills),
        "Owner": entry.owner,
        "Action": entry.action_taken,
        "See": entry.action_ref,
        "Waiting": "; ".join(entry.verification.missing) if entry.verification else None,
    }
    say()
    for name, fact in facts.items():
        if fact:
            say(f"{name:8} {fact}")
    for example in entry.examples[:5]:
        say(f"{'Quote':8} {example}", "dim")
    say()
    history = [(f"{e.at:%Y-%m-%d %H:%M}", e.actor, e.move, e.reason) for e in entry.history]
    print_table(("When (UTC)", "Who", "Move", "Why"), history)


def _print_evidence(items: list[EvidenceItem]) -> None:
    for item in items:
        origin = filter(None, [f"{item.timestamp:%Y-%m-%d %H:%M}", item.agent, item.run_id])
        say(" · ".join(origin), "bold")
        told = {
            "Call": item.call,
            "Said": item.output,
            "Worked": item.worked,
            "Got around it": item.bypass,
        }
        lines = [f"{label}: {text}" for label, text in told.items() if text] or [item.text]
        for line in lines:
            say(f"  {' '.join(line.split())}")
