"""`scan`: what agents keep hitting, from their transcripts."""

from __future__ import annotations

import os
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import (
    EXIT_FOUND_PROBLEMS,
    Json,
    given_home,
    progress_bar,
    show,
    time_option,
)
from signalbox.cli.notebooks import Workspace
from signalbox.cli.scan_output import ScanPrinter

if TYPE_CHECKING:
    from signalbox.model.scan import ScanResult

app = typer.Typer()
_WORKERS = min(os.cpu_count() or 1, 4)  # Each holds a whole session in memory.


@app.command()
def scan(
    folders: Annotated[
        list[Path] | None,
        typer.Argument(help="Folders or files of transcripts; by default this repository's."),
    ] = None,
    workspace: Workspace = None,
    since: Annotated[
        datetime | None, time_option("--since", help="Leave out sessions that ended before this.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Print every problem.")] = False,
    workers: Annotated[
        int, typer.Option(min=1, max=32, help="The most processes that read transcripts at once.")
    ] = _WORKERS,
    as_json: Json = False,
) -> None:
    """Find what agents keep hitting in their transcripts, and draft the fixes."""
    from signalbox.home import Home
    from signalbox.paths import find_project_home
    from signalbox.scan import run
    from signalbox.transcripts.files import transcripts_to_scan

    folder = Path(find_project_home(given_home.get()))
    found = transcripts_to_scan(folders or [], folder)

    def scan_and_print() -> ScanResult:
        with closing(Home.open(folder)) as home, progress_bar() as progress:
            printer = ScanPrinter(home, everything)
            result = run.scan(
                home,
                found,
                workspace=workspace,
                since=since,
                progress=progress,
                workers=workers,
                on_failures=None if as_json else printer.print_changes,
            )
        show(result, as_json, printer.print_rest)
        return result

    result = scan_and_print()
    if result.transcripts and not as_json and sys.stdin.isatty() and sys.stdout.isatty():
        from signalbox.cli.judge_offer import offer_judge

        if offer_judge(folder, can_ask=True, home=Home.open(folder)):
            scan_and_print()
    if result.unread:
        raise typer.Exit(EXIT_FOUND_PROBLEMS)
