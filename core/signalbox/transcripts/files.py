"""Finds transcript files, and tells which of them make up one session."""

import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from signalbox.errors import NotFoundError
from signalbox.transcripts.projects import Project
from signalbox.transcripts.sources import SOURCES, titles

_RECENT_SECONDS = 86400


class Found(NamedTuple):
    paths: list[Path]
    left_out: int = 0
    """How many sessions of other projects were passed over."""


def transcripts_to_scan(folders: Sequence[Path], project: Path) -> Found:
    """Return those in the folders, or with no folder those that agents keep of the project.

    An agent's own store holds every project's, so of that only this project's are taken.
    """
    if not folders:
        return Found(transcripts_of_project(project))
    ours, taken, others = Project(project), [], set()
    for folder in (given.expanduser().resolve() for given in folders):
        if not folder.exists():
            raise NotFoundError(f"{folder} does not exist.")
        for path in _files_under(folder):
            is_mixed = any(source.is_among_projects(path, folder) for source in SOURCES)
            if is_mixed and not ours.has(session := parent_of(path) or path):
                others.add(session)
            else:
                taken.append(path)
    if not (taken or others):
        raise NotFoundError(
            f"{', '.join(map(str, folders))} holds no transcript. With no folder, "
            f"`signalbox scan` looks where {titles()} keep this project's."
        )
    return Found(_oldest_first(taken), len(others))


def transcripts_under(places: Iterable[Path]) -> list[Path]:
    return _oldest_first(p for place in places for p in _files_under(place.expanduser().resolve()))


def transcripts_of_project(folder: Path) -> list[Path]:
    """Return those that this machine's agents began in the project or in one of its worktrees."""
    project = Project(folder)
    near = transcripts_under(p for source in SOURCES for p in source.stored_near(project.folders))
    return [path for path in near if project.has(parent_of(path) or path)]


def parent_of(path: Path) -> Path | None:
    """Return the transcript of the session in whose own folder a subagent's lies."""
    for folder in path.parents if "subagents" in path.parts else ():
        parent = (
            folder.parent.with_name(f"{folder.parent.name}.jsonl") if folder.parent.name else None
        )
        if folder.name == "subagents" and parent and parent.is_file():
            return parent
    return None


def subagents_of(path: Path) -> list[Path]:
    folder = path.with_suffix("") / "subagents"
    return sorted(folder.rglob("agent-*.jsonl")) if os.path.isdir(folder) else []


def recent_subagents_beside(path: Path) -> list[Path]:
    """Older versions of Claude Code kept all sessions' subagents beside their transcripts."""
    recent = time.time() - _RECENT_SECONDS
    return sorted(other for other in path.parent.glob("agent-*.jsonl") if modified(other) > recent)


def locate(path: Path) -> Path | None:
    """In a worktree, the agent may name the transcript under another project's folder."""
    if path.is_file():
        return path
    if path.parent.parent.name != "projects" or not path.parent.parent.is_dir():
        return None
    elsewhere = (project / path.name for project in path.parent.parent.iterdir())
    return next((other for other in elsewhere if other.is_file()), None)


def stamp_of(paths: Iterable[Path]) -> str:
    """Return a text that changes whenever one of the files does."""
    return " ".join(f"{status.st_size}:{status.st_mtime_ns}" for status in map(os.stat, paths))


def modified(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _oldest_first(paths: Iterable[Path]) -> list[Path]:
    """So that a resumed session's copies yield to the originals."""
    return sorted(set(paths), key=lambda path: (modified(path), path))


def _files_under(place: Path) -> Iterator[Path]:
    if place.is_file():
        yield place
    for folder, _, names in os.walk(place):
        paths = (Path(folder, name) for name in names if name.lower().endswith(".jsonl"))
        yield from (
            path.resolve() if path.is_symlink() else path for path in paths if path.is_file()
        )
