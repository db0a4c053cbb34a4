"""Finds transcript files, and tells which of them make up one session."""

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from signalbox.errors import NotFoundError
from signalbox.transcripts.projects import Project
from signalbox.transcripts.sources import SOURCES, opencode_store, titles
from signalbox.transcripts.sources.base import UnknownFormatError

_RECENT_SECONDS = 86400
_A_TRANSCRIPT = re.compile(r".*\.jsonl(?:\.zst)?|opencode[\w.-]*\.db")
# Most JSON files beside transcripts are something else. OpenCode's and Gemini's begin like this.
_A_DOCUMENT = re.compile(rb'(?s)[^{]{0,9}\{\s*"(?:info":\s*\{.*"ses_|sessionId".*"projectHash")')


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
    return [path for path in near if path.suffix == ".db" or project.has(parent_of(path) or path)]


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


def exists(path: Path) -> bool:
    return os.path.isfile(path) or opencode_store.holds(path)


def stamp_of(paths: Sequence[Path]) -> str:
    """Return a text that changes whenever one of the files does."""
    if opencode_store.holds(paths[0]):
        return opencode_store.stamp_of(paths[0])
    return " ".join(f"{status.st_size}:{status.st_mtime_ns}" for status in map(os.stat, paths))


def modified(path: Path) -> float:
    with suppress(OSError):
        return (path.parent if opencode_store.holds(path) else path).stat().st_mtime
    return 0


def _oldest_first(paths: Iterable[Path]) -> list[Path]:
    """So that a resumed session's copies yield to the originals."""
    return sorted(set(paths), key=lambda path: (modified(path), path))


def _files_under(place: Path) -> Iterator[Path]:
    walked = (Path(folder, name) for folder, _, names in os.walk(place) for name in names)
    for path in [place] if place.is_file() else filter(_may_be_a_transcript, walked):
        real = path.resolve() if path.is_symlink() else path
        try:
            yield from opencode_store.sessions_in(real) if path.suffix == ".db" else [real]
        except UnknownFormatError:
            yield real  # Reading it will name the cause.


def _may_be_a_transcript(path: Path) -> bool:
    name = path.name.lower()
    if name.endswith(".json"):
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    return _A_DOCUMENT.match(file.read(400)) is not None
    return _A_TRANSCRIPT.fullmatch(name) is not None and path.is_file()
