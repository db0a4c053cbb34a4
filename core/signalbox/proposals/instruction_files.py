"""Which of a repository's instruction files each agent reads."""

import posixpath
import re
from collections.abc import Iterable

from signalbox.proposals.targets import places
from signalbox.repository.trees import Tree
from signalbox.settings.proposals import Drafts
from signalbox.textfiles import decode_text

_SHARED = "AGENTS.md"
_CLAUDES = ("CLAUDE.md", ".claude/CLAUDE.md")
_COPILOTS = ".github/copilot-instructions.md"
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`")
_IMPORT = re.compile(r"(?<!\S)@(\S+?)[.,;]?(?!\S)")


def files_for(tree: Tree, agents: Iterable[str], settings: Drafts) -> list[str]:
    """As few files as reach all of these agents."""
    usual = _existing(tree, settings.instruction_files)[:1]
    if "instruction_files" in settings.model_fields_set:
        return usual
    read = [files for agent in agents if (files := _read_by(tree, agent)) is not None]
    chosen: list[str] = []
    for files in sorted(filter(None, read), key=len):
        if not set(files) & set(chosen):
            chosen.append(files[0])
    return sorted(chosen) if read else usual


def _read_by(tree: Tree, agent: str) -> list[str] | None:
    """None for an agent that we do not know."""
    shared = _existing(tree, [_SHARED])[:1]
    match re.split(r"[\s_-]", agent.casefold())[0]:
        case "codex":
            return shared
        case "copilot":
            return [*shared, *_existing(tree, [_COPILOTS])]
        case "claude":
            own = _existing(tree, _CLAUDES)
            reads_shared = not own or any(set(shared) & _imports(tree, path) for path in own)
            return [*shared, *own] if reads_shared else own
        case _:
            return None


def _existing(tree: Tree, names: Iterable[str]) -> list[str]:
    """A link counts as the file that it names, if that is an instruction file too."""
    known = places(tree, (_SHARED, *_CLAUDES, _COPILOTS))
    paths = places(tree, names)
    real = (target if (target := tree.link_target(p)) in known else p for p in paths)
    return [path for path in dict.fromkeys(real) if path and tree.is_file(path)]


def _imports(tree: Tree, path: str) -> set[str]:
    prose = _CODE.sub("", decode_text(tree.read(path) or b""))
    folder = posixpath.dirname(path)
    return {posixpath.normpath(posixpath.join(folder, name)) for name in _IMPORT.findall(prose)}
