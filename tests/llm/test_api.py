import json

import pytest

from signalbox.errors import InvalidInputError
from signalbox.llm import LanguageModelError, connect
from signalbox.settings import Settings, load_settings
from tests.support.llm import FakeModel, Raw

NOW = {"retry-after": "0"}


def model_of(fake, **settings):
    judge = {"model": f"{fake.provider}:small:8b", "url": fake.url} | settings
    return connect(Settings(judge=judge))


def test_there_is_no_model_until_one_is_set():
    assert connect(Settings()) is None


def test_an_openai_compatible_request():
    with FakeModel(str.upper) as fake:
        assert model_of(fake, api_key="k1", url=f"{fake.url}/?v=2").complete("hi") == "HI"
    [request] = fake.requests
    assert request.path == "/v1/chat/completions?v=2"
    assert request.headers["authorization"] == "Bearer k1"
    assert request.body == {"model": "small:8b", "messages": [{"role": "user", "content": "hi"}]}


def test_an_anthropic_request():
    with FakeModel(str.upper, "anthropic") as fake:
        assert model_of(fake, api_key="k1").complete("hi") == "HI"
    [request] = fake.requests
    assert request.path == "/v1/messages"
    assert request.headers["x-api-key"] == "k1"
    assert request.headers["anthropic-version"] == "2026-10-21"
    assert set(request.body) == {"model", "max_tokens", "messages"}


def test_a_providers_key_is_not_sent_to_another_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "k1")
    with FakeModel(str.upper) as fake:
        model_of(fake).complete("hi")
    assert "authorization" not in fake.requests[0].headers


def test_a_missing_key_names_its_variable(monkeypatch):
    monkeypatch.delattr("httpx.stream")  # Whatever happens, nothing is contacted.
    with pytest.raises(LanguageModelError, match="set ANTHROPIC_API_KEY"):
        connect(Settings(judge={"model": "anthropic:any"})).complete("hi")


def test_rate_limits_and_overload_are_waited_out():
    replies = iter([Raw(429, "", NOW), Raw(529, "", NOW), "at last"])
    with FakeModel(lambda _: next(replies)) as fake:
        assert model_of(fake).complete("hi") == "at last"


CUT_SHORT = json.dumps({"choices": [{"message": {"content": "{"}, "finish_reason": "length"}]})


@pytest.mark.parametrize(
    ("reply", "cause", "requests"),
    [
        (Raw(429, "slow down", NOW), "HTTP 429: slow down", 3),
        (Raw(429, "tomorrow", {"retry-after": "86400"}), "HTTP 429", 1),
        (Raw(401, "wrong key hunter2"), r"HTTP 401: wrong key \[secret\]", 1),
        (Raw(200, "<html>Sign in</html>"), "check `judge.url`", 1),
        (Raw(200, '{"choices": []}'), "check `judge.url`", 1),
        (Raw(200, CUT_SHORT), "ran out of tokens", 1),
        (None, "empty reply", 1),
    ],
)
def test_a_failure_names_its_cause(reply, cause, requests):
    with FakeModel(lambda _: reply) as fake, pytest.raises(LanguageModelError, match=cause):
        model_of(fake, api_key="hunter2").complete("hi")
    assert len(fake.requests) == requests


@pytest.mark.parametrize("manner", ["silent", "trickling"])
def test_a_slow_server_times_out(manner):
    def trickle():
        while not fake.closing.wait(0.1):
            yield " "

    def reply(_):
        return Raw(200, trickle()) if manner == "trickling" else str(fake.closing.wait())

    with FakeModel(reply) as fake, pytest.raises(LanguageModelError, match="within 1s"):
        model_of(fake, timeout=1).complete("hi")


def test_a_server_that_has_stopped():
    with FakeModel(str.upper) as fake:
        model = model_of(fake)
    with pytest.raises(LanguageModelError, match="out of reach"):
        model.complete("hi")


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
