import json
import sys

import pytest
from pydantic import BaseModel

from signalbox.errors import InvalidInputError
from signalbox.llm import LanguageModelError, connect
from signalbox.llm.contract import RejectedPromptError
from signalbox.llm.replies import answer_in
from signalbox.settings import Settings, load_settings
from tests.support.llm import HANG_UP, FakeModel, Raw

NOW = {"retry-after": "0"}


class Shape(BaseModel):
    word: str | None = None


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr("signalbox.llm.api._PAUSES", (0, 0))


def model_of(fake, **settings):
    judge = {"model": f"{fake.provider}:small:8b", "url": fake.url} | settings
    return connect(Settings(judge=judge))


def test_there_is_no_model_until_one_is_set():
    assert connect(Settings()) is None


def test_an_openai_compatible_request():
    with FakeModel(str.upper) as fake:
        assert model_of(fake, api_key="k1", url=f"{fake.url}/?v=2").ask("hi", Shape).text == "HI"
    [request] = fake.requests
    assert request.path == "/v1/chat/completions?v=2"
    assert request.headers["authorization"] == "Bearer k1"
    asked_for = request.body.pop("response_format")["json_schema"]
    assert (asked_for["strict"], asked_for["schema"]["required"]) == (True, ["word"])
    assert request.body == {"model": "small:8b", "messages": [{"role": "user", "content": "hi"}]}


def test_an_anthropic_request():
    with FakeModel(str.upper, "anthropic") as fake:
        assert model_of(fake, api_key="k1").ask("hi", Shape).text == "HI"
    [request] = fake.requests
    assert request.path == "/v1/messages"
    assert request.headers["x-api-key"] == "k1"
    assert "word" in request.body.pop("output_config")["format"]["schema"]["properties"]
    assert set(request.body) == {"model", "max_tokens", "messages"}


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_providers_key_is_not_sent_to_another_server(monkeypatch, provider):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, "k1")
    for variable in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(variable, "private-id")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, "X-Gateway: private-key")
    with FakeModel(str.upper, provider) as fake:
        reply = model_of(fake).ask("hi", Shape)
    assert not {"authorization", "x-api-key"} & fake.requests[0].headers.keys()
    assert "private" not in str(fake.requests[0].headers)
    assert (reply.input_tokens, reply.output_tokens) == (100, 7)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_gateways_variables_go_to_that_gateway(monkeypatch, provider):
    with FakeModel(str.upper, provider) as fake:
        monkeypatch.setenv(f"{provider.upper()}_BASE_URL", fake.url)
        monkeypatch.setenv(f"{provider.upper()}_API_KEY", "k1")
        monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", "X-Gateway: ours")
        model_of(fake).ask("hi", Shape)
    assert fake.requests[0].headers["x-gateway"] == "ours"


def test_ollama_gets_a_context_that_fits_and_may_not_cut_the_prompt():
    said = json.dumps({"message": {"content": "HI"}, "done_reason": "stop"})
    with FakeModel(lambda _: Raw(200, said), "ollama") as fake:
        assert model_of(fake).ask("word " * 20_000, Shape).text == "HI"
    [request] = fake.requests
    assert (request.path, request.body["truncate"]) == ("/api/chat", False)
    assert request.body["options"]["num_ctx"] > 25_000


def test_a_missing_key_names_its_variable(monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)  # Whatever happens, nothing is contacted.
    with pytest.raises(LanguageModelError, match="set ANTHROPIC_API_KEY"):
        connect(Settings(judge={"model": "anthropic:any"})).ask("hi", Shape)


def test_a_missing_sdk_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    with FakeModel(str.upper) as fake, pytest.raises(LanguageModelError, match=r"box\[models\]"):
        model_of(fake).ask("hi", Shape)


def test_a_server_without_structured_output_is_asked_plainly_from_then_on():
    def reply(prompt):
        return Raw(400, "unknown field") if "response_format" in fake.requests[-1].body else prompt

    with FakeModel(reply) as fake:
        model = model_of(fake)
        assert [model.ask(word, Shape).text for word in ("one", "two")] == ["one", "two"]
    assert fake.prompts == ["one", "one", "two"]


