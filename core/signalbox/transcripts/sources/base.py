"""What a source offers, and how it reads fields. No format is stable, so any may be of any type."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from signalbox.errors import InvalidInputError
from signalbox.privacy import mask_secrets_in
from signalbox.recall.names import storable
from signalbox.transcripts.events import Transcript

Record = dict[str, Any]

_MOST_TOKENS = 10**8
_LONGEST_NAME = 200
_LONGEST_ARGUMENT = 120
UNIQUE_ID_LENGTH = 16
PATCHED = re.compile(r"^\*\*\* \w+ File: (.+)", re.MULTILINE)


class Source(NamedTuple):
    agent: str
    title: str
    recognises: Callable[[Record], bool]
    """Whether only this agent writes such a line."""
    read: Callable[[Iterable[Record]], Transcript]
    stored_near: Callable[[Sequence[Path]], Iterable[Path]]
    """Where this machine's agent keeps transcripts that may have started in these folders."""
    is_among_projects: Callable[[Path, Path], bool]
    """Given a file and the folder that a person named, whether the file may be another project's.

    That is so when the folder is the agent's whole store. The scan then checks where it began.
    """
    complete: Callable[[Transcript, Path], None] | None = None
    """Fills in what only the place of the file tells."""


class UnknownFormatError(InvalidInputError):
    """The file is no transcript that Signalbox can read."""


def text_in(value: object) -> str:
    if not isinstance(value, str):
        return ""
    return value if value.isascii() and "\0" not in value else storable(value)


def name_in(value: object) -> str:
    return text_in(value).strip()[:_LONGEST_NAME]


def record_in(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def blocks_in(value: object) -> list[Record]:
    return [block for block in value if isinstance(block, dict)] if isinstance(value, list) else []


def content_in(value: object) -> str:
    """Plain text, or the text of a list of blocks."""
    if not isinstance(value, list):
        return text_in(value)
    return "\n\n".join(text_in(block["text"]) for block in blocks_in(value) if "text" in block)


def count_in(value: object) -> int | None:
    return value if type(value) is int and 0 <= value <= _MOST_TOKENS else None


def time_in(record: Record) -> datetime | None:
    try:
        moment = datetime.fromisoformat(record["timestamp"])
    except (KeyError, TypeError, ValueError):
        return None
    if not 2020 <= moment.year < 2050:
        return None  # Its clock was not set.
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def time_from_milliseconds(value: object) -> datetime | None:
    if isinstance(value, int | float) and 1.5e12 < value < 2.5e12:
        return datetime.fromtimestamp(value / 1000, UTC)
    return None


def decoded(value: object) -> Record:
    """Return the object that a field holds, as JSON text or as it is."""
    with suppress(orjson.JSONDecodeError):
        return record_in(orjson.loads(value) if isinstance(value, str | bytes) else value)
    return {}


def arguments_in(given: Record) -> str:
    """A call's simple arguments, in short."""
    simple = {
        name: value[: _LONGEST_ARGUMENT + 500] if isinstance(value, str) else value
        for name, value in given.items()
        if isinstance(value, str | int)
    }
    # Before they are cut and joined, which would hide what shows a value to be a secret.
    masked = record_in(mask_secrets_in(simple)).items()
    return text_in(", ".join(f"{name}: {str(value)[:_LONGEST_ARGUMENT]}" for name, value in masked))


def call_key(session_id: str, call_id: str) -> str:
    """A fork repeats its parent's calls under their ids. A short id is only a count."""
    return call_id if len(call_id) >= UNIQUE_ID_LENGTH else f"{session_id}:{call_id}"
