"""The providers' wire formats, each through an SDK that is imported only when it is used."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from pydantic import BaseModel

from signalbox.llm.contract import Ending, ModelReply

if TYPE_CHECKING:
    import httpx2
    import openai

_MAX_OUTPUT_TOKENS = 16_000
_OLLAMA_REPLY_TOKENS = 8_192
# Without one, an SDK would look for the provider's own credentials and send those.
_NO_KEY = "none"
_ENDINGS = {
    "length": Ending.CUT_SHORT,
    "max_tokens": Ending.CUT_SHORT,
    "model_context_window_exceeded": Ending.CUT_SHORT,
    "content_filter": Ending.REFUSED,
    "refusal": Ending.REFUSED,
}


class ModelRequest(NamedTuple):
    url: str
    key: str | None
    model: str
    prompt: str
    shape: type[BaseModel] | None
    seconds: float
    takes_environment: bool
    """Whether this is the server that the provider's environment variables are meant for."""


class Provider(NamedTuple):
    sdk: str
    send: Callable[[ModelRequest], ModelReply]
    url: str
    key_variable: str | None = None
    url_variable: str | None = None


def _chat_completion(request: ModelRequest) -> ModelReply:
    import openai
    from openai.types.shared_params import ResponseFormatJSONSchema

    structured: ResponseFormatJSONSchema | openai.Omit = openai.omit
    if request.shape:
        # The SDK's one public way to a strict schema. Its `parse` would refuse a fenced reply.
        schema = openai.pydantic_function_tool(request.shape)["function"]["parameters"]
        structured = {
            "type": "json_schema",
            "json_schema": {"name": "answer", "schema": schema, "strict": True},
        }
    with _openai_client(request, "/chat/completions") as client:
        # No temperature and no token limit: servers disagree on both.
        completion = client.chat.completions.create(
            model=request.model,
            messages=[{"role": "user", "content": request.prompt}],
            response_format=structured,
        )
    choice, usage = completion.choices[0], completion.usage
    ending = _ENDINGS.get(choice.finish_reason, Ending.FINISHED)
    return ModelReply(
        choice.message.refusal or _text_of(choice.message.content),
        Ending.REFUSED if choice.message.refusal else ending,
        usage.prompt_tokens if usage else None,
        usage.completion_tokens if usage else None,
    )


def _ollama_chat(request: ModelRequest) -> ModelReply:
    """Use Ollama's own API: its OpenAI-compatible one cuts a long prompt and does not say so."""
    needed = len(request.prompt.encode(errors="replace")) // 2 + _OLLAMA_REPLY_TOKENS
    body = {
        "model": request.model,
        "messages": [{"role": "user", "content": request.prompt}],
        "format": request.shape.model_json_schema() if request.shape else None,
        "stream": False,
        # A power of two, since Ollama loads the model again whenever the size changes.
        "options": {"num_ctx": 1 << needed.bit_length()},
        # What is still too long for the model is then refused.
        "truncate": False,
        "shift": False,
    }
    with _openai_client(request, "/chat/completions", "/v1", "/api/chat") as client:
        said: Any = client.post("/api/chat", body=body, cast_to=object)
    return ModelReply(
        said["message"]["content"],
        _ENDINGS.get(said.get("done_reason"), Ending.FINISHED),
        said.get("prompt_eval_count"),
        said.get("eval_count"),
    )


@contextmanager
def _openai_client(request: ModelRequest, *endings: str) -> Iterator["openai.OpenAI"]:
    import openai

    base_url, query = _base(request.url, *endings)
    client = openai.OpenAI(
        api_key=request.key or _NO_KEY,
        base_url=base_url,
        default_query=query,
        timeout=request.seconds,
        max_retries=0,
        http_client=openai.DefaultHttpxClient(**_http_options(request)),
    )
    with client, _after(request.seconds, client.close):
        yield client


def _message(request: ModelRequest) -> ModelReply:
    import anthropic
    from anthropic.types import OutputConfigParam

    structured: OutputConfigParam | anthropic.Omit = anthropic.omit
    if request.shape:
        schema = anthropic.transform_schema(request.shape)
        structured = {"format": {"type": "json_schema", "schema": schema}}
    # The SDK sends a key as a bearer token, and some compatible servers read only this header.
    headers = {"X-Api-Key": request.key} if request.key else {}
    headers["anthropic-version"] = "2023-06-01"
    base_url, query = _base(request.url, "/messages", "/v1")
    client = anthropic.Anthropic(
        api_key=request.key or _NO_KEY,
        base_url=base_url,
        default_query=query,
        timeout=request.seconds,
        max_retries=0,
        http_client=anthropic.DefaultHttpxClient(**_http_options(request, headers)),
    )
    with client, _after(request.seconds, client.close):
        message = client.messages.create(
            model=request.model,
            max_tokens=_MAX_OUTPUT_TOKENS,
            messages=[{"role": "user", "content": request.prompt}],
            output_config=structured,
        )
    return ModelReply(
        "".join(block.text for block in message.content if block.type == "text"),
        _ENDINGS.get(message.stop_reason or "", Ending.FINISHED),
        message.usage.input_tokens if message.usage else None,
        message.usage.output_tokens if message.usage else None,
    )


PROVIDERS = {
    "anthropic": Provider(
        "anthropic",
        _message,
        "https://api.anthropic.com",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
    ),
    "openai": Provider(
        "openai", _chat_completion, "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL"
    ),
    "ollama": Provider("openai", _ollama_chat, "http://localhost:11434"),
}


def is_same_api(url: str, other: str) -> bool:
    endings = ("/chat/completions", "/messages", "/v1")
    return _base(url, *endings)[0] == _base(other, *endings)[0]


def _http_options(request: ModelRequest, headers: dict[str, str] | None = None) -> dict[str, Any]:
    """Return options for an SDK's HTTP client that keep credentials to the server they are for.

    The SDKs add headers from the environment, such as a gateway's key or an organisation's id.
    Any other server gets only the headers that are named here.
    """
    ours = {"Accept": "application/json", "Content-Type": "application/json", **(headers or {})}
    if request.key:
        ours["Authorization"] = f"Bearer {request.key}"

    def set_headers(sent: "httpx2.Request") -> None:
        if not request.takes_environment:
            length = sent.headers["Content-Length"]
            sent.headers.clear()
            host = sent.url.netloc.decode()
            sent.headers.update({"Host": host, "Content-Length": length, "User-Agent": "signalbox"})
        elif sent.headers.get("Authorization") == f"Bearer {_NO_KEY}":
            del sent.headers["Authorization"]
        for name, value in ours.items():
            sent.headers.setdefault(name, value)

    return {"follow_redirects": False, "event_hooks": {"request": [set_headers]}}


def _base(url: str, *endings: str) -> tuple[str, dict[str, str]]:
    """A URL as the SDK wants it, even if it was given as the whole endpoint."""
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    for ending in endings:
        path = path.removesuffix(ending)
    return parts._replace(path=path, query="").geturl(), dict(parse_qsl(parts.query))


def _text_of(content: str | list[dict[str, str]] | None) -> str:
    """Some compatible servers send blocks, with the model's reasoning among them."""
    if isinstance(content, list):
        return "".join(block["text"] for block in content if block["type"] == "text")
    return content or ""


@contextmanager
def _after(seconds: float, hang_up: Callable[[], None]) -> Iterator[None]:
    """An SDK times each read, so by itself it would wait for ever on a trickle."""
    timer = Timer(seconds, hang_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
