"""A real MCP server with the tools that a file names, listed one a page.

Run as `wiki_server.py TOOLS_FILE` for stdio, or with a listening descriptor after it for HTTP.
"""

import sys
from pathlib import Path

import anyio
import uvicorn
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server


async def list_tools(context, params):
    names = Path(sys.argv[1]).read_text().split()
    number = int(params.cursor) if params and params.cursor else 0
    tool = types.Tool(name=names[number], input_schema={"type": "object"})
    return types.ListToolsResult(
        tools=[tool], next_cursor=str(number + 1) if names[number + 1 :] else None
    )


async def over_stdio(server):
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    wiki = Server("wiki", on_list_tools=list_tools)
    if sys.argv[2:]:
        uvicorn.run(wiki.streamable_http_app(), fd=int(sys.argv[2]), log_level="error")
    else:
        anyio.run(over_stdio, wiki)
