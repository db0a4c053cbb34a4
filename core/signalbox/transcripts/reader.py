"""Reads a transcript, whichever agent wrote it. Its content tells the format."""

import json
import re
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import orjson

from signalbox.transcripts.events import Transcript
from signalbox.transcripts.sources import SOURCES, opencode_store, titles
from signalbox.transcripts.sources.base import Record, UnknownFormatError, record_in

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LONGEST_LINE = 128 << 20
"""In bytes. It holds for a transcript that is one JSON document too."""
LARGEST_TRANSCRIPT = 2 << 30

_LINES_TO_TELL_BY = 50
_BUFFER_BYTES = 1 << 20
_RECORD_START = re.compile(r'\{"(?:parentUuid|timestamp|type)"')
_STARTS_TRIED = 100


def read_transcript(path: Path, most_lines: int | None = None) -> Transcript | None:
    """With `most_lines`, only enough may be read to tell who wrote it and where."""
    if opencode_store.holds(path):
        found = _transcript_of([opencode_store.exported(path, with_messages=not most_lines)])
    elif path.suffix == ".db":
        opencode_store.sessions_in(
            path
        )  # This raises whatever kept its sessions from being listed.
        found = None
    else:
        _check_size(path.stat().st_size)
        opened = zstd.open(path) if path.suffix == ".zst" else path.open("rb", _BUFFER_BYTES)
        try:
            with opened as file:
                found = parse_transcript(_lines_of(file), most_lines)
        except (zstd.ZstdError, EOFError) as error:
            raise UnknownFormatError(f"it is not whole Zstandard data: {error}") from error
    for source in SOURCES:
        if found and found.agent == source.agent and source.complete:
            source.complete(found, path)
    return found


def parse_transcript(lines: Iterable[bytes], most_lines: int | None = None) -> Transcript | None:
    """Return None while there is no whole line, as when an agent has only just begun to write."""
    remaining = iter(lines)
    first = list(islice(remaining, min(most_lines or _LINES_TO_TELL_BY, _LINES_TO_TELL_BY)))
    if first and first[0].startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        raise UnknownFormatError("it is in UTF-16, and agents write UTF-8")
    if first and first[0].removeprefix(BOM_UTF8).strip() == b"{":
        return _transcript_of([_document(chain(first, remaining))])
    if records := list(_records(first)):
        rest = islice(remaining, most_lines and most_lines - len(first))
        return _transcript_of(records, _records(rest))
    if any(line.strip() and line.endswith(b"\n") for line in first):
        raise UnknownFormatError("it is not JSON Lines in UTF-8")
    return None


def _transcript_of(first: list[Record], rest: Iterable[Record] = ()) -> Transcript:
    for record in first:
        for source in SOURCES:
            if source.recognises(record):
                return source.read(chain(first, rest))
    raise UnknownFormatError(f"it is in no known format. Signalbox reads {titles()} transcripts")


def _lines_of(file: BinaryIO | zstd.ZstdFile) -> Iterator[bytes]:
    size = 0
    while line := file.readline(LONGEST_LINE + 1):
        if len(line) > LONGEST_LINE:
            raise UnknownFormatError(f"it has a line over the limit of {LONGEST_LINE >> 20} MiB")
        _check_size(size := size + len(line))
        yield line


def _check_size(size: int) -> None:
    if size > LARGEST_TRANSCRIPT:
        raise UnknownFormatError(f"it is over the limit of {LARGEST_TRANSCRIPT >> 30} GiB")


def _document(lines: Iterable[bytes]) -> Record:
    whole = bytearray()
    for line in lines:
        whole += line
        if len(whole) > LONGEST_LINE:
            raise UnknownFormatError(f"it is a document over the limit of {LONGEST_LINE >> 20} MiB")
    try:
        return record_in(json.loads(whole))
    except (ValueError, RecursionError) as error:
        raise UnknownFormatError(f"it is not whole JSON: {error}") from error


def _records(lines: Iterable[bytes]) -> Iterator[Record]:
    for line in lines:
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            record = _salvaged(line)
        if isinstance(record, dict) and record:
            yield record


def _salvaged(line: bytes) -> Record:
    """A writer that died mid-line leaves half a record, and the next one is appended to it."""
    text = line.decode("utf-8-sig", errors="replace").replace("\0", "")
    later = (start.start() for start in islice(_RECORD_START.finditer(text, 1), _STARTS_TRIED))
    for start in chain([0], later):
        with suppress(ValueError, RecursionError):
            return record_in(json.loads(text[start:], strict=False))
    return {}
