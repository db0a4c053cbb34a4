"""Copilot CLI as a plain model.

It has no flag against saving a session, so each question gets a Copilot home that is then deleted.
"""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from signalbox.llm.contract import LanguageModelError
from signalbox.llm.program import Arguments, Finished, Program, unless_given

# The account that is signed in, and the user's own model providers.
_COPIED_FILES = ("config.json", "providers.json")
_COPIED_SETTINGS = "model autoTier effortLevel contextTier proxyUrl proxyKerberosServicePrincipal"
# By default, a session is also saved to the user's GitHub account.
_OUR_SETTINGS = {"disableAllHooks": True, "memory": False, "remoteExport": False}


def ask(program: Program, given: Arguments, prompt: str) -> Finished:
    # With `-p` it would ignore standard input. What an empty list of tools means is not stated.
    arguments = [
        *given,
        *unless_given(given, "--silent", "-s"),
        *("--no-ask-user", "--no-custom-instructions", "--disable-builtin-mcps"),
        *("--available-tools=none", "--deny-tool=shell,write,read,url,memory"),
    ]
    try:
        home = _temporary_home(program)
    except OSError as error:
        raise LanguageModelError(f"Copilot's settings cannot be copied: {error}") from None
    return program.run(arguments, prompt, {"COPILOT_HOME": str(home)})


def _temporary_home(program: Program) -> Path:
    """Make a home that reaches the user's model, without their hooks and MCP servers."""
    own = Path(os.environ.get("COPILOT_HOME") or "~/.copilot").expanduser()
    home = program.scratch / "copilot"
    home.mkdir()
    for name in _COPIED_FILES:
        with suppress(FileNotFoundError):
            shutil.copy(own / name, home)
    settings = _users_settings(program) if (own / "settings.json").exists() else {}
    kept = {name: settings[name] for name in _COPIED_SETTINGS.split() if name in settings}
    (home / "settings.json").write_text(json.dumps(kept | _OUR_SETTINGS), encoding="utf-8")
    return home


def _users_settings(program: Program) -> dict[str, object]:
    """Ask Copilot for them, since the file may hold comments."""
    listed = program.run(["config", "--list", "--json"])
    try:
        return dict(json.loads(listed.output))
    except (ValueError, TypeError):
        raise LanguageModelError(
            f"`copilot config --list` failed, so Copilot may need an update: {listed.cause}"
        ) from None
