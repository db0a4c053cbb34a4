"""Tells whether a session belongs to a project, although its folder may have moved or gone."""

import os
import re
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from signalbox.errors import InvalidInputError
from signalbox.paths import checkouts, first_folder
from signalbox.repository.git import Repository
from signalbox.transcripts.events import Transcript
from signalbox.transcripts.reader import read_transcript
from signalbox.transcripts.sources.claude_code import folder_name

_LINES_TO_FIND_THE_FOLDER = (3, 200)


class Project:
    def __init__(self, home: Path) -> None:
        self._home = home
        named = [Path(folder) for folder in checkouts(home)]
        # After a renaming, another project may have taken the old name.
        named += [first] if not (first := Path(first_folder(str(home)))).exists() else []
        self.folders = list(dict.fromkeys([*named, *(folder.resolve() for folder in named)]))
        """Its main checkout, its worktrees, and where it once was."""

    def has(self, path: Path) -> bool:
        """Whether the session in this transcript was one of the project's."""
        with suppress(OSError, InvalidInputError):
            for lines in _LINES_TO_FIND_THE_FOLDER:
                start = read_transcript(path, lines)
                if start and start.folder:
                    return self._began_here(start) or self._was_moved_here(path, start)
                if start and start.folder_hash:
                    return start.folder_hash in map(_hashed, self.folders)
        return False

    def keeps_in(self, path: Path) -> bool:
        """Whether Claude Code keeps this file in a folder that it named after the project."""
        names = tuple(folder_name(folder).lower() for folder in self.folders)
        return any(part.lower().startswith(names) for part in path.parts)

    def _began_here(self, start: Transcript) -> bool:
        folder = Path(start.folder)
        if any(_is_part_of(folder, own) for own in self.folders):
            return True
        return not os.path.exists(folder) and self._was_a_worktree(start)

    def _was_moved_here(self, path: Path, start: Transcript) -> bool:
        """People move the transcripts with a project. But `app-two` and `app/two` share a name."""
        is_ours = path.parent.name in map(folder_name, self.folders)
        return is_ours and folder_name(Path(start.folder)) != path.parent.name

    def _was_a_worktree(self, start: Transcript) -> bool:
        """Whether a folder that has gone was a checkout of this repository."""
        if not self._git:
            return False
        if start.repository_url:
            return _plain(start.repository_url) in self._remotes
        if start.commit:
            return start.commit.isalnum() and bool(self._git.commit_at(start.commit))
        is_beside = any(start.folder.startswith(str(folder)) for folder in self.folders)
        return is_beside and start.branch in self._topic_branches

    @cached_property
    def _git(self) -> Repository | None:
        return Repository.holding(self._home) if self._home.is_dir() else None

    @cached_property
    def _remotes(self) -> set[str]:
        listed = self._git and self._git.ask("config", "--get-regexp", r"^remote\..*\.url$")
        return {_plain(line.partition(" ")[2]) for line in (listed or "").splitlines()}

    @cached_property
    def _topic_branches(self) -> set[str]:
        """Those that no unrelated repository is likely to have too."""
        listed = self._git and self._git.ask("for-each-ref", "--format=%(refname:short)")
        names = {name.removeprefix("origin/") for name in (listed or "").split()}
        return names - {"main", "master", "trunk", "develop", "dev", "HEAD"}


def _is_part_of(start: Path, project: Path) -> bool:
    """A clone that lies inside the project is another project."""
    if not start.is_relative_to(project):
        return False
    between = [folder for folder in (start, *start.parents) if project in folder.parents]
    return not any((folder / ".git").is_dir() for folder in between)


def _plain(url: str) -> str:
    """Return a remote's host and path, which are the same over HTTPS and SSH."""
    return re.sub(r"^\w+://|[^/@]*@|\.git/?$", "", url.lower()).replace(":", "/").rstrip("/")


def _hashed(folder: Path) -> str:
    return sha256(os.fsencode(folder)).hexdigest()
