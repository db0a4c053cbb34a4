"""The names that the docs show. `python -m tests.frozen.surface` pins today's.

Pin it once for each release. Take a line out only with an upgrade step in CHANGELOG.md.
"""

import inspect
import tempfile
from contextlib import closing
from pathlib import Path

import anyio
import typer

from signalbox import Signalbox
from signalbox.cli.app import app
from signalbox.home import Home
from signalbox.server.api import api_app
from signalbox.server.metrics import ServerMetrics
from signalbox.server.tools import mcp_server
from signalbox.settings.load import setting_names

PINNED = Path(__file__).with_name("surface.txt")


def commands(command, name="signalbox"):
    yield name
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    yield from (f"{name} argument {place}" for place in range(1, len(arguments) + 1))
    for parameter in command.params:
        spellings = (*parameter.opts, *parameter.secondary_opts)
        yield from (f"{name} {flag}" for flag in spellings if flag.startswith("-"))
    for word, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{name} {word}")


def fields(schema, definitions):
    schema = schema.get("items", schema)
    named = definitions.get(schema.get("$ref", "").rpartition("/")[2], schema)
    either = named.get("anyOf", [])
    return {
        *named.get("properties", ()),
        *(name for s in either for name in fields(s, definitions)),
    }


def routes(home):
    description = api_app(home, ServerMetrics(home)).openapi()
    definitions = description["components"]["schemas"]
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            yield (name := f"{method.upper()} {path}")
            yield from (f"{name} takes {p['name']}" for p in route.get("parameters", ()))
            replies = [reply for code, reply in route["responses"].items() if code[0] == "2"]
            for verb, body in [
                ("takes", route.get("requestBody", {})),
                *(("gives", r) for r in replies),
            ]:
                schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                yield from (f"{name} {verb} {field}" for field in fields(schema, definitions))


def tools(home):
    for tool in anyio.run(mcp_server(home, lambda _: None).list_tools):
        yield f"MCP {tool.name}"
        yield from (
            f"MCP {tool.name} takes {name}" for name in tool.input_schema.get("properties", ())
        )


def python_api():
    for name, method in inspect.getmembers(Signalbox, inspect.isfunction):
        if not name.startswith("_") or name.endswith("__"):
            yield f"Signalbox.{name}"
            for place, p in enumerate(inspect.signature(method).parameters.values()):
                where = "by name" if p.kind >= p.KEYWORD_ONLY else f"at {place}"
                yield f"Signalbox.{name} takes {p.name} {where}"


def surface():
    with tempfile.TemporaryDirectory() as folder, closing(Home.open(folder)) as home:
        served = {*routes(home), *tools(home)}
    settings = {f"setting {name}" for name in setting_names()}
    return served | settings | {*commands(typer.main.get_command(app)), *python_api()}


if __name__ == "__main__":
    before = PINNED.read_text().splitlines() if PINNED.exists() else []
    PINNED.write_text("".join(f"{line}\n" for line in sorted(surface().union(before))))
