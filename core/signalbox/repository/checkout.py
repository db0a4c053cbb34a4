"""A home's own repository, as its default branch has it now and had it before."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from signalbox.errors import RepositoryError
from signalbox.home import Home
from signalbox.repository.git import GitTree, Repository
from signalbox.repository.trees import FolderTree, Tree

_NOT_PROSE = (".", ":!*.md", ":!*.mdx", ":!*.jsonl", ":!registry")
_LITERAL = {"GIT_LITERAL_PATHSPECS": "1"}


class Commit(NamedTuple):
    hash: str
    at: datetime
    """When it reached the default branch."""


class Checkout:
    """Lives for one round of work. Without git it has the folder's files, and no history."""

    def __init__(self, folder: Path, default_branch: str | None = None) -> None:
        self._folder, self._default_branch = folder, default_branch
        self._trees: dict[str, GitTree] = {}
        self._logs: dict[tuple[str, ...], list[Commit]] = {}
        self._named: dict[tuple[str, str], list[str]] = {}
        self._dates: dict[str, list[datetime]] = {}

    @classmethod
    def of(cls, home: Home) -> "Checkout":
        return cls(home.path, home.settings.proposals.default_branch)

    @cached_property
    def tree(self) -> Tree:
        return (
            self.tree_of(self._git.head)
            if self._git and self._git.head
            else FolderTree(self._folder)
        )

    @property
    def has_history(self) -> bool:
        return bool(self._git and self._git.head)

    def has_file_called(self, name: str) -> bool:
        return name in self._file_names

    @cached_property
    def _file_names(self) -> set[str]:
        head = self._git and self._git.head
        listed = (
            self._git.ask("ls-tree", "-r", "-z", "--name-only", head) if self._git and head else ""
        )
        return {path.rpartition("/")[2] for path in (listed or "").split("\0")}

    def tree_at(self, moment: datetime) -> Tree | None:
        """Return the default branch as it was then, or None if history does not reach so far."""
        commit = next((each for each in reversed(self._log()) if each.at <= moment), None)
        return self.tree_of(commit.hash) if commit else None

    def tree_of(self, commit: str) -> Tree:
        assert self._git
        if commit not in self._trees:
            like = next(iter(self._trees.values()), None)
            self._trees[commit] = GitTree(self._git, commit, prefix=self._prefix, like=like)
        return self._trees[commit]

    @property
    def last_commit_at(self) -> datetime | None:
        return max((commit.at for commit in self._log()), default=None)

    def commits_after(self, moment: datetime) -> int:
        return sum(commit.at > moment for commit in self._log())

    def code_naming(self, word: str, moment: datetime | None = None) -> list[str] | None:
        """Return the files other than prose that hold the word, now or then. None if unknown."""
        known = [commit for commit in self._log() if not moment or commit.at <= moment]
        if not (self._git and known):
            return None
        if (key := (word, known[-1].hash)) not in self._named:
            try:
                found = self._git.text("grep", "-lIFw", "-e", *key, "--", *_NOT_PROSE)
            except RepositoryError:
                return None
            self._named[key] = [line.partition(":")[2] for line in found.splitlines()]
        return self._named[key]

    def once_had(self, path: str) -> bool:
        return bool(self._log(path))

    def turning_points(
        self, paths: Sequence[str], holds: Callable[[Tree], bool], after: datetime
    ) -> Iterator[Commit]:
        """Yield each later commit to these paths that made `holds` true."""
        before = self.tree_at(after)
        held = holds(before) if before else True
        for commit in self._log(*paths) if before and paths else ():
            if commit.at > after:
                was, held = held, holds(self.tree_of(commit.hash))
                if held and not was:
                    yield commit

    def written_on(self, path: str, line: int) -> datetime | None:
        """Return when a line of the default branch was last changed."""
        if path not in self._dates and self._git and self._git.head:
            told = self._git.ask("blame", "--line-porcelain", "-w", self._git.head, "--", path)
            seconds = re.findall(r"(?m)^committer-time (\d+)$", told or "")
            self._dates[path] = [datetime.fromtimestamp(int(each), UTC) for each in seconds]
        return next(iter(self._dates.get(path, [])[line - 1 : line]), None)

    def _log(self, *paths: str) -> list[Commit]:
        """Return the default branch's own commits that changed any of the paths, oldest first."""
        if paths not in self._logs and self._git and self._git.head:
            asked = ("log", "--first-parent", "--reverse", "--format=%H %ct", self._git.head)
            try:
                rows = map(
                    str.split, self._git.text(*asked, "--", *paths, env=_LITERAL).splitlines()
                )
            except RepositoryError:  # Git refuses some paths, such as one outside the repository.
                return []
            self._logs[paths] = [Commit(h, datetime.fromtimestamp(int(t), UTC)) for h, t in rows]
        return self._logs.get(paths, [])

    @cached_property
    def _git(self) -> Repository | None:
        return Repository.holding(self._folder, self._default_branch)

    @cached_property
    def _prefix(self) -> str:
        folder = self._folder.resolve()
        is_inside = self._git and self._git.root in folder.parents
        return folder.relative_to(self._git.root).as_posix() if self._git and is_inside else ""
