"""Publishes a proposal as a pull request or an issue, and reads back how it ended.

Every step looks before it creates, because a call that failed may still have taken effect.
"""

import base64
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from github import GithubException, InputGitTreeElement, UnknownObjectException
from github.Issue import Issue
from github.PullRequest import PullRequest
from github.Repository import Repository

from signalbox.errors import RepositoryError
from signalbox.model.proposal import Proposal, ProposalKind, State
from signalbox.model.time import now
from signalbox.proposals.destinations.base import Closure, Published, commit_message
from signalbox.proposals.destinations.github_files import GitHubTree
from signalbox.proposals.destinations.github_session import (
    GitHubSession,
    rate_limited_until,
    reason_for,
)
from signalbox.proposals.files import diffs
from signalbox.proposals.wording import bodies
from signalbox.proposals.wording.bodies import is_team

_LABEL_COLOUR = "ededed"
_CLOCK_SKEW = timedelta(days=1)
_GONE = 410
_TEAM_UNSEEN = (
    "this token cannot see the organisation's teams, and a workflow's own token never can. Use an "
    "App that may read members, or let CODEOWNERS ask the team"
)


class GitHubRepository:
    def __init__(self, session: GitHubSession, name: str, files: Callable[[], GitHubTree]) -> None:
        self._session, self._name, self._files = session, name, files

    def is_started(self, proposal: Proposal) -> bool:
        with self._session.repository(self._name) as repository:
            if proposal.kind is ProposalKind.ISSUE:
                return _find_issue(repository, proposal) is not None
            branch = _branch_for(repository, proposal)
            return bool(_find_pull(repository, branch) or _tip(repository, branch))

    def publish(self, proposal: Proposal, at: datetime) -> Published:
        with self._session.repository(self._name) as repository:
            item: Issue | PullRequest
            commit = None
            if proposal.kind is ProposalKind.ISSUE:
                item = _find_issue(repository, proposal) or repository.create_issue(
                    proposal.title, proposal.body
                )
            else:
                branch = _branch_for(repository, proposal)
                item = _find_pull(repository, branch) or self._open(repository, proposal, branch)
                commit = item.head.sha
            notes: list[str] = []
            with _optional("The labels could not be set", notes):
                _label(repository, item, proposal.labels)
            if proposal.assignee and item.state == "open":
                with _optional(f"{proposal.assignee} could not be asked to review it", notes):
                    notes += _hand_to(item, proposal.assignee)
            return Published(item.html_url, commit=commit, notes=tuple(notes))

    def rebuild(self, proposal: Proposal, at: datetime) -> Published | None:
        with self._session.repository(self._name) as repository:
            branch = _branch_for(repository, proposal)
            if _tip(repository, branch) != proposal.commit:
                return None
            commit = self._commit(repository, proposal)
            url, moved = f"{repository.url}/git/refs/heads/{branch}", {"sha": commit, "force": True}
            repository.requester.requestJsonAndCheck("PATCH", url, input=moved)
            return Published(proposal.ref or "", commit=commit)

    def ending(self, proposal: Proposal) -> Closure | None:
        number = (proposal.ref or "").rpartition("/")[2]
        if not number.isdecimal():
            raise RepositoryError(f"{proposal.ref} is not the URL of a pull request or an issue.")
        with self._session.repository(self._name) as repository:
            if proposal.kind is ProposalKind.ISSUE:
                return _ending_of_issue(repository.get_issue(int(number)))
            return _ending_of_pull(repository.get_pull(int(number)))

    def _open(self, repository: Repository, proposal: Proposal, branch: str) -> PullRequest:
        if not _tip(repository, branch):
            repository.create_git_ref(f"refs/heads/{branch}", self._commit(repository, proposal))
        return repository.create_pull(
            self._files().branch, branch, title=proposal.title, body=proposal.body
        )

    def _commit(self, repository: Repository, proposal: Proposal) -> str:
        files, items = self._files(), []
        parent = (
            repository.get_git_commit(proposal.stack.commit) if proposal.stack else files.commit
        )
        for change in proposal.as_published:
            content = base64.b64encode(diffs.encoded(change.after, change)).decode()
            blob = repository.create_git_blob(content, "base64").sha
            items.append(
                InputGitTreeElement(change.path, files.mode(change.path), "blob", sha=blob)
            )
        tree = repository.create_git_tree(items, parent.tree)
        return repository.create_git_commit(commit_message(proposal), tree, [parent]).sha


