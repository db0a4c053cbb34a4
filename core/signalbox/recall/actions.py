"""What people and agents do to notebooks."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from signalbox.errors import InvalidInputError, NotFoundError
from signalbox.home import Home
from signalbox.model.actor import Actor, Role
from signalbox.model.base import stable_id
from signalbox.model.progress import Progress, silent
from signalbox.model.recall import Added, NewItem, Note, NotebookKind
from signalbox.model.time import now
from signalbox.privacy import mask_secrets
from signalbox.recall.names import checked_name, storable
from signalbox.recall.notes import holds_records, read_notes
from signalbox.recall.refresh import store_posts
from signalbox.recall.search import workspace_of
from signalbox.recall.vectors import embed_pending
from signalbox.store import Connection, items, notebooks, observed_runs, transcripts
from signalbox.store.notebooks import DueFeed

_LONGEST_NOTE = 100_000


def add_notes(
    home: Home,
    notebook_id: str,
    notes: Sequence[Note],
    *,
    actor: Actor,
    workspace: str | None = None,
) -> Added:
    """Add notes to a topic notebook, which is made if need be. One that is there stays single."""
    return _add(home, notebook_id, notes, actor, workspace)


def add_file(
    home: Home,
    notebook_id: str,
    name: str,
    data: bytes,
    *,
    actor: Actor,
    workspace: str | None = None,
) -> Added:
    """Add the file at this path. A document replaces its own earlier version."""
    notes = read_notes(data, storable(name))
    return _add(home, notebook_id, notes, actor, workspace, name, replaces=not holds_records(name))


class FileResult(NamedTuple):
    name: str
    refusal: str | None = None


def add_files(
    home: Home,
    notebook_id: str,
    files: Sequence[tuple[str, bytes]],
    *,
    actor: Actor,
    workspace: str | None = None,
    progress: Progress = silent,
    replace: bool = False,
) -> list[FileResult]:
    """Add uploaded files, each a name and its content. One that is refused does not stop the rest.

    An upload has no path, and two documents may share a name. So only with `replace` does one
    take the place of earlier uploads of its name.
    """
    results: list[FileResult] = []
    for done, (name, data) in enumerate(files):
        progress("Adding files", done, len(files))
        replaces = replace and not holds_records(name) and FileResult(name) not in results
        try:
            notes = read_notes(data, storable(name))
            _add(home, notebook_id, notes, actor, workspace, f"upload:{name}", replaces=replaces)
        except InvalidInputError as error:
            results.append(FileResult(name, str(error)))
        else:
            results.append(FileResult(name))
    return results


def add_feed(
    home: Home, notebook_id: str, url: str, *, actor: Actor, workspace: str | None = None
) -> Added:
    """Follow a feed. It is fetched at once, so that a wrong address is refused."""
    from signalbox.recall.feeds import fetch_feed

    actor.require(Role.ADMIN, "make the server fetch a feed")
    notebook_id = checked_name(notebook_id, "notebook")
    workspace = workspace_of(home, workspace)
    notebook_id = _stored_id(home, workspace, notebook_id)
    feed = DueFeed(workspace, notebook_id, storable(url.strip()))
    fetched = fetch_feed(feed.url)
    with home.store.write() as db:
        taken = notebooks.of_workspace(db, feed.workspace).get(notebook_id)
        if taken and taken.feed_url != feed.url:
            raise InvalidInputError(f"There is already a notebook named {notebook_id}.")
        title = mask_secrets(storable(fetched.title))[:200] or notebook_id
        notebooks.create(db, feed.workspace, notebook_id, title, feed.url)
    added = store_posts(home, feed, fetched)
    return Added(
        notebook_id=notebook_id,
        workspace=feed.workspace,
        added=added,
        duplicate=len(fetched.posts) - added,
        warnings=tuple(embed_pending(home, notebook_id=notebook_id)),
    )


def remove_notebook(
    home: Home, notebook_id: str, *, actor: Actor, workspace: str | None = None
) -> None:
    actor.require(Role.REVIEWER, "remove a notebook")
    workspace = workspace_of(home, workspace)
    notebook_id = _stored_id(home, workspace, notebook_id)
    with home.store.write() as db:
        if not (notebook := notebooks.of_workspace(db, workspace).get(notebook_id)):
            raise NotFoundError(f"The workspace {workspace} has no notebook {notebook_id}.")
        if notebook in notebooks.BUILT_IN:
            raise InvalidInputError(f"{notebook_id} is built in, and cannot be removed.")
        notebooks.remove(db, workspace, notebook_id)


def remove_items(
    home: Home, item_ids: Sequence[str], *, actor: Actor, workspace: str | None = None
) -> int:
    """A note can be added again. A turn or a feed's post never comes back."""
    actor.require(Role.OPERATOR, "remove a note")
    workspace = workspace_of(home, workspace)
    with home.store.write() as db:
        listed = notebooks.of_workspace(db, workspace)
        for item_id in set(item_ids):
            if not (notebook_id := notebooks.holding(db, workspace, storable(item_id))):
                raise NotFoundError(f"The workspace {workspace} has no item {item_id}.")
            items.remove(db, [item_id], for_good=listed[notebook_id].kind != NotebookKind.TOPIC)
    return len(set(item_ids))


