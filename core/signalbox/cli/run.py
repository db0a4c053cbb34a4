"""`run`, `report` and `replay`."""

from __future__ import annotations

from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import (
    EXIT_FOUND_PROBLEMS,
    AsOf,
    Json,
    open_home,
    print_table,
    progress_bar,
    say,
    show,
    time_option,
)

if TYPE_CHECKING:
    from signalbox.home import Home
    from signalbox.model.report import Replay, Report

app = typer.Typer()


class DigestPeriod(StrEnum):
    DAY = "day"
    WEEK = "week"


class Form(StrEnum):
    MARKDOWN = "markdown"
    HTML = "html"


def _checked_window(text: str) -> str:
    from signalbox.settings.loop import parse_window

    try:
        parse_window(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    return text


Window = Annotated[
    str | None,
    typer.Option(
        parser=_checked_window,
        metavar="LENGTH",
        help="Such as 24h, 7d or auto; by default the setting.",
    ),
]
Since = Annotated[
    datetime | None, time_option("--since", help="Also examine every window that ends after this.")
]


@app.command()
def run(
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders of signals.")] = None,
    as_of: AsOf = None,
    since: Since = None,
    window: Window = None,
    as_json: Json = False,
) -> None:
    """Take in signals and run one cycle: group, detect, verify, draft and report."""
    from signalbox.cycle.run import run_cycle

    home = open_home()
    with progress_bar() as progress:
        result = run_cycle(
            home, paths or [], as_of=as_of, since=since, window=window, progress=progress
        )
    show(result, as_json, lambda cycle: _print_cycle(home, cycle))
    found_stale = any(pattern.dimension == "tool_drift" for pattern in result.patterns)
    if result.ingest.newly_rejected or found_stale:
        raise typer.Exit(EXIT_FOUND_PROBLEMS)


@app.command()
def report(
    period: Annotated[
        DigestPeriod | None,
        typer.Option(help="A digest of this period, instead of the last cycle's report."),
    ] = None,
    form: Annotated[Form | None, typer.Option("--format", help="Print a document.")] = None,
    as_of: AsOf = None,
    as_json: Json = False,
) -> None:
    """Print the last cycle's report or a digest, sanitised for sharing."""
    from signalbox.cycle import queries
    from signalbox.reports.formats import sanitised

    home = open_home()
    latest = None if period or as_of else queries.last_report(home)
    result = latest or queries.digest(home, period or DigestPeriod.WEEK, as_of)
    if form and not as_json:
        print(queries.render(home, result, form.value))
    else:
        show(sanitised(result, home.text_for), as_json, _print_report)


@app.command()
def replay(
    threshold: Annotated[
        list[str] | None,
        typer.Option(metavar="DIMENSION=N", help="A threshold to try; repeatable."),
    ] = None,
    window: Window = None,
    since: Annotated[
        datetime | None, time_option("--since", help="Where to start; 90 days back by default.")
    ] = None,
    as_of: AsOf = None,
    as_json: Json = False,
) -> None:
    """Show what other thresholds or another window would have raised. Changes nothing."""
    from signalbox.cycle.replay import replay

    pairs = (given.partition("=") for given in threshold or [])
    tried = {name.strip(): value for name, _, value in pairs}
    result = replay(open_home(), thresholds=tried, window=window, since=since, as_of=as_of)
    show(result, as_json, _print_replay)


def _print_cycle(home: Home, result: Report) -> None:
    from signalbox.model.words import counted
    from signalbox.triage.suggestions import one_click_from_a_pattern

    taken = result.ingest
    say(
        f"Took in {counted(taken.accepted, 'new signal')}; {taken.duplicate:,} seen before, "
        f"{len(taken.rejected):,} rejected, {counted(len(taken.warnings), 'warning')}.\n"
    )
    _print_report(result)
    if not any(pattern.entry_id for pattern in result.patterns) and one_click_from_a_pattern(home):
        say(
            "\nSome notes may be one problem in different words, with enough runs for a pattern. "
            "`signalbox groups suggestions` shows them."
        )
    say("\nNext: `signalbox serve` shows all this in the browser.", "dim")


def _print_report(result: Report) -> None:
    from signalbox.reports import outline

    title, subtitle = outline.heading(result)
    say(f"{title}. {subtitle}.", "bold")
    sections = outline.sections(result)
    if not result.patterns:
        say("No problem recurs in the windows examined.")
    for section in sections:
        say(f"\n{section.title}", "bold cyan")
        for item in section.items:
            label = f"[{item.label}] " if item.label else ""
            say(f"  {label}{' '.join(item.text.split())}")
            for detail in item.details:
                say(f"      {detail}", "dim")
        if section.more:
            say(f"  and {section.more:,} more", "dim")


def _print_replay(result: Replay) -> None:
    tried = {pattern.subject: pattern for pattern in result.patterns}
    in_force = {pattern.subject: pattern for pattern in result.in_force}
    say(
        f"Since {result.since:%Y-%m-%d}, these settings would have raised {len(tried)} patterns. "
        f"Those in force raise {len(in_force)}.\n"
    )
    change = {(True, True): "same", (True, False): "added", (False, True): "dropped"}
    rows = [
        (change[subject in tried, subject in in_force], p.dimension, p.count, p.summary)
        for subject, p in (in_force | tried).items()
    ]
    if rows:
        print_table(("Change", "Dimension", "Runs", "Pattern"), sorted(rows))
