"""Finds the file that a fix belongs in. A skill's name is looked up, and never made a path."""

from collections.abc import Iterable

from signalbox.proposals.trees import Tree

SKILL_FOLDERS = (".claude/skills", ".github/skills", ".agents/skills", "skills")
SKILL_FILE = "SKILL.md"


def skill_file(tree: Tree, skill: str, configured: str | None = None) -> str | None:
    """`configured` is the skill's `path` setting: its file, or the folder that holds it."""
    if configured:
        return next(filter(None, (_file_at(tree, p) for p in _places(tree, [configured]))), None)
    wanted = (skill.casefold(), f"{skill.casefold()}.md")
    for folder in _places(tree, SKILL_FOLDERS):
        for name in tree.names(folder):
            if name.casefold() in wanted and (found := _file_at(tree, f"{folder}/{name}")):
                return found
    return None


def instruction_file(tree: Tree, candidates: Iterable[str]) -> str | None:
    return next(filter(tree.is_file, _places(tree, candidates)), None)


def new_skill_file(tree: Tree, name: str) -> str | None:
    """Where a skill of this name would go: beside the others, if there are any."""
    usual = [tree.under_home(folder) for folder in SKILL_FOLDERS]
    folders = [*filter(tree.is_folder, _places(tree, SKILL_FOLDERS)), *usual]
    return next(filter(tree.can_create, (f"{f}/{name}/{SKILL_FILE}" for f in folders)), None)


def _places(tree: Tree, paths: Iterable[str]) -> list[str]:
    """Each path under the home, then each at the root of the repository."""
    written = [path.replace("\\", "/").removeprefix("./").rstrip("/") for path in paths]
    relative = [path for path in written if not path.startswith("/")]
    return list(dict.fromkeys([*map(tree.under_home, relative), *relative]))


def _file_at(tree: Tree, path: str) -> str | None:
    inside = [f"{path}/{name}" for name in tree.names(path) if name.upper() == SKILL_FILE.upper()]
    return next(filter(tree.is_file, [path, *inside]), None)
