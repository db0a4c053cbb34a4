"""The files that a proposal may change, read alike from a folder, a git commit or GitHub."""

import os
import posixpath
from abc import ABC, abstractmethod
from pathlib import Path
from typing import NamedTuple

from signalbox.model.proposal import Destination

FOLDER = "040000"
FILE = "100644"
LINK = "120000"
_FILES = (FILE, "100755")


class Node(NamedTuple):
    mode: str
    """As git writes it."""
    key: str


class Tree(ABC):
    """Paths are followed name by name and never through a link, so none leads outside."""

    def __init__(self, root: str, destination: Destination, prefix: str = "") -> None:
        """`prefix` is the home's folder in the repository."""
        self.destination = destination
        self.prefix = prefix
        self._root = Node(FOLDER, root)
        self._listings: dict[str, dict[str, Node]] = {}
        self._contents: dict[str, bytes] = {}

    def names(self, folder: str) -> list[str]:
        return sorted(self._children(self._node(folder)))

    def exists(self, path: str) -> bool:
        return self._node(path) is not None

    def is_file(self, path: str) -> bool:
        node = self._node(path)
        return node is not None and node.mode in _FILES

    def is_folder(self, path: str) -> bool:
        node = self._node(path)
        return node is not None and node.mode == FOLDER

    def can_create(self, path: str) -> bool:
        """Whether a new file there would replace nothing, not even a link on the way to it."""
        folder = posixpath.dirname(path)
        return not self.exists(path) and (self.is_folder(folder) or self.can_create(folder))

    def mode(self, path: str) -> str:
        return (self._node(path) or Node(FILE, "")).mode

    def read(self, path: str) -> bytes | None:
        node = self._node(path)
        if node is None or node.mode not in _FILES:
            return None
        if node.key not in self._contents:
            self._contents[node.key] = self._load(node.key)
        return self._contents[node.key]

    def link_target(self, path: str) -> str | None:
        """The path that a link names, to compare with others."""
        node = self._node(path)
        if node is None or node.mode != LINK:
            return None
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), self._link(node.key)))

    def under_home(self, path: str) -> str:
        return posixpath.normpath(posixpath.join(self.prefix, path))

    def _node(self, path: str) -> Node | None:
        node: Node | None = self._root
        for name in filter(None, path.split("/")):
            node = self._children(node).get(name)
        return node

    def _children(self, node: Node | None) -> dict[str, Node]:
        if node is None or node.mode != FOLDER:
            return {}
        if node.key not in self._listings:
            self._listings[node.key] = self._list(node.key)
        return self._listings[node.key]

    def _link(self, key: str) -> str:
        return os.fsdecode(self._load(key))

    @abstractmethod
    def _list(self, key: str) -> dict[str, Node]: ...

    @abstractmethod
    def _load(self, key: str) -> bytes: ...


class FolderTree(Tree):
    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder), Destination())

    def _list(self, key: str) -> dict[str, Node]:
        try:
            found = [item for item in os.scandir(key) if item.name != ".git"]
        except OSError:
            return {}
        return {item.name: Node(_mode_of(item), item.path) for item in found}

    def _load(self, key: str) -> bytes:
        return Path(key).read_bytes()

    def _link(self, key: str) -> str:
        return Path(key).readlink().as_posix() if Path(key).is_symlink() else ""


def _mode_of(item: os.DirEntry[str]) -> str:
    if item.is_dir(follow_symlinks=False):
        return FOLDER
    return FILE if item.is_file(follow_symlinks=False) else LINK
