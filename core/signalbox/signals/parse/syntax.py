"""Parses JSON with the liberties that models and people take, but completes nothing."""

import json
import math
import re
from array import array
from collections.abc import Iterator
from itertools import chain, islice

import orjson

from signalbox.settings.intake import Limits
from signalbox.signals.parse.refusal import RefusedError

# An unclosed string or comment runs to the end, so that no stretch is scanned twice.
_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|{_COMMENT}", re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
_NEXT_BRACKET = re.compile(rf'(?:[^"\[\]{{}}/]++|{_STRING}|{_COMMENT}|/)*+([\[\]{{}}])', re.DOTALL)
_GAP = re.compile(rf"(?:[\s,\ufeff\x00\x1a\x1e]++|{_COMMENT})*+", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[^,\]]*+", re.DOTALL)
_FENCE = re.compile(r"^[ \t]*+(?:`{3,}+|~{3,}+)[ \t]*+\w*+|`{3,}+[ \t\r]*+$", re.MULTILINE)
_MOST_SCALARS = 1000
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def parse_record(text: str, limits: Limits) -> object:
    """The one value in the text, within the limits, with nothing that a database would refuse."""
    if len(text) * 4 > limits.record_bytes and (
        len(text) > limits.record_bytes or len(text.encode(errors="replace")) > limits.record_bytes
    ):
        raise RefusedError(
            f"the record is over {limits.record_bytes:,} bytes (limits.record_bytes)"
        )
    if text.count("{") + text.count("[") > limits.depth:
        _check_depth(text, limits.depth)
    if "\\u0000" not in text:
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError:
            pass
    return _parse_leniently(text)


def split_records(text: str, limits: Limits) -> Iterator[tuple[int, str]]:
    """The text of each record in a document, after the number of lines above it.

    A document is objects or arrays of them, bare or in Markdown fences. One with unbalanced
    brackets or stray text is refused whole, since its records cannot be told apart.
    """
    text = _without_fences(text)
    line = counted_to = 0
    edges = iter(array("q", chain.from_iterable(_spans(text, limits))))
    for start, end in zip(edges, edges, strict=True):
        line += text.count("\n", counted_to, start)
        counted_to = start
        yield line, text[start:end]


def _spans(text: str, limits: Limits) -> Iterator[tuple[int, int]]:
    position, in_array, scalars = 0, False, 0
    while (position := _end_of(_GAP, text, position)) < len(text):
        start, first = position, text[position]
        if first == ("]" if in_array else "["):
            position, in_array = position + 1, not in_array
        elif first in "{[":
            position = _end_of_brackets(text, start, limits)
            yield start, position
        elif in_array:
            if (scalars := scalars + 1) > _MOST_SCALARS:
                raise RefusedError("not signals: the array holds plain values, not objects")
            position = _end_of(_SCALAR, text, start)
            yield start, position
        else:
            raise RefusedError("not valid JSON: expected { or [", text.count("\n", 0, start))
    if in_array:
        raise _cut_short(text)


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def _brackets(text: str, position: int) -> Iterator[tuple[int, int]]:
    """The depth after each bracket outside strings and comments, and where that bracket ends."""
    depth = 0
    while match := _NEXT_BRACKET.match(text, position):
        depth += 1 if match[1] in "{[" else -1
        position = match.end()
        yield depth, position


def _end_of_brackets(text: str, start: int, limits: Limits) -> int:
    for depth, end in islice(_brackets(text, start), limits.record_bytes):
        if depth == 0:
            return end
    lines_above = text.count("\n", 0, start)
    if len(text) - start > limits.record_bytes:
        reason = (
            f"the record does not end within {limits.record_bytes:,} bytes (limits.record_bytes)"
        )
        raise RefusedError(reason, lines_above)
    # A stray quote unbalances the brackets too, and the parser can say where it is.
    try:
        _parse_leniently(text[start:])
    except RefusedError as refusal:
        raise RefusedError(refusal.reason, lines_above + refusal.lines_in) from None
    raise _cut_short(text)


def _check_depth(text: str, limit: int) -> None:
    if any(depth > limit for depth, _ in _brackets(text, 0)):
        raise RefusedError(f"the record is nested over {limit} levels deep (limits.depth)")


def _cut_short(text: str) -> RefusedError:
    return RefusedError("truncated: the JSON ends before it is complete", text.rstrip().count("\n"))


def _without_fences(text: str) -> str:
    """What lies inside Markdown fences, on its own lines, if the text does not start as JSON."""
    if text.startswith(("{", "["), _end_of(_GAP, text, 0)) or len(parts := _FENCE.split(text)) == 1:
        return text
    return "".join(part if n % 2 else "\n" * part.count("\n") for n, part in enumerate(parts))


def _parse_leniently(text: str) -> object:
    def blanked(match: re.Match[str]) -> str:
        return match[1] or re.sub(r"[^\n]", " ", match[0])

    plain = _STRING_OR_LAST_COMMA.sub(blanked, _STRING_OR_COMMENT.sub(blanked, text))
    try:
        # Integers beyond 64 bits become floats, as they do in orjson.
        return _storable(json.loads(plain, strict=False, parse_int=_integer))
    except RecursionError:
        raise RefusedError("the record is nested too deep (limits.depth)") from None
    except json.JSONDecodeError as error:
        rest = plain[error.pos :].strip()
        if '"\0' in text[:20]:
            raise RefusedError("the file mixes encodings; save all of it as UTF-8") from None
        if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.\\-]{0,5}", rest):
            raise _cut_short(text) from None
        cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        reason = f"not valid JSON: {cause} at column {error.colno}"
        raise RefusedError(reason, error.lineno - 1) from None


def _integer(digits: str) -> int | float:
    fits = len(digits) <= 20 and -(2**63) <= int(digits) < 2**64
    return int(digits) if fits else float(digits)


def _storable(value: object) -> object:
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
