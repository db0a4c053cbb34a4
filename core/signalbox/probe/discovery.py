"""Finding the routines under a folder."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

from signalbox.paths import in_main_checkout

_SKIPPED = {".git", ".signalbox", ".venv", "__pycache__", "node_modules", "site-packages"}
_KINDS = ("agents", "commands")
_PLUGIN_FOLDER = ".claude-plugin"
# A repository's own settings can name a command as its file monitor.
_LIST_IGNORED = "git -c core.fsmonitor=false ls-files -z --others --ignored --exclude-standard"


def find_routines(root: Path) -> list[Path]:
    """What git ignores is left out, and so are linked worktrees, unless `root` is itself one."""
    if root.is_file():
        return [root]
    found, base = [], root.resolve()
    linked: set[Path] = set()
    ignored = _ignored_by_git(root)
    declared = {place for above in root.parents for place in _places_of_routines(above)}

    def is_wanted(folder: Path) -> bool:
        """Skills are often links to a shared folder. Each such folder is entered once."""
        if folder in ignored or _is_linked_worktree(folder):
            return False
        if not folder.is_symlink():
            return folder.name not in _SKIPPED
        target = folder.resolve()
        is_known = target in linked or target.is_relative_to(base) or base.is_relative_to(target)
        linked.add(target)
        return not is_known

    for name, subfolders, files in os.walk(root, followlinks=True):
        folder = Path(name)
        if folder != root and ".git" in (*subfolders, *files):
            ignored |= _ignored_by_git(folder)
        declared |= _places_of_routines(folder)
        subfolders[:] = [sub for sub in subfolders if is_wanted(folder / sub)]
        pages = (folder / file for file in files if file.lower().endswith(".md"))
        found += [page for page in pages if page not in ignored and _is_routine(page, declared)]
    return sorted(found)


def _is_routine(page: Path, declared: set[Path]) -> bool:
    name = page.name.lower()
    if name == "skill.md" or name.endswith(".agent.md"):
        return True
    return not declared.isdisjoint((page, *page.parents))


def _places_of_routines(folder: Path) -> set[Path]:
    """The files and folders of agents and commands that this folder gives Claude Code."""
    if folder.name == ".claude":
        return {folder / kind for kind in _KINDS}
    if not os.path.isdir(folder / _PLUGIN_FOLDER):
        return set()
    plugins = [(folder, _manifest(folder, "plugin.json"))]
    # A marketplace's plugins need no manifest of their own.
    for plugin in _listed(_manifest(folder, "marketplace.json").get("plugins")):
        if isinstance(plugin, dict) and isinstance(source := plugin.get("source"), str):
            plugins.append((folder / source, plugin))
    return {
        plugin_root / place
        for plugin_root, manifest in plugins
        for kind in _KINDS
        for place in (kind, *_listed(manifest.get(kind)))
        if isinstance(place, str)
    }


def _manifest(folder: Path, name: str) -> dict[str, Any]:
    try:
        content = json.loads((folder / _PLUGIN_FOLDER / name).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    return content if isinstance(content, dict) else {}


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _is_linked_worktree(folder: Path) -> bool:
    return os.path.isfile(folder / ".git") and in_main_checkout(str(folder)) != str(folder)


def _ignored_by_git(folder: Path) -> set[Path]:
    """Nothing without git, outside a repository, or when the folder itself is ignored."""
    try:
        command = [*_LIST_IGNORED.split(), "--directory"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return set()
    return {folder / os.fsdecode(name) for name in done.stdout.split(b"\0")} - {folder}
