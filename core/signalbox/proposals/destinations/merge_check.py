"""Whether a branch's change has reached the default branch, by a merge, a rebase or a squash."""

import os
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from signalbox.model.proposal import FileChange, Proposal
from signalbox.proposals.destinations.base import trailer
from signalbox.repository.git import GitTree, Repository
from signalbox.textfiles import decode_text

_LITERAL = {"GIT_LITERAL_PATHSPECS": "1"}


def landed_at(git: Repository, head: str, proposal: Proposal, tip: str | None) -> datetime | None:
    """`head` is the default branch's commit, and `tip` the branch's, if it is known."""
    base = proposal.base if proposal.base and git.commit_at(proposal.base) else None
    since = f"{base}..{head}" if base else head
    mark = trailer(proposal.proposal_id)
    if marked := git.text("rev-list", "-F", f"--grep={mark}", since).split():
        return _arrival(git, marked[-1], head)

    # A squash with a message of its own leaves only the lines. They may have been amended on the
    # branch, and a restored database knows no others.
    commit = _first_holding(git, base, head, proposal.changes) if base else None
    if not commit and tip and (fork := git.ask("merge-base", tip, head)):
        if fork == tip and tip != base:
            return _arrival(git, tip, head)
        commit = _first_holding(git, fork, head, _changes_between(git, fork, tip))
    return _time_of(git, commit) if commit else None


def _arrival(git: Repository, commit: str, head: str) -> datetime:
    """When the commit became part of the default branch, which a merge commit dates."""
    descendants = {commit, *git.text("rev-list", "--ancestry-path", f"{commit}..{head}").split()}
    mainline = git.text("rev-list", "--first-parent", "--reverse", head, "--not", f"{commit}^@")
    landing = next(each for each in mainline.split() if each in descendants)
    committed = _time_of(git, landing)
    if landing != commit:
        return committed
    # A fast-forward makes no commit, and runs from the days that the branch waited must not count
    # against the fix. Only the reflog knows when that was.
    moved = _first_moved_to(git, descendants)
    return max(moved or committed, committed)


def _first_moved_to(git: Repository, commits: set[str]) -> datetime | None:
    reflog = git.ask("reflog", "--date=unix", "--format=%H %gd", f"refs/heads/{git.default_branch}")
    for number, line in enumerate(reversed((reflog or "").splitlines())):
        if line.split()[0] in commits:
            seconds = int(line.rpartition("{")[2].rstrip("}"))
            # The oldest line only dates the clone.
            return datetime.fromtimestamp(seconds, UTC) if number else None
    return None


def _first_holding(
    git: Repository, base: str, head: str, changes: Sequence[FileChange]
) -> str | None:
    if not any(any(change.lines_changed()) for change in changes):
        return None
    paths = [change.path for change in changes]
    command = ("rev-list", "--first-parent", "--reverse", f"{base}..{head}", "--", *paths)
    for commit in git.text(*command, env=_LITERAL).split():
        tree = GitTree(git, commit)
        if all(_holds(tree.read(change.path), change) for change in changes):
            return commit
    return None


def _holds(data: bytes | None, change: FileChange) -> bool:
    now = change.but(before=(change.before or "").lstrip("\ufeff"), after=decode_text(data or b""))
    wanted = now.but(after=change.after.lstrip("\ufeff"))
    sides = zip(wanted.lines_changed(), now.lines_changed(), strict=True)
    return data is not None and all(Counter(ours) <= Counter(theirs) for ours, theirs in sides)


def _changes_between(git: Repository, base: str, tip: str) -> list[FileChange]:
    listing = os.fsdecode(git.run("diff-tree", "-r", "-z", "--name-only", base, tip))
    old, new = GitTree(git, base), GitTree(git, tip)
    return [
        FileChange(path=path, before=decode_text(old.read(path) or b""), after=decode_text(after))
        for path in filter(None, listing.split("\0"))
        if (after := new.read(path)) is not None
    ]


def _time_of(git: Repository, commit: str) -> datetime:
    return datetime.fromtimestamp(int(git.text("log", "-1", "--format=%ct", commit)), UTC)
