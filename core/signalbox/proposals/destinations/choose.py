"""Which repository a skill lives in, and what publishes there."""

from __future__ import annotations

import re
from datetime import datetime, timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING

from signalbox.errors import RepositoryError
from signalbox.home import Home
from signalbox.model.proposal import Destination
from signalbox.model.time import format_time, parse_time
from signalbox.paths import STATE_FOLDER
from signalbox.proposals.destinations.base import Publisher
from signalbox.proposals.destinations.download import Download
from signalbox.proposals.destinations.local_branch import LocalBranch
from signalbox.repository.git import GitTree, Repository
from signalbox.repository.trees import FolderTree, Tree
from signalbox.settings.loop import SkillSettings
from signalbox.settings.proposals import repository_name
from signalbox.store import state

if TYPE_CHECKING:  # PyGithub is slow to import, and most homes never need it.
    from signalbox.proposals.destinations.github_files import GitHubTree
    from signalbox.proposals.destinations.github_session import GitHubSession

_RESUME_AT = "github_resume_at"
_GITHUB_URL = re.compile(r"https?://[^/]+/([\w-]+/[\w.-]+)/(?:pull|issues)/\d+")


class Destinations:
    """Lives for one round of work, and reads each repository as it was when first asked."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._repositories: dict[str | None, Repository | None] = {}
        self._local_trees: dict[str | None, list[Tree]] = {}
        self._github_trees: dict[str, GitHubTree] = {}

    def settings_of(self, skill: str | None) -> SkillSettings:
        return self._home.settings.skills.get(skill or "", SkillSettings())

    def trees(self, skill: str | None) -> list[Tree]:
        """Where to look for a skill's file, best first. A file that git lacks gets a patch."""
        if name := self._on_github(skill):
            return [self.github_tree(name)]
        folder = self.settings_of(skill).repository
        if folder not in self._local_trees:
            git = self._repository(folder)
            path = self._home.resolve(folder or ".")
            prefix = self._prefix(folder)
            committed = [GitTree(git, git.head, folder, prefix)] if git and git.head else []
            self._local_trees[folder] = [*committed, FolderTree(path)]
        return self._local_trees[folder]

    def for_issues(self, skill: str | None) -> Destination:
        name = self._on_github(skill) or self._home.settings.github.repository
        return Destination(via="github", repository=name) if name else Destination()

    def of_ref(self, ref: str | None, skills: tuple[str, ...] = ()) -> Destination:
        """Where a proposal was published, when a registry file is all that is left of it."""
        if url := _GITHUB_URL.fullmatch(ref or ""):
            return Destination(via="github", repository=url[1])
        if not ref or ref.startswith(f"{STATE_FOLDER}/"):
            return Destination()
        return self.holding(ref, skills)

    def holding(self, branch: str, skills: tuple[str, ...]) -> Destination:
        """The local repository of one of these skills if it has the branch, or else the home's."""
        for folder in filter(None, (self.settings_of(skill).repository for skill in skills)):
            if (git := self._repository(folder)) and git.commit_at(f"refs/heads/{branch}"):
                return Destination(via="git", repository=folder)
        return Destination(via="git")

    def publisher(self, destination: Destination) -> Publisher:
        name = destination.repository
        if destination.via == "download":
            return Download(self._home.path)
        if destination.via == "github" and name:
            from signalbox.proposals.destinations.github import GitHubRepository

            return GitHubRepository(self._session, name, partial(self.github_tree, name))
        return self.local_branch(destination)

    def local_branch(self, destination: Destination) -> LocalBranch:
        if git := self._repository(destination.repository):
            return LocalBranch(git)
        folder = self._home.resolve(destination.repository or ".")
        raise RepositoryError(f"{folder} is not in a git repository.")

    def github_tree(self, name: str) -> GitHubTree:
        from signalbox.proposals.destinations.github_files import GitHubTree

        if name not in self._github_trees:
            prefix = self._prefix(None) if name == self._home.settings.github.repository else ""
            self._github_trees[name] = GitHubTree(self._session, name, prefix)
        return self._github_trees[name]

    def _on_github(self, skill: str | None) -> str | None:
        own = self.settings_of(skill).repository
        if not own:
            return self._home.settings.github.repository
        if self._home.resolve(own).is_dir():
            return None
        try:
            return repository_name(own)
        except ValueError as error:
            raise RepositoryError(f"`skills.{skill}.repository` {error}, or a folder.") from None

    def _repository(self, folder: str | None) -> Repository | None:
        if folder not in self._repositories:
            branch = None if folder else self._home.settings.proposals.default_branch
            self._repositories[folder] = Repository.holding(
                self._home.resolve(folder or "."), branch
            )
        return self._repositories[folder]

    def _prefix(self, folder: str | None) -> str:
        git, path = self._repository(folder), self._home.resolve(folder or ".").resolve()
        is_inside = git and git.root in path.parents
        return path.relative_to(git.root).as_posix() if git and is_inside else ""

    @cached_property
    def _session(self) -> GitHubSession:
        from signalbox.proposals.destinations.github_session import GitHubSession

        with self._home.store.read() as db:
            stored = state.get(db, _RESUME_AT)
        resume_at = parse_time(stored) if stored else None
        return GitHubSession(
            self._home.settings.github, self._home.path, resume_at, self._pause_until
        )

    def _pause_until(self, moment: datetime) -> None:
        with self._home.store.write() as db:
            state.put(db, _RESUME_AT, format_time(moment + timedelta(seconds=1)))
