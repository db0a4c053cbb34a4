"""What MCP servers offer: from a saved listing, or by asking those in `.mcp.json`."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import AsyncExitStack
from datetime import timedelta
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, Field

from signalbox.errors import InvalidInputError
from signalbox.model.base import Value, stable_id
from signalbox.privacy import mask_secrets
from signalbox.probe.verdicts import spelt

CONFIG_FILE = ".mcp.json"
_VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")


class McpServer(Value):
    model_config = ConfigDict(extra="ignore", coerce_numbers_to_str=True)

    name: str
    folder: Path
    type: str | None = None
    command: str | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    url: str | None = None
    headers: dict[str, str] = Field(default_factory=dict)

    @property
    def needs_consent(self) -> bool:
        """Asking it runs the repository's command, or sends it values from the environment."""
        return bool(self.command or _VARIABLE.search(f"{self.url} {self.headers}"))

    @property
    def fingerprint(self) -> str:
        """Consent covers exactly this configuration."""
        return stable_id(self.model_dump_json())

    @property
    def description(self) -> str:
        return mask_secrets(" ".join([self.command or self.url or "", *self.args]))


def saved_listings(path: Path) -> dict[str, list[str]]:
    """Each server's value is a list of names, or an answer to `tools/list` as it came."""
    listings = {}
    for server, listed in _json_object(path).items():
        tools = listed.get("tools") if isinstance(listed, dict) else listed
        items = tools if isinstance(tools, list) else [None]
        names = [item.get("name") if isinstance(item, dict) else item for item in items]
        if not all(isinstance(name, str) for name in names):
            raise InvalidInputError(f"{path}: `{server}` must be a list of tool names.")
        listings[spelt(server)] = [str(name).removeprefix(f"mcp__{server}__") for name in names]
    return listings


def configured_servers(folder: Path) -> list[McpServer]:
    if not (path := folder / CONFIG_FILE).is_file():
        return []
    content = _json_object(path)
    try:
        return [
            McpServer.model_validate(options | {"name": spelt(name), "folder": folder})
            for name, options in content.get("mcpServers", content).items()
        ]
    except (AttributeError, TypeError, ValueError):
        raise InvalidInputError(
            f"{path} does not give each server's options as expected."
        ) from None


def ask(servers: Sequence[McpServer], timeout: timedelta) -> dict[str, list[str] | str]:
    """Each server's tool names, or the reason why it gave none. All are asked at once."""
    import anyio

    answers: dict[str, list[str] | str] = {}

    async def ask_one(server: McpServer) -> None:
        answers[server.name] = f"did not answer within {timeout.total_seconds():g} s"
        try:
            with anyio.move_on_after(timeout.total_seconds()):
                answers[server.name] = await _list_tools(server)
        except Exception as error:  # Whatever a stranger's server does, the probe goes on.
            while isinstance(error, ExceptionGroup):
                error = error.exceptions[0]
            answers[server.name] = f"could not be asked: {mask_secrets(str(error) or repr(error))}"

    async def ask_all() -> None:
        async with anyio.create_task_group() as tasks:
            for server in servers:
                tasks.start_soon(ask_one, server)

    if servers:
        anyio.run(ask_all)
    return answers


async def _list_tools(server: McpServer) -> list[str]:
    from mcp import Client

    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(Client(await _transport(server, stack)))
        page = await client.list_tools()
        names = [tool.name for tool in page.tools]
        while page.next_cursor:
            page = await client.list_tools(cursor=page.next_cursor)
            names += [tool.name for tool in page.tools]
        return names


async def _transport(server: McpServer, stack: AsyncExitStack) -> Any:
    import httpx2
    from mcp.client import sse, stdio, streamable_http

    if server.command:
        parameters = stdio.StdioServerParameters(
            command=_expanded(server.command),
            args=[_expanded(argument) for argument in server.args],
            env=os.environ | {name: _expanded(value) for name, value in server.env.items()},
            cwd=server.folder,
        )
        return stdio.stdio_client(parameters, stack.enter_context(Path(os.devnull).open("w")))
    url = _expanded(server.url or "")
    headers = {name: _expanded(value) for name, value in server.headers.items()}
    if server.type == "sse":
        return sse.sse_client(url, headers)
    http = await stack.enter_async_context(httpx2.AsyncClient(headers=headers, timeout=None))
    return streamable_http.streamable_http_client(url, http_client=http)


def _expanded(text: str) -> str:
    def value(match: re.Match[str]) -> str:
        if (found := os.environ.get(match[1], match[2])) is None:
            raise InvalidInputError(f"the variable {match[1]} is not set")
        return found

    return _VARIABLE.sub(value, text)


def _json_object(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidInputError(f"{path} cannot be read as JSON: {error}") from None
    if not isinstance(content, dict):
        raise InvalidInputError(f"{path} must hold a JSON object with one key for each server.")
    return content
