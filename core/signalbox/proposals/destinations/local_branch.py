"""Publishes a proposal as a branch of a local repository."""

import tempfile
from datetime import datetime
from pathlib import Path

from signalbox.errors import InvalidInputError, RepositoryError
from signalbox.model.proposal import Proposal, State
from signalbox.proposals.destinations.base import Closure, Published, commit_message
from signalbox.proposals.destinations.merge_check import landed_at
from signalbox.proposals.files import diffs
from signalbox.repository.git import GitTree, Repository

_IDENTITY = {"NAME": "Signalbox", "EMAIL": "signalbox@localhost"}


class LocalBranch:
    def __init__(self, repository: Repository) -> None:
        if not repository.head:
            raise RepositoryError(f"The git repository at {repository.root} has no default branch.")
        self._git = repository
        self._head = repository.head

    def is_started(self, proposal: Proposal) -> bool:
        return any(map(self._tip, proposal.branches))

    def publish(self, proposal: Proposal, at: datetime) -> Published:
        usual, other = proposal.branches
        # Git keeps refs as paths, so `signalbox` and `signalbox/x` cannot both be branches.
        branch = other if self._tip(other) or self._tip(usual.partition("/")[0]) else usual
        if not self._tip(branch):
            self._move(branch, self._commit(proposal, at), "", at)
        return self._published(branch)

    def rebuild(self, proposal: Proposal, at: datetime) -> Published | None:
        branch = proposal.ref or ""
        in_use = self._git.text("worktree", "list", "--porcelain").splitlines()
        if self._tip(branch) != proposal.commit or f"branch refs/heads/{branch}" in in_use:
            return None
        self._move(branch, self._commit(proposal, at), proposal.commit or "", at)
        return self._published(branch)

    def existing(self, branch: str) -> Published:
        """Someone else's branch, which has yet to be merged."""
        if not (tip := self._tip_anywhere(branch)):
            raise InvalidInputError(f"{self._git.root} has no branch called {branch!r}.")
        base = self._git.ask("merge-base", self._head, tip)
        if base == tip:
            raise InvalidInputError(
                f"{branch} has no commit that {self._git.default_branch} lacks. If the fix is in "
                "already, use `signalbox registry start` and `complete`."
            )
        return Published(branch, base, tip)

    def ending(self, proposal: Proposal) -> Closure | None:
        branch = proposal.ref or proposal.branches[0]
        tip = self._tip_anywhere(branch)
        last_known = tip or (proposal.commit and self._git.commit_at(proposal.commit))
        if at := landed_at(self._git, self._head, proposal, last_known):
            # Git keeps whole seconds, which could date the fix before its own evidence.
            is_same_second = at == proposal.drafted_at.replace(microsecond=0)
            return Closure(State.MERGED, proposal.drafted_at if is_same_second else at)
        if not tip:
            raise RepositoryError(
                f"The branch {branch} is gone, and its change is not on "
                f"{self._git.default_branch}. Mark the proposal complete, or reject it."
            )
        return None

    def _tip(self, branch: str) -> str | None:
        return self._git.ask("show-ref", "--verify", "--hash", f"refs/heads/{branch}")

    def _tip_anywhere(self, branch: str) -> str | None:
        remote = f"refs/remotes/origin/{branch.removeprefix('origin/')}"
        return self._tip(branch) or self._git.ask("show-ref", "--verify", "--hash", remote)

    def _published(self, branch: str) -> Published:
        base = self._git.ask("merge-base", self._head, f"refs/heads/{branch}")
        return Published(branch, base, self._tip(branch))

    def _move(self, branch: str, commit: str, only_from: str, at: datetime) -> None:
        ref = f"refs/heads/{branch}"
        # Publishers take turns, so a lock on this branch was left by one that was killed.
        lock = self._git.text("rev-parse", "--git-path", f"{ref}.lock")
        (self._git.root / lock).unlink(missing_ok=True)
        self._git.run("update-ref", ref, commit, only_from, env=_signed_by_us(at))

    def _commit(self, proposal: Proposal, at: datetime) -> str:
        parent = proposal.stack.commit if proposal.stack else self._head
        git, base = self._git, GitTree(self._git, parent)
        with tempfile.TemporaryDirectory() as folder:
            index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
            git.run("read-tree", parent, env=index)
            for change in proposal.as_published:
                content = diffs.encoded(change.after, change)
                blob = git.text("hash-object", "-w", "--no-filters", "--stdin", data=content)
                item = f"{base.mode(change.path)},{blob},{change.path}"
                git.run("update-index", "--add", "--cacheinfo", item, env=index)
            tree = git.text("write-tree", env=index)
        message = commit_message(proposal).encode()
        command = ("commit-tree", "--no-gpg-sign", "-p", parent, tree)
        return git.text(*command, data=message, env=_signed_by_us(at))


def _signed_by_us(at: datetime) -> dict[str, str]:
    fields = _IDENTITY | {"DATE": f"@{int(at.timestamp())} +0000"}
    return {f"GIT_{who}_{key}": fields[key] for who in ("AUTHOR", "COMMITTER") for key in fields}
