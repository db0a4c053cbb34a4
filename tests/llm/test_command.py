import json
import sys

import pytest

from signalbox.llm import LanguageModelError, connect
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
    assert json.loads(running(REPORT).complete("naïve $HOME")) == {
        "prompt": "naïve $HOME",
        "files": [],
        "ours": {"SIGNALBOX_NO_HOOKS": "1"},
        "flags": [],
    }


def test_a_known_agent_is_run_without_tools(tmp_path):
    stand_in = tmp_path / "my tools" / "claude"
    stand_in.parent.mkdir()
    stand_in.write_text(f"#!{sys.executable}{REPORT}")
    stand_in.chmod(0o755)
    reply = connect(Settings(judge={"command": f"'{stand_in}' -p"})).complete("hi")
    assert json.loads(reply)["flags"][:4] == ["-p", "--tools", "", "--strict-mcp-config"]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("raise SystemExit('not signed in')", "status 1: not signed in"),
        ("pass", "printed nothing"),
        ("import time; time.sleep(60)", "within 1s"),
    ],
)
def test_a_failure_names_its_cause(script, cause):
    timeout = "1s" if "sleep" in script else "1m"
    with pytest.raises(LanguageModelError, match=cause):
        running(script, timeout=timeout).complete("hi" * 100_000)


def test_a_missing_program(tmp_path):
    with pytest.raises(LanguageModelError, match="not found"):
        connect(Settings(judge={"command": [str(tmp_path / "absent")]})).complete("hi")
