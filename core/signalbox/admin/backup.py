"""Backing a store up, restoring it, and moving it from SQLite to PostgreSQL."""

import os
from contextlib import closing
from pathlib import Path

from signalbox.access.tokens import revoke_again
from signalbox.admin.show_settings import store_place
from signalbox.errors import InvalidInputError, NotFoundError
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.actor import Actor, Role
from signalbox.model.operations import Copied
from signalbox.model.progress import Progress, silent
from signalbox.paths import find_home, make_state_folder
from signalbox.registry.mirror import sync_registry
from signalbox.settings import load_settings
from signalbox.store import Store, backup, copy_rows, tokens
from signalbox.store.database import DATABASE_FILE

GivenHome = str | os.PathLike[str] | None
"""A folder and not a `Home`, since its store may be too damaged to open."""


def back_up(home: Home, target: Path, *, actor: Actor, progress: Progress = silent) -> Copied:
    """Write the whole store to a new file. In a folder, the file is named for the time."""
    actor.require(Role.ADMIN, "take a backup")
    if target.is_dir() or not (target.suffix or target.exists()):
        target = _dated(target, "signalbox")
    if target.exists():
        raise InvalidInputError(f"{target} exists. Give a new file, or a folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    return Copied(place=str(target), rows=backup.write_backup(home.store, target, progress))


def restore(
    folder: GivenHome,
    file: Path,
    *,
    actor: Actor,
    replace: bool = False,
    progress: Progress = silent,
) -> Copied:
    """Fill the home's store from a backup, wholly or not at all."""
    actor.require(Role.ADMIN, "restore a backup")
    if not file.is_file():
        raise NotFoundError(f"There is no backup file at {file}")
    path = Path(find_home(folder))
    copied = _fill(path, load_settings(path).database_url, file, replace, progress)
    with closing(Home.open(path)) as home:
        warnings = sync_registry(home)
        revoke_again(home)
    return copied.but(warnings=tuple(warnings))


def move_to_postgres(
    folder: GivenHome,
    url: str | None = None,
    *,
    actor: Actor,
    replace: bool = False,
    progress: Progress = silent,
) -> Copied:
    """Copy the home's SQLite file to `url`, or to its `database_url`. The file stays as it is."""
    actor.require(Role.ADMIN, "move the store")
    path = Path(find_home(folder))
    configured, state_folder = load_settings(path).database_url, Path(make_state_folder(path))
    url = url or configured
    if not (url and url.startswith("postgres")):
        raise InvalidInputError(
            "Give the PostgreSQL database to move to, as in postgresql://user@host/signalbox, "
            "or set it as SIGNALBOX_DATABASE_URL."
        )
    file = backup.sqlite_file(state_folder, configured) or state_folder / DATABASE_FILE
    if not file.is_file():
        raise NotFoundError(f"There is no SQLite store to move at {file}")
    return _fill(path, url, file, replace, progress)


def _fill(home: Path, url: str | None, file: Path, replace: bool, progress: Progress) -> Copied:
    state_folder = Path(make_state_folder(home))
    with backup.open_copy(file, state_folder) as source:
        aside = _clear_damage(backup.sqlite_file(state_folder, url), replace)
        with closing(Store(state_folder, url)) as store, store.lock("cycle"):
            place = store_place(store)
            # Writers wait from here on, so none can slip in after the old rows are set aside.
            with source.read() as rows, store.write() as db:
                if not copy_rows.is_empty(db):
                    _require_consent(replace, f"The store at {place} is not empty.")
                    aside = _dated(state_folder, "replaced")
                    backup.write_backup(store, aside, progress)
                revoked = {t.token_id: t.revoked_at for t in tokens.everything(db) if t.revoked_at}
                counts = copy_rows.copy_rows(rows, db, progress)
                for token_id, at in revoked.items():
                    tokens.revoke(db, token_id, at)
    return Copied(place=place, rows=counts, set_aside=str(aside) if aside else None)


def _clear_damage(file: Path | None, replace: bool) -> Path | None:
    if not (file and file.exists() and backup.damage_in(file)):
        return None
    _require_consent(replace, f"The store at {file} is damaged. Stop any server that uses it.")
    aside = _dated(file.parent, "damaged")
    backup.set_aside(file, aside)
    return aside


def _require_consent(replace: bool, problem: str) -> None:
    if not replace:
        raise InvalidInputError(
            f"{problem} Nothing was changed. With --replace, what it holds is kept in a file and "
            "then replaced."
        )


def _dated(folder: Path, name: str) -> Path:
    """A file that does not exist yet."""
    stem = f"{name}-{time.now():%Y%m%dT%H%M%SZ}"
    taken = len(list(folder.glob(f"{stem}*.db")))
    return folder / (f"{stem}-{taken + 1}.db" if taken else f"{stem}.db")
