"""Finds a skill's file. Its name is looked up, and never made a path."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from signalbox.repository.trees import Tree

SKILL_FOLDERS = (".claude/skills", ".github/skills", ".agents/skills", "skills", ".codex/skills")
SKILL_FILE = "SKILL.md"

_COMMAND_FOLDERS = (".claude/commands",)
_PLUGIN_FOLDERS = ("plugins", ".claude/plugins")
_CATEGORY_DEPTH = 3


def skill_file(tree: Tree, skill: str, configured: str | None = None) -> str | None:
    """`configured` is the skill's `path` setting: its file, or the folder that holds it."""
    if configured:
        return next(filter(None, (_file_at(tree, p) for p in places(tree, [configured]))), None)
    whole = skill.casefold().removeprefix("/")
    own = places(tree, (*SKILL_FOLDERS, *_COMMAND_FOLDERS))
    if found := _search(tree, own, whole):
        return found
    prefix, _, name = whole.rpartition(":")
    # With a prefix, a skill of the same short name anywhere else is another skill.
    plugins = [folder for folder, its_name in _plugins(tree) if prefix in ("", its_name)]
    folders = [
        f"{plugin}/{kind}".lstrip("/") for plugin in plugins for kind in ("skills", "commands")
    ]
    folders += [f"{folder}/{sub}" for folder in own for sub in tree.names(folder) if sub == prefix]
    found_in_each = {_search(tree, [folder], name) for folder in folders} - {None}
    return found_in_each.pop() if len(found_in_each) == 1 else None


def new_skill_file(tree: Tree, name: str) -> str | None:
    """Where a skill of this name would go: beside the others, if there are any."""
    usual = [tree.under_home(folder) for folder in SKILL_FOLDERS]
    folders = [*filter(tree.is_folder, places(tree, SKILL_FOLDERS)), *usual]
    return next(filter(tree.can_create, (f"{f}/{name}/{SKILL_FILE}" for f in folders)), None)


def places(tree: Tree, paths: Iterable[str]) -> list[str]:
    """Each path under the home, then each at the root of the repository."""
    written = [path.replace("\\", "/").removeprefix("./").rstrip("/") for path in paths]
    relative = [path for path in written if not path.startswith("/")]
    return list(dict.fromkeys([*map(tree.under_home, relative), *relative]))


def _search(tree: Tree, folders: list[str], name: str) -> str | None:
    """The shallowest of that name. In two categories at once, neither is known to be the one."""
    for depth in range(_CATEGORY_DEPTH):
        inside = [f"{folder}/{child}" for folder in folders for child in tree.names(folder)]
        named = (p for p in inside if p.rpartition("/")[2].casefold() in (name, f"{name}.md"))
        if found := list(filter(None, (_file_at(tree, path) for path in named))):
            return found[0] if depth == 0 or len(found) == 1 else None
        folders = [path for path in inside if tree.is_folder(path) and not _file_at(tree, path)]
    return None


def _plugins(tree: Tree) -> Iterator[tuple[str, str]]:
    """The folder and name of each. The repository itself may be one."""
    listed = [f"{f}/{name}" for f in places(tree, _PLUGIN_FOLDERS) for name in tree.names(f)]
    for item in _manifest(tree, "", "marketplace").get("plugins") or ():
        if isinstance(item, dict) and isinstance(source := item.get("source"), str):
            yield source.removeprefix("./").strip("/."), str(item.get("name")).casefold()
    for folder in dict.fromkeys(["", tree.prefix, *listed]):
        name = _manifest(tree, folder, "plugin").get("name")
        if name or folder in listed:
            yield folder, str(name or folder.rpartition("/")[2]).casefold()


def _manifest(tree: Tree, folder: str, kind: str) -> dict[str, list[object] | str]:
    with suppress(ValueError):
        fields = json.loads(tree.read(f"{folder}/.claude-plugin/{kind}.json") or b"")
        if isinstance(fields, dict):
            return {key: value for key, value in fields.items() if isinstance(value, list | str)}
    return {}


def _file_at(tree: Tree, path: str) -> str | None:
    inside = [f"{path}/{name}" for name in tree.names(path) if name.upper() == SKILL_FILE.upper()]
    return next(filter(tree.is_file, [path, *inside]), None)
