"""Agents in two worktrees and the main checkout, with nothing to name the home but their place."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import anyio
import pytest
from filelock import FileLock
from mcp import Client, StdioServerParameters

from tests.support.serving import SIGNALBOX
from tests.support.worktrees import add_worktree, commit_all


class Agent(NamedTuple):
    session: str
    folder: Path
    variable: str
    door: str

    def escalate(self):
        variables, question = {self.variable: self.session}, f"Which plan for {self.session}?"
        if self.door == "mcp":
            return anyio.run(self._over_mcp, variables, question)
        command = [SIGNALBOX, "signal", "blocked", question, "--json"]
        said = subprocess.check_output(command, cwd=self.folder, env=os.environ | variables)
        return json.loads(said)["run_id"]

    def hears(self, event):
        sent = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.folder)}
        said = subprocess.check_output([f"{SIGNALBOX}-hook"], input=json.dumps(sent), text=True)
        return re.findall(r"The plan of ([\w-]+)", said)

    async def _over_mcp(self, variables, question):
        # Codex gives its servers no variable, and names the session in each call.
        is_codex = self.variable.startswith("CODEX")
        server = StdioServerParameters(
            command=SIGNALBOX, args=["mcp"], cwd=self.folder, env={} if is_codex else variables
        )
        async with Client(server) as client:
            arguments = {"signal": {"subtype": "hands-up", "reason": question}}
            meta = {"threadId": self.session} if is_codex else None
            written = await client.call_tool("write_signal", arguments, meta=meta)
        return written.structured_content["run_id"]


@pytest.mark.slow
def test_each_agent_gets_its_own_answer_and_no_other(box, tmp_path):
    box.configure("")
    inside = add_worktree(commit_all(box.path), box.path / ".claude/worktrees/inside")
    beside = add_worktree(box.path, tmp_path / "beside")
    places = {
        box.path: "COPILOT_AGENT_SESSION_ID",
        inside: "CLAUDE_CODE_SESSION_ID",
        beside: "CODEX_THREAD_ID",
    }
    agents = [
        Agent(f"{folder.name}-{door}", folder, variable, door)
        for folder, variable in places.items()
        for door in ("command", "mcp")
    ]
    with ThreadPoolExecutor(3) as pool:
        run_ids = list(pool.map(Agent.escalate, agents))
    box.json("ingest", box.path / "desks")
    assert sorted(each["run_id"] for each in box.json("escalations", "list")) == sorted(run_ids)
    for agent, run_id in zip(agents, run_ids, strict=True):
        box.json("escalations", "answer", run_id, f"The plan of {agent.session}")
    # The indexers that the hooks start find the lock taken, and leave at once.
    with FileLock(box.home.state_folder / "indexer.lock"):
        events = ["SessionStart", "UserPromptSubmit"] * 3
        assert list(map(Agent.hears, agents, events)) == [[agent.session] for agent in agents]
        assert list(map(Agent.hears, agents, reversed(events))) == [[]] * len(agents)
    for tree in (inside, beside):
        assert sorted(path.name for path in tree.iterdir()) == [".git", "signalbox.toml"]
