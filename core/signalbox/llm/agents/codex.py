"""Codex CLI as a plain model.

It has no switch for all tools. They come from its features, its catalogue of models and the
user's MCP servers, and new releases add more. So each source is turned off, and a rehearsal
proves that none is left before a real prompt is sent. The user's settings are read as usual,
since they name the provider.
"""

import json
from argparse import ArgumentError, ArgumentParser
from collections.abc import Iterator
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from threading import Thread
from typing import Any

import tomlkit

from signalbox.llm.contract import LanguageModelError
from signalbox.llm.program import Arguments, Finished, Program, unless_given

_FEATURES_OFF = """apps code_mode code_mode_only goals hooks image_generation memories multi_agent
multi_agent_v2 plugins shell_tool sleep_tool tool_suggest unified_exec view_image""".split()
_SETTINGS: dict[str, object] = {
    "agents.enabled": False,
    "notify": [],
    "skills.include_instructions": False,
    "tools.experimental_request_user_input.enabled": False,
    "tools.update_plan.enabled": False,
    "web_search": "disabled",
    **{f"features.{name}": False for name in _FEATURES_OFF},
}
_MODEL_WITHOUT_TOOLS: dict[str, object] = {
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "multi_agent_version": None,
    "supports_search_tool": False,
    "tool_mode": None,
}
_INSTEAD = "Nothing was sent. Set another `judge.command`, or a `judge.model`."


def ask(program: Program, given: Arguments, prompt: str) -> Finished:
    profile, without_provider = _read_arguments(given)
    # Codex refuses a flag that is given twice.
    flags = [
        *unless_given(given, "exec", "e"),
        *unless_given(given, "--ephemeral"),
        *unless_given(given, "--skip-git-repo-check"),
        *unless_given(given, "--sandbox", "-s", value="read-only"),
        *_overrides(_SETTINGS | {"model_catalog_json": _catalogue_without_tools(program)}),
    ]
    if "--ignore-user-config" not in given:
        servers = _listed(program, *profile, "mcp", "list", "--json")
        flags += _overrides({"mcp_servers": {each["name"]: {"enabled": False} for each in servers}})
    if tools := _tools_offered(program, [*without_provider, *flags]):
        raise LanguageModelError(
            f"This Codex offers the model tools that cannot be turned off ({', '.join(tools)}). "
            + _INSTEAD
        )
    return program.run([*given, *flags], prompt)


def _read_arguments(given: Arguments) -> tuple[list[str], list[str]]:
    """Return the arguments that name a profile, and all but those that choose a local provider."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("-p", "--profile")
    parser.add_argument("--oss", action="store_true")
    parser.add_argument("--local-provider")
    try:
        named, rest = parser.parse_known_args(given)
    except ArgumentError as error:
        raise LanguageModelError(f"`judge.command` is not a Codex command: {error}") from None
    profile = ["--profile", named.profile] if named.profile else []
    return profile, [*rest, *profile]


def _overrides(settings: dict[str, object]) -> list[str]:
    values = tomlkit.array()  # Tables in an array are written on one line.
    values.extend(settings.values())
    pairs = zip(settings, values, strict=True)
    return [word for key, value in pairs for word in ("-c", f"{key}={_toml(value)}")]


def _toml(value: object) -> str:
    return tomlkit.item(value).as_string()


def _catalogue_without_tools(program: Program) -> str:
    """Write Codex's own catalogue of models with no tool for any, and return the file's path."""
    models = [
        model | _MODEL_WITHOUT_TOOLS for model in _listed(program, "debug", "models")["models"]
    ]
    path = program.scratch / "models.json"
    path.write_text(json.dumps({"models": models}), encoding="utf-8")
    return str(path)


def _listed(program: Program, *arguments: str) -> Any:
    finished = program.run(["-c", "features.plugins=false", *arguments])
    try:
        return json.loads(finished.output)
    except ValueError:
        raise LanguageModelError(
            f"`codex {' '.join(arguments)}` failed, so Codex may need an update: {finished.cause}"
        ) from None


def _tools_offered(program: Program, arguments: Arguments) -> list[str]:
    """Run Codex against a stand-in provider on loopback, and return the tools in its request."""
    requests: list[object] = []

    class Provider(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            requests.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            self.send_error(HTTPStatus.BAD_REQUEST)  # Codex gives up at once.

        def log_message(self, *_: object) -> None:
            pass

    with TCPServer(("127.0.0.1", 0), Provider) as server:
        provider = {"name": "rehearsal", "base_url": f"http://127.0.0.1:{server.server_address[1]}"}
        stand_in = _overrides(
            {"model_provider": "rehearsal", "model_providers.rehearsal": provider}
        )
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            direct = dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1")
            finished = program.run([*arguments, *stand_in], "Hello.", direct)
        finally:
            server.shutdown()
    if not requests:
        raise LanguageModelError(f"Codex's tools could not be checked: {finished.cause} {_INSTEAD}")
    return sorted(set(_tools_in(requests)))


def _tools_in(part: object) -> Iterator[str]:
    """Yield the tools at any depth: newer models get them inside the input."""
    if isinstance(part, dict):
        yield from (str(tool.get("name") or tool.get("type")) for tool in part.get("tools") or ())
        part = list(part.values())
    for each in part if isinstance(part, list) else ():
        yield from _tools_in(each)