def test_a_prompt_that_is_too_long_does_not_turn_structured_output_off():
    with FakeModel(lambda prompt: Raw(400, "too long") if prompt == "long" else prompt) as fake:
        model = model_of(fake)
        with pytest.raises(RejectedPromptError, match="HTTP 400: too long"):
            model.ask("long", Shape)
        model.ask("short", Shape)
    assert "response_format" in fake.requests[-1].body


@pytest.mark.parametrize("first", [Raw(429, "", NOW), HANG_UP])
def test_rate_limits_overload_and_dropped_connections_are_waited_out(first):
    replies = iter([first, Raw(529, "", NOW), "at last"])
    with FakeModel(lambda _: next(replies)) as fake:
        assert model_of(fake).ask("hi", Shape).text == "at last"


CUT_SHORT = json.dumps({"choices": [{"message": {"content": "{"}, "finish_reason": "length"}]})
REFUSAL = json.dumps({"choices": [{"message": {"refusal": "Not that."}, "finish_reason": "stop"}]})


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (Raw(429, "slow down", NOW), "HTTP 429: slow down", 3),
        (Raw(429, "tomorrow", {"retry-after": "86400"}), "HTTP 429", 1),
        (Raw(401, "wrong key hunter2"), r"HTTP 401: wrong key \[secret\]", 1),
        (Raw(200, "<html>Sign in</html>"), "check `judge.url`", 1),
        (Raw(200, '{"choices": []}'), "check `judge.url`", 1),
        (Raw(200, CUT_SHORT), "ran out of tokens", 1),
        (Raw(200, REFUSAL), "refused to answer. It said: Not that.", 1),
        (Raw(307, "", {"location": "/elsewhere"}), "HTTP 307", 1),
        (None, "empty reply", 1),
    ],
)
def test_a_failure_names_its_cause(reply, cause, requests):
    with FakeModel(lambda _: reply) as fake, pytest.raises(LanguageModelError, match=cause):
        answer_in(model_of(fake, api_key="hunter2").ask("hi", Shape), "it")
    assert len(fake.requests) == requests


def test_anthropics_refusal_is_named():
    refusal = Raw(200, json.dumps({"type": "message", "content": [], "stop_reason": "refusal"}))
    with FakeModel(lambda _: refusal, "anthropic") as fake:
        reply = model_of(fake).ask("hi", Shape)
    with pytest.raises(LanguageModelError, match="it refused to answer"):
        answer_in(reply, "it")


@pytest.mark.parametrize("manner", ["silent", "trickling"])
def test_a_slow_server_times_out(manner):
    def trickle():
        while not fake.closing.wait(0.1):
            yield " "

    def reply(_):
        return Raw(200, trickle()) if manner == "trickling" else str(fake.closing.wait())

    with FakeModel(reply) as fake, pytest.raises(LanguageModelError, match="within 1s"):
        model_of(fake, timeout=1).ask("hi", Shape)


def test_a_server_that_has_stopped():
    with FakeModel(str.upper) as fake:
        model = model_of(fake)
    with pytest.raises(LanguageModelError, match="out of reach"):
        model.ask("hi", Shape)


@pytest.mark.parametrize(
    ("toml", "cause"),
    [
        ('judge.model = "llama3:8b"', "ollama:NAME"),
        ('judge.model = "openai:a"\njudge.command = "b"', "not both"),
        ('judge.url = "http://127.0.0.1/v1"', "needs a `model`"),
        ('judge.command = "ask \'unclosed"', "closing quotation"),
        ("judge.notes_per_question = 81", "80"),
    ],
)
def test_a_wrong_setting_says_what_to_write(tmp_path, toml, cause):
    (tmp_path / "signalbox.toml").write_text(toml)
    with pytest.raises(InvalidInputError, match=cause):
        load_settings(tmp_path)
