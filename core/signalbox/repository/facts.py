"""What the repository shows of a problem's cause. Only positive evidence counts."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from signalbox.model.observation import CauseKind, Remedy
from signalbox.model.words import listed
from signalbox.repository import manifests
from signalbox.repository.checkout import Checkout
from signalbox.repository.trees import Tree

_HOOK_FILES = (".claude/settings.json", ".codex/hooks.json")


class CauseCheck(NamedTuple):
    paths: list[str]
    """The files that decide it."""
    is_gone: Callable[[Tree], bool]
    sentence: str
    """What is so once it has gone."""
    needs_history: bool = False
    """Whether the cause may never have been in the repository, so that absence proves nothing."""


def cause_check(tree: Tree, remedy: Remedy) -> CauseCheck | None:
    """Return how to tell whether the cause has gone, if the repository can show that."""
    name, names = remedy.name or "", remedy.names[:1]
    spans = listed([f"`{each}`" for each in names])
    if not name or name.startswith(("/", "~", "$", "..")):
        return None
    if remedy.kind is CauseKind.NO_SUCH_SCRIPT and remedy.forms:
        runner = remedy.forms[0].partition(" ")[0]
        return CauseCheck(
            manifests.manifests_for(tree, runner, remedy.folder),
            lambda at: name in (manifests.scripts_of(at, runner, remedy.folder) or ()),
            f"The repository has {spans} now",
        )
    if remedy.kind is CauseKind.NO_SUCH_PATH:
        return CauseCheck([name], lambda at: at.exists(name), f"The repository has `{name}` now")
    if remedy.rule == "git-ignored":
        return CauseCheck(
            manifests.ignore_files_for(name),
            lambda at: not manifests.is_ignored(at, name),
            f"Git no longer ignores `{name}`",
            needs_history=True,
        )
    if remedy.kind is CauseKind.HOOK_CRASH:
        return CauseCheck(
            list(_HOOK_FILES),
            lambda at: not any(name.encode() in (at.read(path) or b"") for path in _HOOK_FILES),
            f"`{name}` is no longer one of the repository's hooks",
            needs_history=True,
        )
    return None


def why_gone(checkout: Checkout, remedy: Remedy, last_hit: datetime) -> str | None:
    """Return a sentence if the repository no longer has the problem's cause."""
    check = cause_check(checkout.tree, remedy)
    if not check or not check.is_gone(checkout.tree):
        return None
    if check.needs_history and (not (then := checkout.tree_at(last_hit)) or check.is_gone(then)):
        return None
    return check.sentence
