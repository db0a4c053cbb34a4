"""A local git repository, through git's plumbing: no working tree or index is ever touched."""

import os
import subprocess
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

from signalbox.errors import RepositoryError
from signalbox.model.proposal import BRANCH_PREFIXES, Destination
from signalbox.repository.trees import Node, Tree

_SECONDS = 120
# Inside a git hook these name another repository, or the person's own index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_OPTIONS = ("core.fsmonitor=false", "core.splitIndex=false", "log.showSignature=false")
_USUAL_BRANCHES = ("main", "master", "trunk")


class Repository:
    def __init__(self, root: Path, default_branch: str | None = None) -> None:
        self.root = root
        self._configured_branch = default_branch

    @classmethod
    def holding(cls, folder: Path, default_branch: str | None = None) -> Self | None:
        """None if the folder is in no repository, or is ignored by the one around it."""
        here = cls(folder)
        root = here.ask("rev-parse", "--show-toplevel")
        if not root or (Path(root) != folder.resolve() and here.ask("check-ignore", ".")):
            return None
        return cls(Path(root), default_branch)

    def run(self, *args: str, data: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        options = [part for option in _OPTIONS for part in ("-c", option)]
        try:
            done = subprocess.run(
                ["git", "-C", str(self.root), *options, *args],
                input=data,
                env={**inherited, **(env or {})},
                capture_output=True,
                timeout=_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise RepositoryError(f"git could not be run: {error}") from None
        finds_nothing = args[0] == "grep" and done.returncode == 1
        if done.returncode and not finds_nothing:
            cause = " ".join(done.stderr.decode(errors="replace").split())
            raise RepositoryError(f"git {args[0]} failed in {self.root}: {cause}")
        return done.stdout

    def text(self, *args: str, data: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        return os.fsdecode(self.run(*args, data=data, env=env)).strip()

    def ask(self, *args: str) -> str | None:
        """The answer to a question that may have none."""
        try:
            return self.text(*args) or None
        except RepositoryError:
            return None

    def commit_at(self, ref: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")

    @cached_property
    def default_branch(self) -> str | None:
        """None in a repository that has no commit yet."""
        if self._configured_branch:
            if not self.commit_at(f"refs/heads/{self._configured_branch}"):
                raise RepositoryError(
                    f"`proposals.default_branch` is {self._configured_branch}, "
                    f"and {self.root} has no such branch."
                )
            return self._configured_branch
        branches = self.text("for-each-ref", "--format=%(refname:strip=2)", "refs/heads").split()
        remote = self.ask("symbolic-ref", "refs/remotes/origin/HEAD") or ""
        current = self.ask("symbolic-ref", "HEAD") or ""
        candidates = (
            remote.removeprefix("refs/remotes/origin/"),
            *_USUAL_BRANCHES,
            current.removeprefix("refs/heads/"),
        )
        theirs = [name for name in branches if not name.startswith(BRANCH_PREFIXES)]
        return next((name for name in candidates if name in theirs), None)

    @cached_property
    def head(self) -> str | None:
        """The default branch's commit, as it was when first asked."""
        return self.default_branch and self.commit_at(f"refs/heads/{self.default_branch}")


class GitTree(Tree):
    def __init__(
        self,
        repository: Repository,
        commit: str,
        name: str | None = None,
        prefix: str = "",
        like: "GitTree | None" = None,
    ) -> None:
        """It shares what was read with `like`, another commit, since objects go by their hashes."""
        super().__init__(commit, Destination(via="git", repository=name), prefix)
        self._repository = repository
        if like:
            self._listings, self._contents = like._listings, like._contents

    def _list(self, key: str) -> dict[str, Node]:
        listing = os.fsdecode(self._repository.run("ls-tree", "-z", key))
        rows = (row.partition("\t") for row in listing.split("\0") if row)
        return {name: Node(about.split()[0], about.split()[2]) for about, _, name in rows}

    def _load(self, key: str) -> bytes:
        return self._repository.run("cat-file", "blob", key)