def _branch_for(repository: Repository, proposal: Proposal) -> str:
    """Git keeps refs as paths, so `signalbox` and `signalbox/x` cannot both be branches."""
    usual, other = proposal.branches
    return other if _tip(repository, usual.partition("/")[0]) else usual


def _find_pull(repository: Repository, branch: str) -> PullRequest | None:
    head = f"{repository.full_name.partition('/')[0]}:{branch}"
    return next(iter(repository.get_pulls(state="all", head=head)), None)


def _tip(repository: Repository, branch: str) -> str | None:
    try:
        return repository.get_git_ref(f"heads/{branch}").object.sha
    except UnknownObjectException:
        return None


def _find_issue(repository: Repository, proposal: Proposal) -> Issue | None:
    # Not by search, whose index lags, and not by label, which GitHub may have dropped.
    since = min(proposal.drafted_at, now()) - _CLOCK_SKEW
    recent = repository.get_issues(state="all", since=since, sort="created", direction="asc")
    signature = bodies.signature(proposal.proposal_id)
    issues = (item for item in recent if item.html_url.split("/")[-2] == "issues")
    return next((issue for issue in issues if signature in (issue.body or "")), None)


def _label(repository: Repository, item: Issue | PullRequest, labels: tuple[str, ...]) -> None:
    known = {label.name.casefold() for label in repository.get_labels()}
    for name in labels:
        if name.casefold() not in known:
            repository.create_label(name, _LABEL_COLOUR)
    # PyGithub's `add_to_labels` sends a bare list, which GitHub's description no longer allows.
    url = f"{repository.url}/issues/{item.number}/labels"
    repository.requester.requestJsonAndCheck("POST", url, input={"labels": list(labels)})


def _hand_to(item: Issue | PullRequest, owner: str) -> list[str]:
    if is_team(owner):
        if isinstance(item, PullRequest):  # The body names the team too.
            item.create_review_request(team_reviewers=[owner.partition("/")[2]])
        return []
    item.add_to_assignees(owner)
    # GitHub passes over someone who cannot be assigned, and reports success.
    if owner.casefold() in (user.login.casefold() for user in item.assignees or ()):
        return []
    return [f"{owner} cannot be assigned in this repository."]


@contextmanager
def _optional(failure: str, notes: list[str]) -> Iterator[None]:
    """A refusal that no retry would cure is noted, and does not hold the proposal back."""
    try:
        yield
    except GithubException as error:
        if error.status not in (403, 404, 422) or rate_limited_until(error):
            raise
        reason = reason_for(error)
        notes.append(f"{failure}: {_TEAM_UNSEEN if 'resolve to a node' in reason else reason}.")


def _ending_of_pull(pull: PullRequest) -> Closure | None:
    if pull.state != "closed":
        return None
    if pull.merged_at:
        return Closure(
            State.MERGED, pull.merged_at, pull.merged_by.login if pull.merged_by else None
        )
    return Closure(State.CLOSED, pull.closed_at or now())


def _ending_of_issue(issue: Issue) -> Closure | None:
    try:
        if issue.state != "closed":
            return None
    except GithubException as error:
        if error.status != _GONE:
            raise
        return Closure(State.CLOSED, now())  # It was deleted.
    # Older servers give no reason, and closing then meant completing.
    state = State.DONE if issue.state_reason in ("completed", None) else State.CLOSED
    closer = issue.closed_by
    return Closure(state, issue.closed_at or now(), closer.login if closer else None)
