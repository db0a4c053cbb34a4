"""A GitHub repository's default branch, read as it is needed."""

import base64

from signalbox.model.proposal import Destination
from signalbox.proposals.destinations.github_session import GitHubSession
from signalbox.repository.trees import Node, Tree


class GitHubTree(Tree):
    def __init__(self, session: GitHubSession, name: str, prefix: str = "") -> None:
        self._session, self._name = session, name
        with session.repository(name) as repository:
            self.branch = repository.default_branch
            head = repository.get_git_ref(f"heads/{self.branch}").object.sha
            self.commit = repository.get_git_commit(head)
        super().__init__(self.commit.tree.sha, Destination(via="github", repository=name), prefix)

    def _list(self, key: str) -> dict[str, Node]:
        with self._session.repository(self._name) as repository:
            items = repository.get_git_tree(key).tree
            return {item.path: Node(item.mode, item.sha) for item in items}

    def _load(self, key: str) -> bytes:
        with self._session.repository(self._name) as repository:
            return base64.b64decode(repository.get_git_blob(key).content)
