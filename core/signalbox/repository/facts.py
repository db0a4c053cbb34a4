"""What the repository shows of a problem's cause. Only positive evidence counts."""

import posixpath
import re
from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from signalbox.model.observation import CauseKind, Remedy
from signalbox.model.words import listed
from signalbox.repository import lint_settings, manifests
from signalbox.repository.checkout import Checkout
from signalbox.repository.trees import Tree

_HOOK_FILES = (".claude/settings.json", ".codex/hooks.json")
_HOOK_FOLDERS = (".claude/hooks", ".github/hooks", ".husky", ".githooks")
_AN_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z\d]*(?:[-_][A-Za-z\d]+)+")
_A_PATH = re.compile(r"(?:[\w.@()\[\]-]+/)+[\w.@-]*|[\w.-]+\.[a-z]{2,5}")
_RUNS_A_SCRIPT = re.compile(
    r"(?:(?P<sure>(?:npm|pnpm|yarn|bun|mise) run|make|just|task)|pnpm|yarn|bun)"
    r" (?P<name>\w[\w:-]*)(?: |$)"
)


class Fact(NamedTuple):
    exists: bool
    sentence: str
    detail: str = ""
    """More for a model, which a pull request leaves out."""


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
        runner, folders = remedy.forms[0].partition(" ")[0], remedy.folders or ("",)
        return CauseCheck(
            [path for each in folders for path in manifests.manifests_for(tree, runner, each)],
            lambda at: all(name in (manifests.scripts_of(at, runner, f) or ()) for f in folders),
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
    if remedy.kind is CauseKind.LINT_RULE:
        return CauseCheck(
            list(lint_settings.FILES),
            lambda at: lint_settings.is_turned_off(at, name),
            f"The lint rule `{name}` has been turned off",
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


def fact_about(checkout: Checkout, named: str, folder: str) -> Fact | None:
    """Return what the repository shows of a command's script or of a path, if it shows anything."""
    tree = checkout.tree
    if script := _RUNS_A_SCRIPT.match(named):
        runner, name = named.partition(" ")[0], script["name"]
        scripts = manifests.scripts_of(tree, runner, folder)
        where = next(filter(tree.is_file, manifests.manifests_for(tree, runner, folder)), "")
        if scripts is None:
            return None
        if name in scripts:
            body = manifests.body_of(tree, where, name)
            return Fact(True, f"`{where}` has `{name}`", f"It runs `{body}`" if body else "")
        # `pnpm NAME` also runs installed programs and pnpm's own commands, but none has a colon.
        is_a_script = script["sure"] or ":" in name
        is_sure = is_a_script and name not in (manifests.scripts_of(tree, runner) or ())
        return Fact(False, f"`{where}` has no `{name}`") if is_sure else None
    if not _A_PATH.fullmatch(named) or named.startswith(("..", "@")):
        return None
    if (path := posixpath.normpath(named)) == ".":
        return None
    if tree.exists(path) or tree.exists(posixpath.join(folder, path)):
        return Fact(True, f"`{named}` exists")
    if checkout.once_had(path) and not manifests.is_ignored(tree, path):
        return Fact(False, f"`{named}` has been removed")
    if checkout.has_file_called(path):
        return Fact(False, f"`{named}` is not at the top of the repository")
    return None


def fact_about_name(checkout: Checkout, name: str, last_hit: datetime) -> Fact | None:
    """Return whether the code still has a class, table or variable that it had at the last hit."""
    if not _AN_IDENTIFIER.fullmatch(name) or (files := checkout.code_naming(name)) is None:
        return None
    if files:
        return Fact(True, f"`{name}` is named in {listed([f'`{path}`' for path in files], 3)}")
    had_it = checkout.code_naming(name, last_hit)
    return Fact(False, f"`{name}` is no longer in the code") if had_it else None


def hooks_in(tree: Tree) -> list[str]:
    """Return the paths of the hooks and settings that could already enforce a rule."""
    hooks = [f"{folder}/{name}" for folder in _HOOK_FOLDERS for name in tree.names(folder)]
    rules = [f".claude/{name}" for name in tree.names(".claude") if name.startswith("hookify.")]
    return list(filter(tree.is_file, [*_HOOK_FILES, *hooks, *rules]))


def may_have_hook(tree: Tree, remedy: Remedy) -> bool:
    """Whether the repository's own settings could be behind a guard or a hook that crashed."""
    settings = b"".join(tree.read(path) or b"" for path in _HOOK_FILES).decode(errors="replace")
    if tree.is_folder(".github/hooks"):
        return True
    if remedy.kind is CauseKind.HOOK_CRASH:
        return (remedy.name or '"hooks"') in settings
    # A team may share its hooks, and leave it to each person to turn them on.
    names_it = re.compile(rf"(?<![\w-]){re.escape(remedy.name or '')}(?![\w-])".encode())
    shared = (tree.read(path) or b"" for path in hooks_in(tree) if path.startswith(".claude/hook"))
    if remedy.name and any(map(names_it.search, shared)):
        return True
    return "PreToolUse" in settings or '"deny"' in settings or '"enabledPlugins"' in settings
