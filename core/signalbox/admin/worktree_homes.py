"""Merges homes that lie in worktrees into the main checkout's, before those are deleted.

Such a home is only read, so `--home WORKTREE` still opens it.
"""

import json
import os
import shutil
from pathlib import Path

from signalbox.agent import spool
from signalbox.agent.lookup.items import default_workspace
from signalbox.errors import SignalboxError
from signalbox.home import Home
from signalbox.model.base import stable_id
from signalbox.model.progress import silent
from signalbox.model.words import counted
from signalbox.paths import STATE_FOLDER, checkouts
from signalbox.paths.worktrees import checkout_name
from signalbox.store import Connection, backup, merge, state, transcripts
from signalbox.store.database import DATABASE_FILE

_QUEUES = ("spool", "outgoing", "awaited")


def merge_worktree_homes(home: Home) -> list[str]:
    """Return a warning for whatever was left behind. It is safe to repeat."""
    main, *trees = map(Path, checkouts(home.path))
    warnings = []
    for tree in trees if main == home.path else ():
        # Some share the main checkout's state folder through a link.
        if (folder := tree / STATE_FOLDER).is_dir() and not folder.samefile(home.state_folder):
            try:
                with home.store.lock("worktrees"):
                    warnings += _take_in_store(home, tree)
                    _take_over_queues(home, tree)
            except (SignalboxError, OSError) as error:
                warnings.append(f"The earlier home in {tree} was not taken in: {error}")
    return warnings


def _take_in_store(home: Home, tree: Path) -> list[str]:
    file, key = tree / STATE_FOLDER / DATABASE_FILE, f"worktree:{tree}"
    if not file.is_file():
        return []
    stamp = _stamp(file)
    with home.store.read() as db:
        if state.get(db, key) == stamp:
            return []
    kept = home.state_folder / "worktrees" / f"{checkout_name(str(tree))}-{stamp}.db"
    with backup.open_copy(file, home.state_folder) as old:
        kept.parent.mkdir(exist_ok=True)
        backup.write_backup(old, kept, silent)
        with old.read() as source:
            _merge(home, tree, source)
            entries = merge.count_entries(source)
    with home.store.write() as db:
        state.put(db, key, stamp)
    if not entries:
        return []
    return [
        f"The signals, answers and notes of an earlier home in {tree} were taken in. Its "
        f"{counted(entries, 'registry entry', 'registry entries')} and the decisions on them were "
        f"not: `signalbox --home {tree} registry list` shows them, and {kept} is a backup."
    ]


def _merge(home: Home, tree: Path, source: Connection) -> None:
    from signalbox.signals.intake import take_in_values

    with home.store.read() as db:
        missing = list(merge.missing_signals(source, db))
    for bodies in missing:
        take_in_values(home, map(json.loads, bodies), str(tree))
    # A session may carry on, so its transcript is read again rather than its turns copied.
    marks = [mark for mark in merge.bookmarks(source) if os.path.isfile(mark.path)]
    paths = {mark.transcript_id: mark.path for mark in marks if not mark.forgotten}
    if paths:
        spool.add_transcripts(str(home.state_folder), list(paths.values()))
    names = home.settings.workspace, home.settings.project
    renamed = {default_workspace(str(tree), *names): default_workspace(str(home.path), *names)}
    with home.store.write() as db:
        merge.add_decisions(source, db)
        merge.add_skill_runs(source, db)
        merge.add_notebooks(source, db, renamed, but_threads=paths)
        for mark in (mark for mark in marks if mark.forgotten):
            workspace, key = renamed.get(mark.workspace, mark.workspace), home.clone
            here = stable_id(workspace, key, Path(mark.path).resolve())
            transcripts.save(db, mark._replace(transcript_id=here, workspace=workspace, home=key))


def _take_over_queues(home: Home, tree: Path) -> None:
    for queue in _QUEUES:
        for file in (tree / STATE_FOLDER / queue).glob("[!.]*"):
            (home.state_folder / queue).mkdir(exist_ok=True)
            shutil.move(file, home.state_folder / queue / file.name)


def _stamp(file: Path) -> str:
    """Reading a database touches its log, so only the log's size tells of a change."""
    log = file.with_name(f"{file.name}-wal")
    return f"{file.stat().st_mtime_ns}-{log.stat().st_size if log.exists() else 0}"