def forget_transcripts(
    home: Home, names: Sequence[str], *, actor: Actor, workspace: str | None = None
) -> int:
    """Drop their turns, and index no more of them. Gives the number of turns.

    A name is a transcript's id, its path, or a session's id, which covers its subagents too.
    """
    actor.require(Role.OPERATOR, "forget a transcript")
    workspace, turns = workspace_of(home, workspace), 0
    with home.store.write() as db:
        marks = {
            mark for name in names for mark in transcripts.named(db, workspace, storable(name))
        }
        if not marks:
            raise NotFoundError(f"The workspace {workspace} has no transcript {', '.join(names)}.")
        for mark in marks:
            item_ids = items.in_thread(db, mark.transcript_id)
            items.remove(db, item_ids, for_good=True)
            transcripts.save(db, mark._replace(forgotten=True))
            observed_runs.drop_messages(db, workspace, mark.run_id or "")
            turns += len(item_ids)
    return turns


def _add(
    home: Home,
    notebook_id: str,
    notes: Sequence[Note],
    actor: Actor,
    workspace: str | None,
    file: str | None = None,
    *,
    replaces: bool = False,
) -> Added:
    actor.require(Role.OPERATOR, "add to a notebook")
    workspace, notebook_id = workspace_of(home, workspace), checked_name(notebook_id, "notebook")
    notebook_id = _stored_id(home, workspace, notebook_id)
    place = stable_id(workspace, notebook_id)
    thread = stable_id(place, file) if file else None
    at = now()
    given = [_as_item(note, place, thread, actor.name, at) for note in notes]
    with home.store.write() as db:
        _open_topic(db, workspace, notebook_id)
        earlier = items.in_thread(db, thread) if thread and replaces else set()
        dropped = earlier - {item.item_id for item in given}
        items.remove(db, dropped)
        added = items.put(db, workspace, notebook_id, given)
    return Added(
        notebook_id=notebook_id,
        workspace=workspace,
        added=added,
        duplicate=len(given) - added,
        removed=len(dropped),
        warnings=tuple(embed_pending(home, notebook_id=notebook_id)),
    )


def _stored_id(home: Home, workspace: str, name: str) -> str:
    """Return the id of the notebook that has this name in any letter case, or else the name."""
    with home.store.read() as db:
        known = notebooks.of_workspace(db, workspace)
    alike = (other for other in known if other.casefold() == name.casefold())
    return name if name in known else next(alike, name)


def _open_topic(db: Connection, workspace: str, notebook_id: str) -> None:
    notebook = notebooks.of_workspace(db, workspace).get(notebook_id)
    if notebook and notebook.kind != NotebookKind.TOPIC:
        raise InvalidInputError(f"{notebook_id} fills itself. Add notes under another name.")
    words = notebook_id.replace("_", " ").replace("-", " ")
    notebooks.create(db, workspace, notebook_id, words[0].upper() + words[1:])


def _as_item(note: Note, place: str, thread: str | None, author: str, at: datetime) -> NewItem:
    if not 0 < len(note.text.strip()) <= _LONGEST_NOTE:
        raise InvalidInputError(f"A note takes 1 to {_LONGEST_NOTE:,} characters.")
    text = mask_secrets(storable(note.text.strip()))
    source = mask_secrets(storable(note.source or author))[:1000]
    return NewItem(stable_id(place, source, text, length=24), text, source, note.at or at, thread)
