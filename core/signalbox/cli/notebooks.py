"""`notebooks`: what recall searches."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from signalbox.cli.common import Json, open_home, print_table, progress_bar, say, show, warn
from signalbox.model.words import counted

if TYPE_CHECKING:
    from signalbox.home import Home
    from signalbox.model.recall import Added, Notebook

app = typer.Typer(no_args_is_help=True, help="List, fill and empty what recall searches.")

Workspace = Annotated[
    str | None, typer.Option(metavar="NAME", help="Whose notebooks; by default this project's.")
]
Name = Annotated[str, typer.Argument(metavar="NOTEBOOK", help="The notebook's name.")]


def caught_up_home() -> Home:
    """The home, once all that the hook left is indexed."""
    from signalbox.scan.indexing import catch_up
    from signalbox.signals.intake import take_in_worktree_desks

    home = open_home()
    take_in_worktree_desks(home)
    with progress_bar() as progress:
        warnings = catch_up(home, progress)
    for warning in warnings:
        warn(warning)
    return home


@app.command("list")
def list_(workspace: Workspace = None, as_json: Json = False) -> None:
    """Show a workspace's notebooks."""
    from signalbox.recall.search import list_notebooks, list_workspaces, workspace_of

    home = caught_up_home()

    def for_people(notebooks: list[Notebook]) -> None:
        name = workspace_of(home, workspace)
        say(f"Workspace {name}", "bold")
        rows = [(n.notebook_id, n.kind, f"{n.items:,}", n.problem or n.feed_url) for n in notebooks]
        print_table(["Notebook", "Kind", "Items", "Feed"], rows)
        if others := [other for other in list_workspaces(home) if other != name]:
            say(f"Other workspaces: {', '.join(others)}")

    show(list_notebooks(home, workspace), as_json, for_people)


@app.command()
def add(
    notebook: Name,
    file: Annotated[Path, typer.Argument(help="Markdown, text, or JSON Lines of {text, source}.")],
    workspace: Workspace = None,
    as_json: Json = False,
) -> None:
    """Add a file to a topic notebook. Adding a document again replaces it."""
    from signalbox.model.actor import local_user
    from signalbox.recall.actions import add_file

    data, home = file.read_bytes(), open_home()
    path = Path(os.path.abspath(file))
    name = (path.relative_to(home.path) if path.is_relative_to(home.path) else path).as_posix()
    added = add_file(home, notebook, name, data, actor=local_user(), workspace=workspace)
    show(added, as_json, _print_added)


@app.command()
def note(
    notebook: Name,
    text: Annotated[str, typer.Argument(help="What to remember.")],
    source: Annotated[str | None, typer.Option(help="Where it is from; you by default.")] = None,
    workspace: Workspace = None,
    as_json: Json = False,
) -> None:
    """Add one note to a topic notebook."""
    from signalbox.model.actor import local_user
    from signalbox.model.recall import Note
    from signalbox.recall.actions import add_notes

    notes = [Note(text=text, source=source)]
    added = add_notes(open_home(), notebook, notes, actor=local_user(), workspace=workspace)
    show(added, as_json, _print_added)


@app.command()
def follow(
    notebook: Name,
    url: Annotated[str, typer.Argument(help="The address of an RSS or Atom feed.")],
    workspace: Workspace = None,
    as_json: Json = False,
) -> None:
    """Make a notebook of a feed. Cycles keep it current."""
    from signalbox.model.actor import local_user
    from signalbox.recall.actions import add_feed

    added = add_feed(open_home(), notebook, url, actor=local_user(), workspace=workspace)
    show(added, as_json, _print_added)


@app.command()
def remove(
    notebook: Name,
    workspace: Workspace = None,
    as_json: Json = False,
) -> None:
    """Remove a topic notebook or a feed, with all its items."""
    from signalbox.model.actor import local_user
    from signalbox.recall.actions import remove_notebook

    remove_notebook(open_home(), notebook, actor=local_user(), workspace=workspace)
    show({"removed": notebook}, as_json, lambda _: say(f"Removed {notebook}."))


@app.command()
def forget(
    transcript: Annotated[str, typer.Argument(help="A transcript's path, or its session's id.")],
    workspace: Workspace = None,
    as_json: Json = False,
) -> None:
    """Drop a transcript's turns from the session history, and index no more of it."""
    from signalbox.model.actor import local_user
    from signalbox.recall.actions import forget_transcripts

    name = os.path.realpath(transcript) if transcript.endswith(".jsonl") else transcript
    turns = forget_transcripts(caught_up_home(), [name], actor=local_user(), workspace=workspace)
    show({"turns": turns}, as_json, lambda _: say(f"Forgot {counted(turns, 'turn')}."))


def _print_added(added: Added) -> None:
    for warning in added.warnings:
        warn(warning)
    counts = f"{added.added:,} added, {added.duplicate:,} already there"
    removed = f", {added.removed:,} no longer in the file" if added.removed else ""
    say(f"{added.notebook_id} in {added.workspace}: {counts}{removed}.")
