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

from signalbox.model.proposal import Kind, Proposal, State
from signalbox.model.time import now
from signalbox.proposals import bodies, diffs
from signalbox.proposals.destinations.base import Ending, Published, PublishError, commit_message
from signalbox.proposals.destinations.github_files import GitHubTree
from signalbox.proposals.destinations.github_session import Session, rate_limited_until, reason_for
from signalbox.proposals.owners import is_team

_LABEL_COLOUR = "ededed"
_CLOCK_SKEW = timedelta(days=1)
_GONE = 410


class GitHubRepository:
    def __init__(self, session: Session, name: str, files: Callable[[], GitHubTree]) -> None:
        self._session, self._name, self._files = session, name, files

    def is_started(self, proposal: Proposal) -> bool:
        with self._session.repository(self._name) as repository:
            if proposal.kind is Kind.ISSUE:
                return _find_issue(repository, proposal) is not None
            return bool(self._find_pull(repository, proposal)) or _has_branch(repository, proposal)

    def publish(self, proposal: Proposal, at: datetime) -> Published:
        with self._session.repository(self._name) as repository:
            item: Issue | PullRequest
            if proposal.kind is Kind.ISSUE:
                item = _find_issue(repository, proposal) or repository.create_issue(
                    proposal.title, proposal.body
                )
            else:
                item = self._find_pull(repository, proposal) or self._open(repository, proposal)
            notes: list[str] = []
            with _optional("The labels could not be set", notes):
                _label(repository, item, proposal.labels)
            if proposal.assignee and item.state == "open":
                with _optional(f"{proposal.assignee} could not be asked to review it", notes):
                    notes += _hand_to(item, proposal.assignee)
            return Published(item.html_url, notes=tuple(notes))

    def ending(self, proposal: Proposal) -> Ending | None:
        number = (proposal.ref or "").rpartition("/")[2]
        if not number.isdecimal():
            raise PublishError(f"{proposal.ref} is not the URL of a pull request or an issue.")
        with self._session.repository(self._name) as repository:
            if proposal.kind is Kind.ISSUE:
                return _ending_of_issue(repository.get_issue(int(number)))
            return _ending_of_pull(repository.get_pull(int(number)))

    def _find_pull(self, repository: Repository, proposal: Proposal) -> PullRequest | None:
        head = f"{self._name.partition('/')[0]}:{proposal.branch}"
        return next(iter(repository.get_pulls(state="all", head=head)), None)

    def _open(self, repository: Repository, proposal: Proposal) -> PullRequest:
        files = self._files()
        if not _has_branch(repository, proposal):
            items = []
            for change in proposal.changes:
                content = base64.b64encode(diffs.encoded(change.after, change)).decode()
                blob = repository.create_git_blob(content, "base64").sha
                items.append(
                    InputGitTreeElement(change.path, files.mode(change.path), "blob", sha=blob)
                )
            tree = repository.create_git_tree(items, files.commit.tree)
            commit = repository.create_git_commit(commit_message(proposal), tree, [files.commit])
            repository.create_git_ref(f"refs/heads/{proposal.branch}", commit.sha)
        return repository.create_pull(
            files.branch, proposal.branch, title=proposal.title, body=proposal.body
        )


def _has_branch(repository: Repository, proposal: Proposal) -> bool:
    try:
        return bool(repository.get_git_ref(f"heads/{proposal.branch}").object.sha)
    except UnknownObjectException:
        return False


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
        if isinstance(item, PullRequest):  # An issue names the team in its body.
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
        notes.append(f"{failure}: {reason_for(error)}.")


def _ending_of_pull(pull: PullRequest) -> Ending | None:
    if pull.state != "closed":
        return None
    if pull.merged_at:
        return Ending(
            State.MERGED, pull.merged_at, pull.merged_by.login if pull.merged_by else None
        )
    return Ending(State.CLOSED, pull.closed_at or now())


def _ending_of_issue(issue: Issue) -> Ending | None:
    try:
        if issue.state != "closed":
            return None
    except GithubException as error:
        if error.status != _GONE:
            raise
        return Ending(State.CLOSED, now())  # It was deleted.
    # Older servers give no reason, and closing then meant completing.
    state = State.DONE if issue.state_reason in ("completed", None) else State.CLOSED
    closer = issue.closed_by
    return Ending(state, issue.closed_at or now(), closer.login if closer else None)
