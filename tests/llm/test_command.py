import json
import sys

import pytest
from pydantic import BaseModel

from signalbox.llm import LanguageModelError, connect
from signalbox.llm.replies import answer_in
from signalbox.settings import Settings

REPORT = """
import json, os, sys
ours = {name: value for name, value in os.environ.items() if name.startswith("SIGNALBOX_")}
prompt = sys.stdin.buffer.read().decode()
print(json.dumps({"prompt": prompt, "files": os.listdir(), "ours": ours, "flags": sys.argv[1:]}))
"""


def running(script, **settings):
    return connect(Settings(judge={"command": [sys.executable, "-c", script]} | settings))


def test_the_prompt_arrives_on_standard_input_in_an_empty_folder_with_hooks_off(
    tmp_path, monkeypatch
):
    (tmp_path / "private.txt").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SIGNALBOX_HOME", str(tmp_path))
    assert json.loads(running(REPORT).ask("naïve $HOME", BaseModel).text) == {
        "prompt": "naïve $HOME",
        "files": [],
        "ours": {"SIGNALBOX_NO_HOOKS": "1"},
        "flags": [],
    }


def agent(folder, command, script=REPORT):
    """The reply of a stand-in that has the agent's name."""
    program, _, arguments = command.partition(" ")
    stand_in = folder / "my tools" / program
    stand_in.parent.mkdir()
    stand_in.write_text(f"#!{sys.executable}\n{script}")
    stand_in.chmod(0o755)
    return connect(Settings(judge={"command": f"'{stand_in}' {arguments}"})).ask("hi", BaseModel)


@pytest.mark.parametrize(
    ("command", "present", "absent"),
    [
        ("claude -p", ["-p --tools  --disallowedTools mcp__* --safe-mode"], ["--strict", "-p -p"]),
        ("claude --output-format=text", ["-p --tools "], ["json"]),
        ("copilot", ["--silent", "--available-tools=none", "--deny-tool=shell,"], ["-p "]),
    ],
)
def test_a_known_agent_is_run_without_tools(tmp_path, command, present, absent):
    seen = json.loads(agent(tmp_path, command).text)
    flags = " ".join(seen["flags"])
    assert [each for each in present + absent if each in flags] == present
    assert seen["prompt"] == "hi"


def test_a_claude_code_that_has_no_safe_mode_still_gets_no_mcp_servers(tmp_path):
    old = """import sys
if "--safe-mode" in sys.argv: sys.exit("error: unknown option '--safe-mode'")"""
    assert (
        "--strict-mcp-config" in json.loads(agent(tmp_path, "claude", old + REPORT).text)["flags"]
    )


def printing(**fields):
    return f"print({json.dumps({'type': 'result'} | fields)!r})"


def test_claude_code_reports_its_cost(tmp_path):
    usage = {"input_tokens": 3, "cache_read_input_tokens": 900, "output_tokens": 20}
    reply = agent(tmp_path, "claude", printing(result="{}", usage=usage, total_cost_usd=0.02))
    assert (reply.text, reply.input_tokens, reply.output_tokens) == ("{}", 903, 20)
    assert reply.cost_usd == 0.02


@pytest.mark.parametrize(
    ("stop_reason", "cause"), [(None, "failed: No."), ("refusal", "refused to answer")]
)
def test_claude_codes_own_account_of_a_failure(tmp_path, stop_reason, cause):
    script = printing(result="No.", is_error=True, stop_reason=stop_reason) + "; exit(1)"
    with pytest.raises(LanguageModelError, match=cause):
        answer_in(agent(tmp_path, "claude", script), "claude")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("raise SystemExit('not signed in')", "status 1: not signed in"),
        ("pass", "empty reply"),
        ("import time; time.sleep(60)", "within 1s"),
    ],
)
def test_a_failure_names_its_cause(script, cause):
    timeout = "1s" if "sleep" in script else "1m"
    with pytest.raises(LanguageModelError, match=cause):
        answer_in(running(script, timeout=timeout).ask("hi" * 100_000, BaseModel), "it")


def test_a_missing_program(tmp_path):
    with pytest.raises(LanguageModelError, match="not found"):
        connect(Settings(judge={"command": [str(tmp_path / "absent")]})).ask("hi", BaseModel)
