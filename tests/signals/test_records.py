import json

import pytest

from tests.signals.reading import records

ONE = {"note": 'Café “x” // not a comment, ] "} ```', "list": [1, 2]}
TWO = {"note": "上 and 😀"}
LINE, OTHER = (json.dumps(value, ensure_ascii=False) for value in (ONE, TWO))
PRETTY = json.dumps(ONE, ensure_ascii=False, indent=2)
LINES = f"{LINE}\r\n\r\n{OTHER}\r\n"

DOCUMENTS = {
    "indented": PRETTY,
    "one line": LINE,
    "mark": PRETTY.encode("utf-8-sig"),
    "PowerShell": PRETTY.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": PRETTY.encode("utf-16-be"),
    "UTF-32": LINE.encode("utf-32"),
    "Windows-1252": PRETTY.encode("cp1252"),
    "bare carriage returns": f"// note\n{PRETTY}".replace("\n", "\r"),
    "fence": f"```json\n{PRETTY}\n```\n",
    "fence on one line": f"```json {LINE}```",
    "fence in prose": f"Here it is:\r\n\r\n```JSON\r\n{LINE}\r\n```\r\nThat's {{all}}.",
    "comments and commas": "// a {\n" + PRETTY[:-2] + ", /* b */ // c\n}\n",
    "array": f"[\n{PRETTY},\n]",
    "end-of-file mark": PRETTY + "\r\n\x1a",
}


@pytest.mark.parametrize("form", DOCUMENTS)
def test_every_way_to_save_one_object(form):
    assert records(DOCUMENTS[form]) == [ONE]


SEQUENCES = {
    "lines": LINES,
    "no last newline": LINES.rstrip(),
    "UTF-16": LINES.encode("utf-16"),
    "big-endian": b"\xfe\xff" + LINES.encode("utf-16-be"),
    "joined files with marks": f"\ufeff{LINE}\n\ufeff{OTHER}\n",
    "indented then compact": f"{PRETTY}\n{OTHER}\n",
    "no newline between": LINE + OTHER,
    "commas between": f"{LINE},\n{OTHER},\n",
    "array": f"[\n{LINE},\n{OTHER}\n]\n",
    "fenced lines": f"```jsonl\n{LINE}\n{OTHER}\n```\n",
    "comment line": f"// from Monday\n{LINE}\n{OTHER}\n",
}


@pytest.mark.parametrize("name", ["a.json", "A.JSONL", "stdin"])
@pytest.mark.parametrize("form", SEQUENCES)
def test_every_way_to_save_several(form, name):
    assert records(SEQUENCES[form], name) == [ONE, TWO]


@pytest.mark.parametrize("whole", [PRETTY, LINE, f"[{LINE},\n{OTHER}]"], ids=len)
def test_a_file_cut_anywhere_is_refused_and_never_completed(whole):
    for end in range(1, len(whole)):
        [refusal] = records(whole[:end])
        assert "truncated" in refusal


def test_a_fault_is_named_with_its_line_and_stops_no_other_record():
    text = f'[\n{LINE},\n{{\n"a": 1\n"b": 2}},\n7,\n{OTHER}]'
    assert records(text) == [ONE, "5: not valid JSON: expecting ',' delimiter at column 1", 7, TWO]


@pytest.mark.parametrize("name", ["a.jsonl", "stdin"])
def test_a_broken_first_line_stops_no_other_line(name):
    refusal, *rest = records(f"{LINE[:20]}\n{LINE}\n{OTHER}\n", name)
    assert refusal.startswith("1: truncated")
    assert rest == [ONE, TWO]


def test_an_object_that_closes_early_is_not_taken_for_whole():
    assert records('{\n"a": {"b": 1}},\n"c": 2\n}') == ["3: not valid JSON: expected { or ["]


@pytest.mark.parametrize("empty", ["", " \r\n", b"\xff\xfe"])
def test_an_empty_document_is_refused_but_an_empty_log_is_not(empty):
    assert records(empty) == ["1: there is nothing in it"]
    assert records(empty, "a.jsonl") == []


def test_what_a_database_would_refuse_is_replaced():
    text = '{"a\\u0000": "x\\ud83dy", "b": "x\0y", "c": [NaN, 1e999], "d": "one\ntwo"}'
    assert records(text) == [{"a�": "x�y", "b": "x�y", "c": [None, None], "d": "one\ntwo"}]


@pytest.mark.parametrize("template", ["{}\n{}\n", "[{},{}]"], ids=["in JSON Lines", "in an array"])
def test_limits_are_exact_and_named(template):
    def read(first, **limits):
        return records(template.format(first, "{}"), "a.jsonl", **limits)

    assert read('{"a":[[1]]}', depth=3) == [{"a": [[1]]}, {}]
    assert read('{"a":[[1]]}', depth=2) == [
        "1: the record is nested over 2 levels deep (limits.depth)",
        {},
    ]
    assert read('{"a":"éé"}', record_bytes=13) == [{"a": "éé"}, {}]
    assert read('{"a":"éé"}', record_bytes=11) == [
        "1: the record is over 11 bytes (limits.record_bytes)",
        {},
    ]


def test_a_line_of_any_length_is_passed_over():
    refusal, last = records(json.dumps({"a": "x" * 9999}) + "\n{}\n", "a.jsonl", record_bytes=50)
    assert ("limits.record_bytes" in refusal, last) == (True, {})


def test_only_a_file_that_is_parsed_whole_has_a_size_limit():
    [refusal] = records(PRETTY, file_bytes=50)
    assert "limits.file_bytes" in refusal
    assert records(LINES, file_bytes=50) == [ONE, TWO]


@pytest.mark.parametrize("closing", ["", "]" * 50_000 + "}"], ids=["open", "closed"])
def test_deep_nesting_overflows_no_stack(closing):
    [refusal] = records('{"patterns":' + "[" * 50_000 + closing)
    assert "limits.depth" in refusal


def test_a_line_that_was_appended_in_another_encoding_is_refused_with_the_cause():
    first, refusal, *_ = records(
        f"{LINE}\n".encode() + f"{OTHER}\r\n".encode("utf-16-le"), "a.jsonl"
    )
    assert (first, "mixes encodings" in refusal) == (ONE, True)
