"""Claude Code as a plain model."""

from typing import Literal

from pydantic import BaseModel, ValidationError

from signalbox.llm.contract import Ending, LanguageModelError, ModelReply, excerpt
from signalbox.llm.program import Arguments, Finished, Program, unless_given
from signalbox.llm.replies import json_in

_SAFE_MODE = "--safe-mode"
# Even with no tools, it would send the model any file that a note names as `@path`.
_VARIABLES = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}


def ask(program: Program, given: Arguments, prompt: str) -> Finished:
    arguments = [
        *given,
        *unless_given(given, "-p", "--print"),
        # `--tools` covers the built-in ones only. Safe mode leaves out CLAUDE.md, hooks, plugins
        # and MCP servers; `--strict-mcp-config` would be refused under a managed MCP policy.
        *("--tools", "", "--disallowedTools", "mcp__*", _SAFE_MODE, "--no-session-persistence"),
        *unless_given(given, "--output-format", value="json"),
    ]
    finished = program.run(arguments, prompt, _VARIABLES)
    if finished.status and _SAFE_MODE in finished.complaint:
        # Claude Code before 2.1.169.
        older = ["--strict-mcp-config" if word == _SAFE_MODE else word for word in arguments]
        return program.run(older, prompt, _VARIABLES)
    return finished


class _Usage(BaseModel):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(BaseModel):
    type: Literal["result"]
    result: str = ""
    is_error: bool = False
    stop_reason: str | None = None
    total_cost_usd: float | None = None
    usage: _Usage = _Usage()


def read(output: str) -> ModelReply:
    try:
        said = _Result.model_validate(json_in(output))
    except (LanguageModelError, ValidationError):
        return ModelReply(output)  # The user chose `--output-format text`.
    is_refusal, used = said.stop_reason == "refusal", said.usage
    if said.is_error and not is_refusal:
        raise LanguageModelError(f"claude failed: {excerpt(said.result)}")
    return ModelReply(
        said.result,
        Ending.REFUSED if is_refusal else Ending.FINISHED,
        used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens,
        used.output_tokens,
        said.total_cost_usd,
    )
