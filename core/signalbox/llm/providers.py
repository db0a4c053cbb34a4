"""The two wire formats: OpenAI's Chat Completions and Anthropic's Messages."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Reply(NamedTuple):
    text: str
    is_cut_short: bool


@dataclass(frozen=True)
class ChatCompletions:
    url: str
    key_variable: str | None

    def endpoint(self, url: str) -> str:
        return url.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"authorization": f"Bearer {key}"} if key else {}

    def body(self, model: str, prompt: str) -> dict[str, Any]:
        # Nothing optional: servers disagree on temperature, token limits and JSON modes.
        return {"model": model, "messages": [{"role": "user", "content": prompt}]}

    def reply(self, body: Any) -> Reply:
        choice = body["choices"][0]
        content = choice["message"].get("content") or ""
        text = content if isinstance(content, str) else _text_of(content)
        return Reply(text, choice.get("finish_reason") == "length")


@dataclass(frozen=True)
class Messages:
    url: str
    key_variable: str | None

    def endpoint(self, url: str) -> str:
        return url.rstrip("/").removesuffix("/messages").removesuffix("/v1") + "/v1/messages"

    def headers(self, key: str | None) -> dict[str, str]:
        return {"anthropic-version": "2026-10-21"} | ({"x-api-key": key} if key else {})

    def body(self, model: str, prompt: str) -> dict[str, Any]:
        messages = [{"role": "user", "content": prompt}]
        return {"model": model, "max_tokens": 16_000, "messages": messages}

    def reply(self, body: Any) -> Reply:
        limits = ("max_tokens", "model_context_window_exceeded")
        return Reply(_text_of(body["content"]), body.get("stop_reason") in limits)


PROVIDERS: dict[str, ChatCompletions | Messages] = {
    "anthropic": Messages("https://api.anthropic.com", "ANTHROPIC_API_KEY"),
    "openai": ChatCompletions("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "ollama": ChatCompletions("http://localhost:11434/v1", None),
}


def _text_of(blocks: Any) -> str:
    return "".join(block["text"] for block in blocks if block["type"] == "text")
