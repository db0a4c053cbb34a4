"""`recall`, `known` and `import transcripts`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli import notebooks
from signalbox.cli.common import EXIT_FOUND_PROBLEMS, Json, open_home, progress_bar, say, show, warn
from signalbox.cli.notebooks import Workspace, caught_up_home
from signalbox.model.words import counted, listed

if TYPE_CHECKING:
    from signalbox.model.recall import Hit, Imported, KnownProblem

app = typer.Typer()
importing = typer.Typer(no_args_is_help=True, help="Take in what agents left before Signalbox.")
app.add_typer(notebooks.app, name="notebooks")
app.add_typer(importing, name="import")

# Any text is a query, even one that starts with a dash.
_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}


@app.command(context_settings=_ANY_TEXT)
def recall(
    query: Annotated[str, typer.Argument(help="Any text.")],
    workspace: Workspace = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most results to give.")] = 10,
    as_json: Json = False,
) -> None:
    """Search past sessions, patterns, notes and feeds."""
    from signalbox.hooks.start_indexer import start_indexer
    from signalbox.recall.search import search
    from signalbox.recall.vectors import has_backlog

    home = caught_up_home()
    hits = search(home, query, workspace=workspace, limit=limit)
    if has_backlog(home):
        start_indexer(str(home.path))
        warn("This searched by keywords. The history is being embedded in the background.")
    show({"results": hits}, as_json, lambda _: _print_hits(hits))


@app.command(context_settings=_ANY_TEXT)
def known(
    text: Annotated[str, typer.Argument(help="The problem, or the error it gave.")],
    limit: Annotated[int, typer.Option(min=1, max=1000, help="The most entries to give.")] = 5,
    as_json: Json = False,
) -> None:
    """Ask whether a problem is known, and how others got around it."""
    from signalbox.recall.known import known_problems

    matches = known_problems(open_home(), text, limit)
    show({"matches": matches}, as_json, lambda _: _print_problems(matches))


@importing.command()
def transcripts(
    folder: Annotated[Path, typer.Argument(help="A folder of transcripts, or one.")],
    workspace: Workspace = None,
    as_json: Json = False,
) -> None:
    """Index past sessions, log their skill runs, and note what went wrong in them."""
    from signalbox.scan.indexing import import_transcripts

    with progress_bar() as progress:
        done = import_transcripts(open_home(), folder, workspace=workspace, progress=progress)
    show(done, as_json, _print_import)
    if done.unread:
        raise typer.Exit(EXIT_FOUND_PROBLEMS)


def _print_hits(hits: list[Hit]) -> None:
    if not hits:
        say("Nothing matches. `signalbox notebooks list` shows what there is to search.")
    for number, hit in enumerate(hits, 1):
        say(f"{number}. {hit.notebook_title} · {hit.source} · {hit.at:%Y-%m-%d}", "bold")
        say(f"   {hit.excerpt}\n")


def _print_problems(matches: list[KnownProblem]) -> None:
    if not matches:
        say("No registry entry matches. If it got in your way, note it in your signal.")
    for problem in matches:
        basis = ", outcome-validated" if problem.validated else ""
        facts = f"{problem.status}, {problem.severity}, {counted(problem.runs, 'run')}{basis}"
        say(f"{problem.entry_id} ({facts})", "bold")
        say(f"  {problem.summary}")
        if problem.workaround and problem.workaround != problem.summary:
            say(f"  A run that met it improvised: {problem.workaround}")
        if problem.action_ref:
            say(f"  Fix: {problem.action_ref}")


def _print_import(done: Imported) -> None:
    for warning in done.warnings:
        warn(warning)
    if not done.transcripts:
        say("No transcript is new or has changed.")
        return
    found = [
        counted(done.turns, "new turn"),
        counted(done.skill_runs, "skill run"),
        counted(done.findings, "new finding"),
    ]
    say(f"Read {counted(done.transcripts, 'transcript')}: {listed(found)}.")
    if done.first_finding_at:
        say("Next: `signalbox run` finds what recurs.")
    elif done.turns:
        say('Next: `signalbox recall "any text"` searches them.')
