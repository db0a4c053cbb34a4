"""Runs the real agents, which `.ci/run` installs from npm, against a model on loopback."""

import json
import os
import subprocess
from pathlib import Path

import pytest


def program(name):
    if not (folder := os.environ.get("TEST_AGENTS_BIN")):
        pytest.skip("TEST_AGENTS_BIN is not set")
    return str(Path(folder, name))


def run_agent(name, url, project, home, prompt):
    arguments, variables = _SET_UP[name](url, home)
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), **variables}
    environment["npm_config_update_notifier"] = "false"
    command = [program(name), *arguments, prompt]
    done = subprocess.run(
        command, cwd=project, env=environment, input="", capture_output=True, text=True, timeout=180
    )
    assert done.returncode == 0, done.stderr


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _codex(url, home):
    provider = f'[model_providers.ours]\nname = "ours"\nbase_url = "{url}/v1"\n'
    quiet = "[analytics]\nenabled = false\n[features]\nplugins = false\n"
    _write(home / ".codex/config.toml", f'model_provider = "ours"\n{provider}{quiet}')
    return ["exec", "--sandbox", "danger-full-access"], {}


def _copilot(url, _):
    variables = {"COPILOT_PROVIDER_BASE_URL": f"{url}/v1", "COPILOT_MODEL": "scripted"}
    return ["--allow-all-tools", "--prompt"], variables | {"COPILOT_OFFLINE": "true"}


def _opencode(url, _):
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1"}}
    config = {"provider": {"ours": provider | {"models": {"scripted": {}}}}, "share": "disabled"}
    switches = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    variables = {f"OPENCODE_DISABLE_{name}": "true" for name in switches}
    variables["OPENCODE_CONFIG_CONTENT"] = json.dumps(config)
    return ["run", "--model", "ours/scripted"], variables


def _opencode2(url, home):
    arguments, variables = _opencode(url, home)
    return [*arguments, "--standalone", "--auto"], variables


def _gemini(url, home):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False},
    }
    _write(home / ".gemini/settings.json", json.dumps(settings))
    variables = {"GEMINI_API_KEY": "scripted", "GOOGLE_GEMINI_BASE_URL": url}
    variables["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    return ["--yolo", "--model", "scripted", "--prompt"], variables


_SET_UP = {"codex": _codex, "copilot": _copilot, "opencode": _opencode, "gemini": _gemini}
_SET_UP["opencode2"] = _opencode2
