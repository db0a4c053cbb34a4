"""The scripts, targets and tasks that a folder's manifests define, and what git ignores."""

import json
import posixpath
import re
import tomllib
from collections.abc import Callable, Iterable
from contextlib import suppress

import yaml
from pathspec import GitIgnoreSpec

from signalbox.repository.trees import Tree
from signalbox.shell.steps import PACKAGE

_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_HOLD_PACKAGES = ("packages", "apps", "services", "libs", "")


def _in_package_json(text: str) -> Iterable[str]:
    return list(json.loads(text).get("scripts") or ())


def _targets(text: str) -> Iterable[str]:
    if re.search(r"(?m)^-?(?:include|import|mod) ", text):
        raise ValueError("Other files may define more.")
    heads = re.findall(r"(?m)^@?([\w][\w ./=\"'*+$-]*?)\s*:(?!=)", text)
    return [name for head in heads for name in head.split()]


def _in_mise(text: str) -> Iterable[str]:
    return list(tomllib.loads(text).get("tasks") or ())


def _in_taskfile(text: str) -> Iterable[str]:
    return list(yaml.safe_load(text).get("tasks") or ())


_MANIFESTS: dict[str, tuple[tuple[str, ...], Callable[[str], Iterable[str]]]] = {
    "npm pnpm yarn bun": (("package.json",), _in_package_json),
    "make": (("Makefile", "makefile", "GNUmakefile"), _targets),
    "just": (("justfile", "Justfile"), _targets),
    "mise": (("mise.toml", ".mise.toml"), _in_mise),
    "task": (("Taskfile.yml", "Taskfile.yaml"), _in_taskfile),
}


def manifests_for(tree: Tree, program: str, folder: str) -> list[str]:
    """Return the paths at which this runner looks. `folder` may also be a package's name."""
    names = next((its[0] for runners, its in _MANIFESTS.items() if program in runners.split()), ())
    return [posixpath.join(_folder_of(tree, folder), name) for name in names]


def scripts_of(tree: Tree, program: str, folder: str = "") -> set[str] | None:
    """Return what this runner can run there, or None if the repository does not show it."""
    read = next((its[1] for runners, its in _MANIFESTS.items() if program in runners.split()), None)
    if program == "mise" and any(map(tree.is_folder, ("mise-tasks", ".mise-tasks", ".mise"))):
        return None  # Each file in those is a task too.
    for path in manifests_for(tree, program, folder):
        if read and (data := tree.read(path)) is not None:
            with suppress(ValueError, AttributeError, TypeError, yaml.YAMLError):
                return set(read(data.decode("utf-8-sig")))
    return None


def ignore_files_for(path: str) -> list[str]:
    parts = path.strip("/").split("/")
    return [posixpath.join(*parts[:depth], ".gitignore") for depth in range(len(parts))]


def is_ignored(tree: Tree, path: str) -> bool:
    """Whether the committed ignore files name this file or folder."""
    for file in ignore_files_for(path):
        lines = (tree.read(file) or b"").decode("utf-8-sig", "replace").splitlines()
        inside = path.removeprefix(posixpath.dirname(file)).strip("/")
        with suppress(ValueError):
            if any(map(GitIgnoreSpec.from_lines(lines).match_file, (inside, f"{inside}/"))):
                return True
    return False


def _folder_of(tree: Tree, folder: str) -> str:
    if not folder or tree.is_folder(folder):
        return folder
    for inside in (
        f"{top}/{name}".lstrip("/") for top in _HOLD_PACKAGES for name in tree.names(top)
    ):
        with suppress(ValueError, AttributeError):
            if json.loads(tree.read(f"{inside}/package.json") or b"{}").get("name") == folder:
                return inside
    return folder


def script_that_runs(tree: Tree, command: str, folder: str = "") -> str | None:
    """Return the way to call the package script whose whole body is this command."""
    with suppress(ValueError, AttributeError):
        manifest = json.loads(tree.read(posixpath.join(folder, "package.json")) or b"{}")
        runner = manifest.get("packageManager", "").partition("@")[0] or next(
            (name for lock, name in _LOCK_FILES.items() if tree.is_file(lock)), "npm"
        )
        for name, body in manifest.get("scripts", {}).items():
            if body == command and re.fullmatch(r"[\w:-]+ \w+", f"{name} {runner}"):
                return f"{runner} run {name}"
    return None


def body_of(tree: Tree, manifest: str, name: str) -> str | None:
    """Return what a package script runs."""
    with suppress(ValueError, LookupError, TypeError):
        return str(json.loads(tree.read(manifest) or b"")["scripts"][name])
    return None


def leaves_out(tree: Tree, name: str, packages: Iterable[str]) -> bool:
    """Whether the top folder's script names the packages that it runs in, and not all of these."""
    named = PACKAGE.findall(body_of(tree, "package.json", name) or "")
    if not named or any(re.search(r"[*!]|\.\.\.", each) for each in named):
        return False
    covered = {posixpath.basename(each.strip("\"'/")) for each in named}
    return not covered.issuperset(map(posixpath.basename, packages))
