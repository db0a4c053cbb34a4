"""Taking one edited, pulled or restored file into the database, through the lifecycle."""

from datetime import datetime

from signalbox.detection.textual import SLOW_BURN
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.entry import Entry, Inherited
from signalbox.model.group import Group
from signalbox.registry import file_format, files, lifecycle
from signalbox.registry.mirror.folder import file_name
from signalbox.registry.reconcile import (
    FILE_EDITOR,
    Relation,
    editable,
    is_renamed,
    merged,
    relation,
)
from signalbox.registry.writes import change, edit, update
from signalbox.store import Connection, entries, groups, known_groups, registry_files
from signalbox.store.registry_files import FileState


def take_in(
    home: Home, db: Connection, filed: files.EntryFile, state: FileState, at: datetime
) -> None:
    """Raises an error that says why, when the file cannot be taken as it is."""
    stored = entries.find(db, filed.entry.uid)
    _refuse_clashes(db, state.name, filed.entry, stored)
    follow_file(home, db, filed, stored, state, at)
    if named := entries.find(db, filed.entry.entry_id):
        update(db, named)  # On a branch from before a renumbering, that is another entry.


def follow_file(
    home: Home,
    db: Connection,
    filed: files.EntryFile,
    stored: Entry | None,
    state: FileState,
    at: datetime,
) -> None:
    """Take the file's longer history and its edits. An older history rolls nothing back."""
    standing = relation(stored, filed.entry) if stored else Relation.FILE_IS_NEWER
    if stored and standing is Relation.DIVERGED:
        raise InvalidInputError(
            f"its history and the database's have diverged: it has {_last_move(filed.entry)}, "
            f"and the database {_last_move(stored)}"
        )
    if stored and standing is Relation.FILE_IS_OLDER:
        if not _has_new_edit(filed, stored, state):
            update(db, stored)
            return
        # Reading leaves an edited file's history behind, and it may be edited further.
        if any(e.actor != FILE_EDITOR.name for e in stored.history[filed.entry.version :]):
            raise InvalidInputError("it was edited, but the entry has changed since that version")
    in_place = filed.entry.but(entry_id=stored.entry_id) if stored else filed.entry
    entry = adopt(db, in_place, stored, file_leads=standing is Relation.FILE_IS_NEWER)
    summary = filed.entry.pattern_summary if is_renamed(entry, filed.entry) else None
    owner = filed.entry.owner or ""
    entry = edit(home, db, entry, actor=FILE_EDITOR, at=at, summary=summary, owner=owner)
    follow_status(home, db, entry, filed, at)


def follow_status(
    home: Home, db: Connection, entry: Entry, filed: files.EntryFile, at: datetime
) -> None:
    if filed.status is not entry.status:
        move = lifecycle.move_to(entry, filed.status)
        reason = filed.reason or "Edited in the registry file"
        change(home, db, entry, move, actor=FILE_EDITOR, at=at, reason=reason)


def adopt(db: Connection, filed: Entry, stored: Entry | None, *, file_leads: bool) -> Entry:
    """Save a file's entry. This emits nothing: whoever wrote the file already did."""
    if stored and not file_leads and filed.evidence.last_seen <= stored.evidence.last_seen:
        # It has seen nothing more, so a higher count or severity was typed in.
        filed = filed.but(evidence=stored.evidence, severity=stored.severity)
    if stored:
        entry = update(db, merged(filed, stored) if file_leads else merged(stored, filed))
    else:
        entry = update(db, filed)
    counted = filed.evidence
    if not stored or counted.signal_count > stored.evidence.signal_count:
        entries.inherit(db, entry.uid, Inherited(counted.signal_count, counted.last_seen))
        if entry.group_id and not entry.is_retired:
            group = Group(
                group_id=entry.group_id,
                dimension=entry.dimension,
                summary=entry.pattern_summary,
                observed=entry.observed,
            )
            groups.restore(db, group, filed.examples, counted.last_seen, filed.fingerprints)
            if not stored:  # Notes that were grouped before it arrived may be about it.
                known_groups.unplace_loose(db, entry.dimension, counted.first_seen - SLOW_BURN)
    return entry


def hold(home: Home, db: Connection, state: FileState, text: str, cause: str, at: datetime) -> None:
    """Leave a file alone, and keep its pattern from being raised again meanwhile."""
    sides = [files.salvage(side) for side in file_format.sides(text)]
    for salvaged in filter(None, sides):
        if salvaged.subject.startswith("group:") and salvaged.examples:
            group_id, summary = salvaged.subject.removeprefix("group:"), salvaged.examples[0]
            group = Group(group_id=group_id, dimension=salvaged.dimension, summary=summary)
            groups.restore(db, group, salvaged.examples, at)
    problem = (
        f"Left as it is, because {cause.rstrip('.')}. `signalbox registry sync` merges what it "
        "can without losing a decision. If this remains, repair the file or add `--keep db` or "
        "`--keep file`."
    )
    unknown = [side for side in sides if not (side and entries.about(db, side.subject))]
    held = {_held_subject(db, state, side) for side in unknown or sides[:1]}
    subject = held.pop() if len(held) == 1 else registry_files.anything_in()
    registry_files.save(db, [state._replace(problem=problem, held_subject=subject)])


def release(db: Connection, state: FileState) -> None:
    registry_files.save(db, [state._replace(problem=None, held_subject=None)])


def _held_subject(db: Connection, state: FileState, salvaged: files.Salvaged | None) -> str | None:
    """When only this file knew its pattern and no longer says, any new one might be it."""
    is_stored = entries.find(db, state.name.removesuffix(".yaml")) is not None
    if salvaged:
        is_clear = is_stored or salvaged.examples or not salvaged.subject.startswith("group:")
        return salvaged.subject if is_clear else registry_files.anything_in(salvaged.dimension)
    if is_stored or not state.name.startswith("pat-"):
        return None
    return state.held_subject or registry_files.anything_in()


def _refuse_clashes(db: Connection, name: str, filed: Entry, stored: Entry | None) -> None:
    if file_name(filed) != name:
        raise InvalidInputError(f"it holds {filed.entry_id}, which belongs in {file_name(filed)}")
    named = entries.find(db, filed.entry_id)
    if named and not stored:
        raise InvalidInputError(f"the database gave its id to another entry ({named.uid})")
    if stored and not named:
        raise InvalidInputError(f"it is a copy of {stored.entry_id}")
    same = entries.about(db, filed.subject)
    if same and same.uid != filed.uid and not (stored and stored.is_retired):
        raise InvalidInputError(f"the database has the same problem as {same.entry_id}")


def _last_move(entry: Entry) -> str:
    return f"{entry.history[-1].move} by {entry.history[-1].actor}"


def _has_new_edit(filed: files.EntryFile, stored: Entry, state: FileState) -> bool:
    """Whether a file with an older history also carries an edit, which writing over would lose."""
    since = {event.status for event in stored.history[filed.entry.version :]}
    if filed.status not in (filed.entry.status, *since):
        return True
    try:
        written = files.read_entry(state.written or "")
    except InvalidInputError:
        return False
    is_as_stored = filed.entry.owner == stored.owner and not is_renamed(stored, filed.entry)
    is_same_version = (written.entry.uid, written.entry.version) == (
        stored.uid,
        filed.entry.version,
    )
    return is_same_version and editable(written)[1:] != editable(filed)[1:] and not is_as_stored
