"""Finds the files under a folder that hold signals."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import PurePath

SIGNAL_FOLDER = ".signals"
LINE_SUFFIXES = (".jsonl", ".ndjson")
SUFFIXES = (".json", *LINE_SUFFIXES)
_SKIPPED = frozenset({".git", "node_modules", ".signalbox", "site-packages", "__pycache__"})
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
# macOS keeps a file's attributes in ._name, and Emacs its lock in .#name.
_SIDECARS = ("._", ".#")


@dataclass
class Found:
    """Paths are plain strings: making a `Path` for each would double the cost of a rescan."""

    files: list[str] = field(default_factory=list)
    unreadable: dict[str, OSError] = field(default_factory=dict)


def find_signal_files(root: str, skip: Collection[str] = ()) -> Found:
    """The files in `.signals/` folders under `root` or, if it has none, all its JSON and JSON Lines files.

    `root` and the folders to `skip` are real paths. Links are followed, each folder once.
    """
    inside, outside = Found(), Found()
    has_signal_folder = SIGNAL_FOLDER in PurePath(root).parts
    pending = [(root, root, has_signal_folder)]
    seen: set[tuple[str, bool]] = set()
    while pending:
        folder, real, in_signal_folder = pending.pop()
        if (real, in_signal_folder) in seen or (real in skip and folder != root):
            continue
        seen.add((real, in_signal_folder))
        has_signal_folder |= in_signal_folder
        found = inside if in_signal_folder else outside
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            found.unreadable[folder] = error
            continue
        if folder != root and any(mark in entries for mark in _ENVIRONMENT_MARKS):
            continue
        for name, entry in sorted(entries.items()):
            try:
                is_folder = entry.is_dir()
            except OSError:  # A link to itself.
                continue
            if not is_folder:
                if (
                    name.lower().endswith(SUFFIXES)
                    and not name.startswith(_SIDECARS)
                    and entry.is_file()
                ):
                    found.files.append(entry.path)
            elif name in _SKIPPED:
                continue
            elif not entry.is_symlink():
                pending.append(
                    (
                        entry.path,
                        os.path.join(real, name),
                        in_signal_folder or name == SIGNAL_FOLDER,
                    )
                )
            elif not PurePath(root).is_relative_to(target := os.path.realpath(entry.path)):
                # Links go last, so that a file is known by its own path when it has one under the root.
                pending.insert(0, (entry.path, target, in_signal_folder or name == SIGNAL_FOLDER))
    return inside if has_signal_folder else outside


def signal_folder_of(path: str) -> str | None:
    """The `.signals/` folder that the file is in."""
    above, mark, _ = path.rpartition(f"{os.sep}{SIGNAL_FOLDER}{os.sep}")
    return above + mark[:-1] if mark else None


def desk_of(path: str) -> str | None:
    """The name of the folder that holds the file's `.signals/`, or of its folder in `desks/`."""
    signal_folder = signal_folder_of(path)
    above, desk = os.path.split(os.path.dirname(signal_folder or path))
    return desk if desk and (signal_folder or os.path.basename(above) == "desks") else None
