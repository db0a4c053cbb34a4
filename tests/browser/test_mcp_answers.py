"""The official MCP client asks for a person, and hears what they typed in the dashboard."""

from concurrent.futures import ThreadPoolExecutor

import anyio
import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from signalbox.inbox.escalation_queries import get_escalation
from tests.support.pages import card_of
from tests.support.serving import SIGNALBOX, Server, eventually


async def ask(server, question):
    async with Client(server) as client:
        signal = {"subtype": "hands-up", "reason": question, "agent_name": "builder"}
        written = await client.call_tool("write_signal", {"signal": signal})
        run = {"run_id": written.structured_content["run_id"]}
        before = await client.call_tool("read_answer", run)
        after = await client.call_tool("read_answer", run | {"wait_seconds": 200})
        return run["run_id"], before.structured_content, after.structured_content


@pytest.fixture
def dashboard(dashboard, box):
    """The shared server's API belongs to another home."""
    with Server(box.path, "--no-cycles") as server:
        dashboard.url = server.url
        yield dashboard


def test_a_hands_up_over_each_transport_gets_the_answer_from_the_dashboard(box, dashboard):
    page = dashboard.open()
    servers = {
        "http": f"{dashboard.url}/mcp",
        "stdio": StdioServerParameters(command=SIGNALBOX, args=["--home", str(box.path), "mcp"]),
    }
    # Playwright has this thread's event loop.
    with ThreadPoolExecutor() as pool:
        asking = {
            name: pool.submit(anyio.run, ask, server, f"Which {name} plan?")
            for name, server in servers.items()
        }
        eventually(lambda: len(box.json("escalations", "list")) == 2)
        dashboard.open()
        for name in servers:
            card = card_of(page, f"Which {name} plan?")
            card.get_by_role("textbox").fill(f"The second {name} plan")
            card.get_by_role("textbox").press("Enter")
            expect(card).to_have_count(0)
            dashboard.settle()
    for name, asked in asking.items():
        run_id, before, after = asked.result()
        assert (before["state"], before["answer"]) == ("open", None)
        assert (after["state"], after["answer"]) == ("answered", f"The second {name} plan")
        assert get_escalation(box.home, run_id).delivered_at
