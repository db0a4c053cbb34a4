"""Coding agents as plain models: with no tools, and leaving no saved session."""

from collections.abc import Callable
from typing import NamedTuple

from signalbox.llm.agents import claude, codex, copilot
from signalbox.llm.contract import ModelReply
from signalbox.llm.program import Arguments, Finished, Program


class AgentCommand(NamedTuple):
    title: str
    command: str
    """As it is written in the settings."""
    ask: Callable[[Program, Arguments, str], Finished]
    """Runs it with the arguments that the user gave, and a prompt."""
    read: Callable[[str], ModelReply] = ModelReply


AGENTS = {
    "claude": AgentCommand("Claude Code", "claude -p", claude.ask, claude.read),
    "codex": AgentCommand("Codex CLI", "codex exec", codex.ask),
    "copilot": AgentCommand("Copilot CLI", "copilot", copilot.ask),
}
