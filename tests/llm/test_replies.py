import pytest

from signalbox.llm import LanguageModelError
from signalbox.llm.replies import json_in


@pytest.mark.parametrize(
    "reply",
    [
        '{"a": {"b": 1}}',
        'Here it is:\n```json\n{"a": {"b": 1}}\n```\nAnything {else}?',
        '<think>Perhaps {"a": 2}, or {"a": ...}</think>\n{"a": {"b": 1}}',
    ],
)
def test_the_answer_is_found(reply):
    assert json_in(reply) == {"a": {"b": 1}}


@pytest.mark.parametrize(
    "reply",
    ["I cannot help.", '{"a": [{"b": 1}, {"b"', '{"a": 1} No, rather: {"a": ', '{"a":' * 100_000],
    ids=["prose", "cut short", "draft then cut short", "too deep"],
)
def test_a_broken_answer_is_not_guessed_at(reply):
    with pytest.raises(LanguageModelError, match="no valid JSON"):
        json_in(reply)
