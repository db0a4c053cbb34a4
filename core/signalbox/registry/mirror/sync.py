"""Keeping files and database in step: take in what changed outside, then write what is queued."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from signalbox.errors import ForbiddenMoveError, InvalidInputError, SignalboxError, StoreError
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.base import stable_id
from signalbox.privacy.audiences import RULES_VERSION
from signalbox.registry import files
from signalbox.registry.mirror import folder, renumbering, state_files, take_in
from signalbox.registry.mirror.conflicts import Keep, settle
from signalbox.registry.writes import update
from signalbox.store import Connection, decisions, entries, outbox, registry_files
from signalbox.store import state as stored_state
from signalbox.store.registry_files import FileState
from signalbox.store.sql import batches
from signalbox.textfiles import write_atomically

_FILES_PER_LOCK = 10
"""Few, so that a person's click does not wait behind all of a cycle's files."""


def read_registry(home: Home, at: datetime | None = None) -> list[str]:
    """Take in what changed in the folder, and write nothing there. Gives what is in the way.

    `at` dates the edits that are found in files.
    """
    try:
        with home.store.lock(folder.LOCK):
            _take_in_changes(home, at or time.now())
            trouble = state_files.take_in(home)
    except OSError as error:
        trouble = [f"The registry folder could not be read: {error}."]
    with home.store.read() as db:
        return [f"{p.name}: {p.problem}" for p in registry_files.problems(db)] + trouble


def sync_registry(home: Home, at: datetime | None = None) -> list[str]:
    """Take in what changed, then bring every file up to date. Gives what is in the way."""
    problems = read_registry(home, at)
    try:
        with home.store.lock(folder.LOCK):
            state_files.write_cycles(home)
            _mask_again(home)
        _write_queued(home)
    except OSError as error:
        problems.append(
            f"The registry folder could not be updated: {error}. The database holds every "
            "change, and the files follow once the folder can be written."
        )
    return problems


def merge_registry(
    home: Home, *, actor: Actor, keep: Keep | None = None, names: Collection[str] = ()
) -> list[str]:
    """Settle what git left, and tell what became of the entries.

    `keep` decides for `names`, or for all. Without it a file waits, if a decision would be lost.
    """
    actor.require(Role.REVIEWER, "settle a registry file")
    read_registry(home)
    told = [line for name in names if keep for line in settle(home, name, keep, actor, time.now())]
    with home.store.read() as db:
        waiting = registry_files.problems(db)
    for problem in waiting:
        if keep and not names:
            told += settle(home, problem.name, keep, actor, time.now())
        else:
            with suppress(InvalidInputError, ForbiddenMoveError):
                told += settle(home, problem.name, None, actor, time.now())
    return told


@contextmanager
def in_step(home: Home, at: datetime | None = None) -> Iterator[None]:
    """Let a person act on what the files say now, and write the files that the act changes.

    Others are left to a cycle: they may be many, or behind only because an older branch is out.
    """
    read_registry(home, at)
    with home.store.read() as db:
        earlier = {task.key for task in outbox.waiting(db, "mirror")} | decisions.ids(db)
    try:
        yield
    finally:
        with suppress(OSError):  # The work stays queued, and the next sync reports the cause.
            _write_queued(home, leaving=earlier)


def _mask_again(home: Home) -> None:
    """After an upgrade, or a change to the listed names, have every file lose what is private."""
    rules = stable_id(RULES_VERSION, *home.settings.privacy.names)
    with home.store.read() as db:
        if stored_state.get(db, state_files.MASKED_BY) == rules:
            return
    state_files.mask_decisions_again(home)
    with home.store.write() as db:
        for entry in entries.everything(db):
            update(db, entry)
        stored_state.put(db, state_files.MASKED_BY, rules)


def _write_queued(home: Home, leaving: Collection[str] = ()) -> None:
    with home.store.lock(folder.LOCK):
        state_files.write_decisions(home, leaving)
    queued = [task for task in _queued(home) if task.key not in leaving]
    for tasks in batches(queued, _FILES_PER_LOCK):
        with home.store.lock(folder.LOCK):
            _write(home, tasks)


def _queued(home: Home) -> list[outbox.Task]:
    """In order of entry, so that one changed several times is written once."""
    with home.store.read() as db:
        return sorted(outbox.waiting(db, "mirror"), key=lambda task: task.payload)


def _take_in_changes(home: Home, at: datetime) -> None:
    texts = folder.entry_files(home)
    with home.store.read() as db:
        states = registry_files.states(db)
    for state in states.values():
        text = texts.get(state.name)
        if text is None or (state.problem and _is_ours(text, state)):
            with home.store.write() as db:
                _write_afresh(db, state, is_missing=text is None)
    changed = [name for name, text in texts.items() if not _is_ours(text, states.get(name))]
    if changed:
        with home.store.write() as db:
            renumbering.follow(db, texts, changed)
    refused = [name for name in changed if not _take_in(home, name, texts, states.get(name), at)]
    if len(refused) < len(changed):
        for name in refused:  # A subject may have been freed by a file taken in after it.
            _take_in(home, name, texts, states.get(name), at)


def _is_ours(text: str, state: FileState | None) -> bool:
    return state is not None and text in (state.written, state.writing)


def _write_afresh(db: Connection, state: FileState, *, is_missing: bool) -> None:
    take_in.release(db, state)
    if is_missing:
        registry_files.forget(db, state.name)
    if entry := entries.find(db, state.name.removesuffix(".yaml")):
        update(db, entry)


def _take_in(
    home: Home, name: str, texts: dict[str, str], known: FileState | None, at: datetime
) -> bool:
    state = known or FileState(name)
    try:
        filed = files.read_entry(texts[name])
        with home.store.write() as db:
            take_in.take_in(home, db, filed, state, at)
            take_in.release(db, state)
            registry_files.save(db, [FileState(name, written=texts[name])])
    except StoreError:
        raise
    except SignalboxError as error:
        with home.store.write() as db:
            take_in.hold(home, db, state, texts[name], str(error), at)
        return False
    return True


def _write(home: Home, tasks: list[outbox.Task]) -> None:
    with home.store.read() as db:
        queued = [entries.get(db, uid) for uid in sorted({task.payload for task in tasks})]
        states = registry_files.states(db, [folder.file_name(entry) for entry in queued])
    planned = []
    for entry in queued:
        name = folder.file_name(entry)
        state = states.get(name)
        on_disk = folder.read_text(home.registry_folder / name, state.written if state else None)
        # A file that is not ours is written once it has been taken in, or settled.
        if on_disk is None or _is_ours(on_disk, state):
            planned.append(FileState(name, on_disk, folder.text_of(home, entry, on_disk)))
    with home.store.write() as db:
        registry_files.save(db, planned)
    for state in planned:
        if state.writing and state.writing != state.written:
            write_atomically(home.registry_folder / state.name, state.writing)
    with home.store.write() as db:
        registry_files.save(db, [FileState(state.name, state.writing) for state in planned])
        outbox.forget(db, [task.key for task in tasks])
