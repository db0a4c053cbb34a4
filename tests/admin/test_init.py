import gzip
import json
import re
import shlex
import shutil
import tomllib
from fnmatch import fnmatch
from pathlib import Path

import pytest

import signalbox.admin
from signalbox.settings import load_settings
from tests.support.transcripts import jsonl, ran, write_sessions

THEIR_HOOK = {"matcher": "", "hooks": [{"type": "command", "command": "./notify.sh"}]}
THEIR_SERVER = {"command": "wiki-server"}
THEIR_CODEX = '# Ours.\nmodel = "x"\n\n[mcp_servers.wiki]\ncommand = "wiki-server"\n'
RELEASED = Path(__file__).with_name("first_release_init.json.gz")


def files_of(box):
    paths = (path for path in box.path.rglob("*") if ".signalbox" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def read(box, name):
    return json.loads((box.path / name).read_text(encoding="utf-8-sig"))


@pytest.fixture
def project(box):
    settings = {"permissions": {"allow": ["Read"]}, "hooks": {"Stop": [THEIR_HOOK]}}
    windows_text = json.dumps(settings, indent=4).replace("\n", "\r\n")
    box.write(".claude/settings.json", windows_text.encode("utf-8-sig"))
    box.write(".mcp.json", {"mcpServers": {"wiki": THEIR_SERVER}})
    box.write("signalbox.toml", '# Ours.\nwindow = "3d"\n')
    box.write(".codex/config.toml", THEIR_CODEX)
    box.write(".codex/hooks.json", {"hooks": {"Stop": [THEIR_HOOK]}})
    (box.path / ".github/hooks").mkdir(parents=True)
    return box


def codex_settings(box):
    return tomllib.loads((box.path / ".codex/config.toml").read_text())


def mentions(box):
    files = {path: data for path, data in files_of(box).items() if data}
    return sorted(path.name for path, data in files.items() if b"signalbox" in data.lower())


def test_init_keeps_what_is_there_and_undo_restores_every_byte(project):
    before = files_of(project)
    project.json("init", "--yes")
    project.json("init", "--yes", "--judge", "ollama:small")
    settings = read(project, ".claude/settings.json")
    theirs, ours = settings["hooks"]["Stop"]
    assert (theirs, settings["permissions"]["allow"][0]) == (THEIR_HOOK, "Read")
    assert ours["hooks"][0]["command"].endswith("signalbox-hook")
    servers = read(project, ".mcp.json")["mcpServers"]
    assert (servers["wiki"], servers["signalbox"]["args"]) == (THEIR_SERVER, ["mcp"])
    assert (project.path / "signalbox.toml").read_text().startswith('# Ours.\nwindow = "3d"\n')
    codex_lines = (project.path / ".codex/config.toml").read_text().splitlines()
    assert set(THEIR_CODEX.splitlines()) < set(codex_lines)
    assert codex_settings(project)["mcp_optional_startup_grace_ms"] == 10_000
    assert codex_settings(project)["mcp_servers"]["signalbox"]["args"] == ["mcp"]
    assert read(project, ".codex/hooks.json")["hooks"]["Stop"] == [theirs, ours]
    [copilots] = read(project, ".github/hooks/signalbox.json")["hooks"]["UserPromptSubmit"]
    assert copilots["bash"].endswith("signalbox-hook --agent copilot")
    assert load_settings(project.path).judge.model == "ollama:small"
    assert project.json("init", "--yes")["changed"] == []
    project.json("init", "--undo", "--yes")
    assert files_of(project) == before


def test_nothing_changes_without_a_yes(project):
    before = files_of(project)
    assert '+    "signalbox": {' in project.cli("init", "--dry-run").stdout
    assert project.cli("init").exit_code == 1
    assert files_of(project) == before


def test_undo_keeps_what_was_edited_afterwards(project):
    project.json("init", "--yes")
    project.write(".claude/settings.json", read(project, ".claude/settings.json") | {"model": "x"})
    project.write(".claude/skills/signalbox/SKILL.md", "Our own words")
    assert project.json("init", "--undo", "--yes")["kept"] == [".claude/skills/signalbox/SKILL.md"]
    settings = read(project, ".claude/settings.json")
    assert (settings["model"], settings["hooks"]) == ("x", {"Stop": [THEIR_HOOK]})


def test_undo_takes_out_only_our_part_of_files_that_were_edited_between_two_runs(project):
    project.json("init", "--yes", "--no-allow")
    settings = read(project, ".claude/settings.json")
    settings["hooks"]["Stop"][1]["hooks"] += THEIR_HOOK["hooks"]
    project.write(".claude/settings.json", settings)
    project.json("init", "--yes")
    codex = (project.path / ".codex/config.toml").read_text()
    project.write(".codex/config.toml", f"{codex}\n[features]\nhooks = true\n")
    project.json("init", "--undo", "--yes")
    assert mentions(project) == []
    assert read(project, ".claude/settings.json") == {
        "permissions": {"allow": ["Read"]},
        "hooks": {"Stop": [THEIR_HOOK, {"hooks": THEIR_HOOK["hooks"]}]},
    }
    assert codex_settings(project) == tomllib.loads(THEIR_CODEX) | {"features": {"hooks": True}}


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_what_the_first_release_wrote_is_brought_up_to_date_and_undone(box, is_upgraded):
    record = json.loads(gzip.decompress(RELEASED.read_bytes()))
    for path, _, written in record:
        box.write(path, bytes.fromhex(written))
    box.write(".signalbox/init.json", record)
    if is_upgraded:
        shutil.rmtree(box.path / ".claude/skills/signalbox")  # As the changelog says to.
        assert ".claude/skills/signalbox/SKILL.md" in box.json("init", "--yes")["changed"]
        assert len(read(box, ".claude/settings.json")["hooks"]["Stop"]) == 1
    box.json("init", "--undo", "--yes")
    left = [path.name for path in files_of(box)]
    assert left == ([".claude", "skills"] if is_upgraded else [])  # Those were empty at the time.


def test_wiring_that_a_person_did_by_hand_outlives_an_undo(box):
    box.write(".mcp.json", {"mcpServers": {"signalbox": {"command": "signalbox", "args": ["mcp"]}}})
    before = files_of(box)
    for arguments in ([], [], ["--undo"], ["--undo"]):
        box.json("init", "--yes", *arguments)
    assert files_of(box) == before


@pytest.mark.parametrize(
    ("trace", "agents"),
    [
        (".github/workflows/ci.yml", ["claude"]),
        ("AGENTS.md", ["claude", "codex"]),
        (".github/copilot-instructions.md", ["claude", "copilot"]),
    ],
)
def test_agents_are_found_by_their_files_and_a_second_run_finds_no_more(box, trace, agents):
    box.write(trace, "")
    assert box.json("init", "--yes")["agents"] == agents
    assert box.json("init", "--yes")["changed"] == []


def test_an_agent_is_found_by_its_past_sessions(box):
    for name, folder in (("ours", box.path), ("theirs", box.path.parent)):
        start = {"type": "session_meta", "payload": {"id": name, "cwd": str(folder)}}
        box.write(Path.home() / ".codex/sessions/2026/rollout-a.jsonl", jsonl([start]))
        assert ("codex" in box.json("init", "--dry-run")["agents"]) == (name == "ours")


def test_past_sessions_are_scanned(box):
    write_sessions(box, *([ran("jq .", "bash: jq: command not found", True)] for _ in range(3)))
    done = box.cli("init", "--yes", "--transcripts", box.path / "projects")
    assert f"{box.entry().entry_id}  jq is not installed" in done.stdout


def test_one_agent_can_be_named(box):
    assert not any(".claude" in p for p in box.json("init", "--yes", "--agent", "Codex")["changed"])
    assert "claude, codex, copilot" in box.cli("init", "--agent", "cursor").stderr


def test_the_allow_rules_cover_signalling_and_nothing_that_decides(project):
    project.json("init", "--yes", "--no-allow")
    assert read(project, ".claude/settings.json")["permissions"] == {"allow": ["Read"]}
    assert "tools" not in codex_settings(project)["mcp_servers"]["signalbox"]
    project.json("init", "--yes")
    rules = read(project, ".claude/settings.json")["permissions"]["allow"]
    wanted = ["signal blocked Why", "known jq", "escalations wait r1 --timeout 10m"]
    refused = ["signals list", "escalations answer r1 Yes", "proposals approve p1", "init --undo"]
    allowed = [
        c for c in wanted + refused if any(fnmatch(f"Bash(signalbox {c})", r) for r in rules)
    ]
    assert allowed == wanted
    tools = codex_settings(project)["mcp_servers"]["signalbox"]["tools"]
    assert ("read_answer" in tools, "judge_answers" in tools) == (True, False)


@pytest.mark.parametrize("name", [".github/mcp.json", ".mcp.json"])
def test_copilots_servers_stay_in_its_sight(box, name):
    box.write(name, {"wiki": THEIR_SERVER})
    box.json("init", "--yes", "--agent", "copilot")
    servers = read(box, ".mcp.json")
    assert list(servers.get("mcpServers", servers)) == ["wiki", "signalbox"]


@pytest.mark.parametrize(
    "theirs",
    [
        'mcp_servers.wiki.command = "w"\nmodel = "x"\n',
        'mcp_servers = { wiki = { command = "w" } }\nmodel = "x"\n',
        '[mcp_servers.a]\ncommand = "a"\n[features]\nx = true\n[mcp_servers.b]\ncommand = "b"',
    ],
    ids=["dotted", "inline", "scattered"],
)
def test_codexs_settings_mean_the_same_however_they_are_laid_out(box, theirs):
    box.write(".codex/config.toml", theirs)
    box.json("init", "--yes")
    settings = codex_settings(box)
    ours = settings["mcp_servers"].pop("signalbox"), settings.pop("mcp_optional_startup_grace_ms")
    assert (settings, len(ours[0]["tools"])) == (tomllib.loads(theirs), 5)
    assert box.json("init", "--yes")["changed"] == []
    (box.path / ".signalbox/init.json").unlink()
    box.json("init", "--undo", "--yes")
    assert codex_settings(box) == tomllib.loads(theirs)


def test_a_file_in_place_of_an_agents_folder_stops_everything(project):
    shutil.rmtree(project.path / ".codex")
    project.write(".codex", "")
    before = files_of(project)
    assert ".codex is a file" in project.cli("init", "--yes").stderr
    assert files_of(project) == before


@pytest.mark.parametrize("content", ["{", "[]", '{"mcpServers": []}'])
def test_a_file_that_cannot_be_read_stops_everything(project, content):
    project.write(".mcp.json", content)
    before = files_of(project)
    done = project.cli("init", "--yes")
    assert (done.exit_code, ".mcp.json" in done.stderr, files_of(project)) == (1, True, before)


def test_the_commands_that_the_templates_teach_work_and_their_tools_exist(box):
    box.json("init", "--yes")
    templates = Path(signalbox.admin.__file__).with_name("templates").glob("*.md")
    blocks = [
        b for t in templates for b in re.findall(r"```sh\n(.*?)```", t.read_text(), re.DOTALL)
    ]
    for block in blocks:
        box.json(*shlex.split(block.replace("\\\n", ""))[1:])
    assert box.json("ingest", box.path / "desks")["accepted"] == len(blocks) == 2
    assert box.json("probe", box.path)["findings"] == []
