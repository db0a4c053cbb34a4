"""Which of a repository's instruction files each agent reads, and which guides those link to."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from signalbox.proposals.files.protected import source_of_generated
from signalbox.proposals.files.skill_files import places
from signalbox.repository.trees import Tree
from signalbox.settings.proposals import Drafts
from signalbox.textfiles import decode_text

_SHARED, _OVERRIDE = "AGENTS.md", "AGENTS.override.md"
_CLAUDES = ("CLAUDE.md", ".claude/CLAUDE.md")
_COPILOTS, _GEMINIS = ".github/copilot-instructions.md", "GEMINI.md"
_RULE_FOLDERS = {"claude": ".claude/rules", "copilot": ".github/instructions"}
_ROUTINE_FOLDERS = (".claude/commands", ".claude/agents", ".claude/skills", ".agents/skills")
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`")
_IMPORT = re.compile(r"(?<!\S)@(\S+?)[.,;]?(?!\S)")
_GUIDE = re.compile(r"(?<![\w:/.-])[\w./-]+\.mdx?\b")
_MOST_FILES = 40
_decoded = lru_cache(maxsize=256)(decode_text)  # Every draft reads the same files.


def files_for(tree: Tree, agents: Iterable[str], settings: Drafts, folder: str = "") -> list[str]:
    """Return as few files as reach all of these agents. With `folder`, that folder's own."""
    usual = _existing(tree, settings.instruction_files, folder)[:1]
    if "instruction_files" in settings.model_fields_set:
        return _editable(tree, usual)
    read = [files for agent in agents if (files := _read_by(tree, agent, folder)) is not None]
    chosen: list[str] = []
    for files in sorted(filter(None, read), key=len):
        if not set(files) & set(chosen):
            chosen.append(files[0])
    return _editable(tree, sorted(chosen) if read else usual)


def loaded_by(tree: Tree, agents: Iterable[str], folder: str = "") -> list[str]:
    """Return every file that one of these agents loads when it works in the folder."""
    found: list[str] = []
    for agent in agents:
        parts = folder.split("/") if folder else []
        for depth in range(len(parts) + 1):
            found += _read_by(tree, agent, "/".join(parts[:depth])) or ()
        if rules := _RULE_FOLDERS.get(_family(agent)):
            found += (f"{rules}/{name}" for name in tree.names(rules) if name.endswith(".md"))
        if _family(agent) in ("claude", "gemini"):
            for path in found:  # The list grows as imports are found.
                found += sorted(p for p in _imports(tree, path) - set(found) if tree.is_file(p))
    return list(dict.fromkeys(found))[:_MOST_FILES]


def guides_linked_from(tree: Tree, paths: list[str]) -> list[str]:
    named = (guide for path in paths for guide in _guides_in(tree, path) if guide not in paths)
    return list(dict.fromkeys(named))[:_MOST_FILES]


def loaded_when_used(tree: Tree) -> list[str]:
    """Return the repository's commands, subagents and skills, which hold rules of the team too."""
    named = (f"{folder}/{name}" for folder in _ROUTINE_FOLDERS for name in tree.names(folder))
    paths = (path if path.endswith(".md") else f"{path}/SKILL.md" for path in named)
    return list(filter(tree.is_file, paths))[: 2 * _MOST_FILES]


def text_of(tree: Tree, path: str) -> str:
    return _decoded(tree.read(path) or b"")


def _guides_in(tree: Tree, path: str) -> Iterator[str]:
    for name in _GUIDE.findall(text_of(tree, path)):
        beside = posixpath.join(posixpath.dirname(path), name)
        yield from filter(tree.is_file, map(posixpath.normpath, (beside, name.lstrip("/"))))


def _family(agent: str) -> str:
    return re.split(r"[\s_-]", agent.casefold())[0]


def _read_by(tree: Tree, agent: str, folder: str) -> list[str] | None:
    """Return None for an agent that we do not know."""
    shared = _existing(tree, [_SHARED], folder)[:1]
    match _family(agent):
        case "codex":
            return _existing(tree, [_OVERRIDE], folder)[:1] or shared
        case "copilot":
            return [*shared, *_existing(tree, [_COPILOTS], folder)]
        case "opencode":
            return shared or _existing(tree, _CLAUDES[:1], folder)
        case "gemini":
            own = _existing(tree, [_GEMINIS], folder)
            is_told_to = _SHARED in text_of(tree, ".gemini/settings.json")
            return [*shared, *own] if is_told_to or _imported(tree, shared, own) else own
        case "claude":
            own = _existing(tree, _CLAUDES, folder)
            return [*shared, *own] if not own or _imported(tree, shared, own) else own
        case _:
            return None


def _existing(tree: Tree, names: Iterable[str], folder: str) -> list[str]:
    """A link counts as the Markdown page that it names."""
    wanted = places(tree, (posixpath.join(folder, name) for name in names))
    paths = (_as_spelled(tree, path) for path in wanted)
    real = (page if (page := tree.link_target(p) or "").endswith(".md") else p for p in paths)
    return [path for path in dict.fromkeys(real) if tree.is_file(path)]


def _as_spelled(tree: Tree, path: str) -> str:
    """On macOS and Windows, an agent that looks for CLAUDE.md finds claude.md too."""
    folder, name = posixpath.split(path)
    alike = [each for each in tree.names(folder) if each.casefold() == name.casefold()]
    return posixpath.join(folder, alike[0]) if alike and name not in alike else path


def _editable(tree: Tree, paths: list[str]) -> list[str]:
    """A generated file gives way to its source, or is left out if it names none."""
    sources = (source_of_generated(text_of(tree, path)) for path in paths)
    chosen = (
        path if source is None else source for path, source in zip(paths, sources, strict=True)
    )
    return [path for path in dict.fromkeys(chosen) if tree.is_file(path)]


def _imported(tree: Tree, wanted: list[str], by: list[str]) -> bool:
    return any(set(wanted) & _imports(tree, path) for path in by)


def _imports(tree: Tree, path: str) -> set[str]:
    names, folder = _IMPORT.findall(_CODE.sub("", text_of(tree, path))), posixpath.dirname(path)
    return {posixpath.normpath(posixpath.join(folder, name)) for name in names}
