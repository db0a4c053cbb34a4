"""The file that a fix goes to."""

import pytest

from signalbox.proposals.files.instruction_files import files_for
from signalbox.proposals.files.skill_files import skill_file
from signalbox.repository.trees import FolderTree
from signalbox.settings.proposals import Drafts

COPILOTS = ".github/copilot-instructions.md"
SKILLS = {
    "skills/backend/deps/SKILL.md": "",
    "skills/backend/deps/references/notes.md": "",
    "skills/backend/lint/SKILL.md": "",
    "skills/frontend/lint/SKILL.md": "",
    "plugins/release/skills/tag/SKILL.md": "",
    "plugins/release/commands/ship.md": "",
    "tools/desk/skills/triage/SKILL.md": "",
    ".claude-plugin/marketplace.json": '{"plugins": [{"name": "help", "source": "./tools/desk"}]}',
    ".claude/commands/audit.md": "",
    ".claude/commands/db/seed.md": "",
}


def tree_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return FolderTree(folder)


@pytest.mark.parametrize(
    ("skill", "path"),
    [
        ("deps", "skills/backend/deps/SKILL.md"),
        ("tag", "plugins/release/skills/tag/SKILL.md"),
        ("release:tag", "plugins/release/skills/tag/SKILL.md"),
        ("release:ship", "plugins/release/commands/ship.md"),
        ("help:triage", "tools/desk/skills/triage/SKILL.md"),
        ("/audit", ".claude/commands/audit.md"),
        ("db:seed", ".claude/commands/db/seed.md"),
        ("stranger:deps", None),
        ("lint", None),
        ("notes", None),
    ],
)
def test_a_skill_is_found_in_categories_plugins_and_commands(tmp_path, skill, path):
    assert skill_file(tree_of(tmp_path, SKILLS), skill) == path


@pytest.mark.parametrize(
    ("files", "agents", "expected"),
    [
        ({"AGENTS.md": ""}, ["claude-code"], ["AGENTS.md"]),
        ({"AGENTS.md": "", "CLAUDE.md": "See `@AGENTS.md`"}, ["claude-code"], ["CLAUDE.md"]),
        ({"AGENTS.md": "", "CLAUDE.md": "@AGENTS.md"}, ["claude-code", "codex"], ["AGENTS.md"]),
        ({"AGENTS.md": "", ".claude/CLAUDE.md": "@../AGENTS.md"}, ["claude-code"], ["AGENTS.md"]),
        ({"AGENTS.md": "", "CLAUDE.md": ""}, ["claude-code", "codex"], ["AGENTS.md", "CLAUDE.md"]),
        ({"AGENTS.md": "", COPILOTS: ""}, ["copilot", "codex"], ["AGENTS.md"]),
        ({"CLAUDE.md": "", COPILOTS: ""}, ["copilot"], [COPILOTS]),
        ({"CLAUDE.md": ""}, ["codex"], []),
        ({"CLAUDE.md": ""}, ["billing-service"], ["CLAUDE.md"]),
    ],
)
def test_a_fix_goes_to_what_those_agents_read(tmp_path, files, agents, expected):
    assert files_for(tree_of(tmp_path, files), agents, Drafts()) == expected


def test_a_link_between_instruction_files_counts_and_the_setting_wins(tmp_path):
    tree = tree_of(tmp_path, {"CLAUDE.md": "", "RULES.md": ""})
    (tmp_path / "AGENTS.md").symlink_to("CLAUDE.md")
    assert files_for(tree, ["codex", "claude-code"], Drafts()) == ["CLAUDE.md"]
    assert files_for(tree, ["codex"], Drafts(instruction_files=["RULES.md"])) == ["RULES.md"]
