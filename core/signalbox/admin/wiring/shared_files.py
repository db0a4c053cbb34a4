"""The files that more than one agent reads: skills, and `.mcp.json`."""

import json
from pathlib import Path

from signalbox.admin.wiring.agent import Part, Setup
from signalbox.admin.wiring.config_edits import Content, is_our_server, json_part, take_out

MCP_FILE = ".mcp.json"
COPILOT_MCP_FILE = ".github/mcp.json"
_TEMPLATES = Path(__file__).parents[1] / "templates"


def skills(folder: str) -> list[Part]:
    return [
        from_template(f"{folder}/signalbox/SKILL.md", "skill.md"),
        from_template(f"{folder}/signalbox-judge/SKILL.md", "judge.md"),
    ]


def from_template(path: str, name: str) -> Part:
    """A file that differs from the template is a person's own, and is left alone."""
    template = (_TEMPLATES / name).read_text(encoding="utf-8")
    return Part(
        path,
        add=lambda text: text or template,
        remove=lambda text: None if text == template else text,
    )


def mcp_json(setup: Setup) -> Part:
    def add(content: Content) -> None:
        if not content and hides_copilots_servers(setup.project):
            theirs = json.loads((setup.project / COPILOT_MCP_FILE).read_bytes())
            content["mcpServers"] = theirs.get("mcpServers", theirs)
        servers = content if _is_bare(content) else content.setdefault("mcpServers", {})
        ours = {"type": "stdio", "command": setup.signalbox, "args": ["mcp"]}
        servers.setdefault("signalbox", ours)

    def remove(content: Content) -> None:
        take_out({"bare": content} if _is_bare(content) else {}, "bare", is_our_server)
        take_out(content, "mcpServers", is_our_server)

    return json_part(MCP_FILE, add, remove)


def hides_copilots_servers(project: Path) -> bool:
    """Copilot reads its own file only while there is no `.mcp.json`."""
    return (project / COPILOT_MCP_FILE).is_file() and not (project / MCP_FILE).exists()


def _is_bare(content: Content) -> bool:
    """Copilot also takes servers with no `mcpServers` around them."""
    servers = (each for each in content.values() if isinstance(each, dict))
    return "mcpServers" not in content and any({"command", "url"} & each.keys() for each in servers)
