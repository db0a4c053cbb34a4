import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from signalbox.agent.brief_text import compose
from signalbox.mining.findings import Miner, Setting
from signalbox.mining.rules import rules_of
from signalbox.transcripts.reader import parse_transcript
from signalbox.transcripts.skill_runs import skill_uses_of
from signalbox.transcripts.turns import turns_of
from tests.support.signals import at
from tests.support.transcripts import (
    assistant,
    call,
    exchange,
    human,
    jsonl,
    long,
    parsed,
    result,
    typed,
)

ANSWER = long("The cache was stale.")


def texts(records):
    return [turn.text for turn in turns_of(parsed(records))]


def texts_in(data):
    return [turn.text for turn in turns_of(parse_transcript(io.BytesIO(data)).events)]


def test_a_message_counts_from_150_characters():
    assert texts([assistant("x" * 149), assistant("y" * 150)]) == ["y" * 150]


def test_the_lines_of_one_response_are_one_turn():
    records = [human("Why?"), assistant("a" * 80, "m"), assistant(call("Read"), "m")]
    records += [result("ok", is_error=False), assistant("b" * 80, "m")]
    assert texts(records) == [f"Q: Why?\n\nA: {'a' * 80}\n\n{'b' * 80}"]


@pytest.mark.parametrize(
    "between",
    [
        [result("output", is_error=False)],
        [human("Caveat", isMeta=True)],
        [human("The story so far", isCompactSummary=True)],
        [human("A subagent's task", isSidechain=True)],
        [human("<system-reminder>Mind the todo list</system-reminder>")],
        [human("<task-notification><id>7</id></task-notification>")],
        [human("<task-notification>7</task-notification>\nFull transcript available at: /tmp/7")],
        [human([{"type": "text", "text": "[Request interrupted by user for tool use]"}])],
        [human(compose(["Known problem pat-1: “The cache”"]))],
        [typed("compact"), human("<local-command-stdout>Compacted</local-command-stdout>")],
    ],
)
def test_only_the_human_asks(between):
    assert texts([human("Why?"), *between, assistant(ANSWER)]) == [f"Q: Why?\n\nA: {ANSWER}"]


def test_a_prompt_is_kept_without_what_was_wrapped_around_it():
    blocks = ["<ide_opened_file>a.py</ide_opened_file>", "Fix the <div> here"]
    records = [human([{"type": "text", "text": text} for text in blocks]), assistant(ANSWER)]
    assert texts(records) == [f"Q: Fix the <div> here\n\nA: {ANSWER}"]


def test_a_typed_skill_is_the_question():
    assert texts([typed("deploy", "eu"), assistant(ANSWER)]) == [f"Q: /deploy eu\n\nA: {ANSWER}"]


def test_a_quoted_briefing_and_an_api_error_are_not_indexed():
    quoted = assistant(compose([long("Known problem pat-1")]) + "\n" + ANSWER)
    assert texts([quoted, assistant(long("Overloaded"), isApiErrorMessage=True)]) == [ANSWER]


def test_a_secret_is_masked_even_where_the_question_is_cut():
    token = "ghp_" + "a1B2" * 9
    [text] = texts(exchange("x " * 490 + token, f"Use {token}."))
    assert "ghp_" not in text


@pytest.mark.parametrize(
    "damage", [b"\0" * 500 + b"\n", b"\0" * 500, b'{"type": "user", "mess', b"[" * 99_999 + b"\n"]
)
def test_damage_before_a_line_does_not_lose_it(damage):
    assert texts_in(damage + jsonl([assistant(ANSWER)])) == [ANSWER]


def test_a_line_that_is_still_being_written_is_left_for_later():
    assert len(texts_in(jsonl(exchange("One?", "One.")) + b'{"type": "us')) == 1
    assert parse_transcript([b'{"type": "us']) is None


def test_what_is_typed_while_the_agent_works_is_the_question():
    queued = {"type": "queued_command", "prompt": "And Lisbon?", "commandMode": "prompt"}
    notice = queued | {"prompt": "A task has ended", "commandMode": "task-notification"}
    between = [{"type": "attachment", "attachment": each} for each in (queued, notice)]
    assert texts([human("Lint"), *between, assistant(ANSWER)]) == [f"Q: And Lisbon?\n\nA: {ANSWER}"]


_ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)


def _places(value):
    for key, inner in enumerate(value) if isinstance(value, list) else value.items():
        yield value, key
        if isinstance(inner, list | dict):
            yield from _places(inner)


@given(st.data(), st.binary(max_size=40))
def test_no_field_of_any_type_breaks_the_reader_or_costs_the_next_turn(data, noise):
    records = [typed("deploy"), assistant(call("Skill", skill="lint"), attributionSkill="lint")]
    records += [result("sh: 1: jq: not found"), assistant(ANSWER, tokens=(1, 2, 3, 4))]
    places = list(_places(records))
    for index in data.draw(st.lists(st.integers(0, len(places) - 1), max_size=8)):
        holder, key = places[index]
        holder[key] = data.draw(_ANYTHING)
    content = jsonl(records) + noise + b"\n" + jsonl(exchange("Last?", "Last."))
    transcript = parse_transcript(io.BytesIO(content))
    found = [use.skill for use in skill_uses_of(transcript.events)]
    found += [
        seen.model_dump_json()
        for seen in Miner(transcript, Setting(rules_of(), "", {}, at(0))).findings()
    ]
    found += [turn.text for turn in turns_of(transcript.events)]
    assert b"\0" not in "".join(found).encode()
    assert found[-1] == f"Q: Last?\n\nA: {long('Last.')}"
