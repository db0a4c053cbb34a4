"""`doctor`, `backup`, `restore`, `move-store` and `merge-worktrees`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import (
    EXIT_FAILED,
    Json,
    given_home,
    open_home,
    progress_bar,
    say,
    show,
    warn,
)

if TYPE_CHECKING:
    from signalbox.model.operations import Copied, Diagnosis

app = typer.Typer()

Replace = Annotated[
    bool, typer.Option("--replace", help="If the store is not empty, save it to a file and go on.")
]

_STYLES = {"ok": "green", "warning": "yellow", "failed": "bold red"}


@app.command()
def doctor(
    offline: Annotated[
        bool, typer.Option("--offline", help="Leave out the model, GitHub and the judge.")
    ] = False,
    notify: Annotated[bool, typer.Option("--notify", help="Send a test notification.")] = False,
    as_json: Json = False,
) -> None:
    """Check the settings, store, model, GitHub, judge, hooks and notifications."""
    from signalbox.admin.doctor import diagnose

    with progress_bar() as progress:
        result = diagnose(given_home.get(), offline=offline, notify=notify, progress=progress)
    show(result, as_json, _print_diagnosis)
    if not result.ok:
        failed = [check.name for check in result.checks if check.status == "failed"]
        warn(f"Failed: {', '.join(failed)}.")
        raise typer.Exit(EXIT_FAILED)


@app.command("merge-worktrees")
def merge_worktrees(as_json: Json = False) -> None:
    """Take in the signals, answers and notes of any home that lies in a worktree."""
    from signalbox.admin.worktree_homes import merge_worktree_homes

    warnings = merge_worktree_homes(open_home())
    show({"warnings": warnings}, as_json, lambda _: say("\n".join(warnings) or "Done."))


@app.command()
def backup(
    target: Annotated[Path, typer.Argument(help="A new file, or a folder for a dated one.")],
    as_json: Json = False,
) -> None:
    """Write the whole store to one file. Servers may keep running."""
    from signalbox.admin.backup import back_up
    from signalbox.model.actor import local_user

    with progress_bar() as progress:
        result = back_up(open_home(), target.expanduser(), actor=local_user(), progress=progress)
    show(result, as_json, lambda copied: _print_copy("Backed up", copied))


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` wrote.")],
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Fill the store from a backup, on SQLite or PostgreSQL."""
    from signalbox.admin.backup import restore
    from signalbox.model.actor import local_user

    home, actor = given_home.get(), local_user()
    with progress_bar() as progress:
        result = restore(home, file.expanduser(), actor=actor, replace=replace, progress=progress)
    show(result, as_json, lambda copied: _print_copy("Restored", copied))


@app.command()
def move_store(
    url: Annotated[
        str | None, typer.Argument(help="The PostgreSQL database; `database_url` by default.")
    ] = None,
    replace: Replace = False,
    as_json: Json = False,
) -> None:
    """Copy the SQLite store to PostgreSQL, whole. Stop the server first."""
    from signalbox.admin.backup import move_to_postgres
    from signalbox.model.actor import local_user

    home, actor = given_home.get(), local_user()
    with progress_bar() as progress:
        result = move_to_postgres(home, url, actor=actor, replace=replace, progress=progress)
    show(result, as_json, lambda copied: _print_copy("Moved", copied))
    if not as_json:
        say("The SQLite file is unchanged. Signalbox uses it wherever `database_url` is not set.")
        say("Next: set SIGNALBOX_DATABASE_URL for every server, and run `signalbox doctor`.", "dim")


def _print_diagnosis(result: Diagnosis) -> None:
    width = max(len(check.name) for check in result.checks)
    for check in result.checks:
        say(f"{check.status:8} {check.name:{width}}  {check.detail}", _STYLES.get(check.status))
        if check.advice:
            say(f"{'':8} {'':{width}}  {check.advice}", "dim")


def _print_copy(verb: str, copied: Copied) -> None:
    from signalbox.model.words import counted

    rows = copied.rows
    say(
        f"{verb} {counted(rows['signals'], 'signal')}, "
        f"{counted(rows['entries'], 'entry', 'entries')} and all that goes with them "
        f"({counted(sum(rows.values()), 'row')}) to {copied.place}"
    )
    if copied.set_aside:
        say(f"What the store held before is in {copied.set_aside}")
    for warning in copied.warnings:
        warn(warning)
