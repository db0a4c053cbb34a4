"""Takes signals in, by whichever door they come."""

import io
import json
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import orjson
from pydantic import BaseModel

from signalbox.errors import InvalidInputError, NotFoundError
from signalbox.home import Home
from signalbox.model.intake import IntakeResult
from signalbox.model.progress import Progress, silent
from signalbox.model.time import now
from signalbox.paths import worktree_desks
from signalbox.settings.intake import Limits
from signalbox.signals.batches import Receiver
from signalbox.signals.files import Scan, shown
from signalbox.signals.parse.arrival import Origin, read_signal
from signalbox.signals.parse.find_files import SUFFIXES
from signalbox.signals.parse.records import Record, Records
from signalbox.signals.parse.refusal import RefusedError
from signalbox.signals.parse.syntax import parse_record
from signalbox.signals.parse.times import time_in_name
from signalbox.store import Connection, intake, sources

STANDARD_INPUT = "-"
_NO_LIMITS = Limits(record_bytes=2**31)
_SPOOL_BYTES = 64 * 1024 * 1024


def take_in_paths(
    home: Home,
    paths: Iterable[str | os.PathLike[str]],
    progress: Progress | None = silent,
    stdin: IO[bytes] | None = None,
) -> IntakeResult:
    """Take in files and folders. `-` stands for `stdin`, when that is given."""
    given = [os.path.expanduser(path) for path in paths]
    named = [path for path in given if not (stdin and path == STANDARD_INPUT)]
    for path in named:
        if not os.path.exists(path):
            raise NotFoundError(f"There is no file or folder at {shown(path)}")
    receiver = Receiver(home)
    if stdin and STANDARD_INPUT in given:
        _take_pipe(home, receiver, stdin, "stdin")
    roots = []
    for path in named:
        if os.path.isfile(path) or os.path.isdir(path):
            roots.append(_real(path))
        else:  # A pipe, as in `ingest <(command)`.
            with open(path, "rb") as pipe:
                _take_pipe(home, receiver, pipe, path)
    Scan(home, receiver, progress or silent).take_in(roots)
    return _finish(home, receiver, trim=len(roots) < len(given))


def take_in_worktree_desks(home: Home) -> None:
    """A sandboxed agent may write only in its worktree, which may soon be deleted."""
    if desks := worktree_desks(home.path):
        take_in_paths(home, desks)


def take_in_bytes(
    home: Home, data: bytes, source: str, *, projects: Collection[str] = ()
) -> IntakeResult:
    """Take in a request's body or an upload. A file name as `source` is read as a file's is.

    `projects` holds the sender to those projects. A signal that names none takes the only one.
    """
    receiver = Receiver(home, projects)
    _take_stream(home, receiver, io.BytesIO(data), source)
    return _finish(home, receiver)


def take_in_values(
    home: Home, values: Iterable[object], source: str, *, projects: Collection[str] = ()
) -> IntakeResult:
    """Take in signals that are already Python values. Each one's number stands for its line."""
    receiver = Receiver(home, projects)
    records = _as_records(values, home.settings.limits)
    receiver.take(records, Origin(shown(source), receiver.received_at))
    return _finish(home, receiver)


def store_own(db: Connection, signal: Mapping[str, Any]) -> bool:
    """Store one of Signalbox's own signals in the caller's transaction. False if it was there."""
    origin = Origin("signalbox", now())
    try:
        arrival, _ = read_signal(parse_record(_as_json(dict(signal)), _NO_LIMITS), origin)
    except RefusedError as refusal:
        raise InvalidInputError(f"Signalbox's own signal was refused: {refusal}") from None
    return intake.add_signals(db, [arrival], origin.received_at, own=True) == 1


def _real(path: str) -> str:
    """One spelling for each place. A link to a file or a `.signals/` keeps its telling name."""
    folder, name = os.path.split(os.path.abspath(path))
    if name == ".signals" or os.path.isfile(path):
        return os.path.join(os.path.realpath(folder), name)
    return os.path.realpath(path)


def _take_pipe(home: Home, receiver: Receiver, pipe: IO[bytes], source: str) -> None:
    # Telling JSON Lines from a document needs a second look at the start.
    with SpooledTemporaryFile(_SPOOL_BYTES) as copy:
        shutil.copyfileobj(pipe, copy)
        _take_stream(home, receiver, copy, source)


def _take_stream(home: Home, receiver: Receiver, stream: IO[bytes], source: str) -> None:
    is_file = source.lower().endswith(SUFFIXES)
    time = time_in_name(os.path.basename(source)) if is_file else None
    origin = Origin(shown(source), receiver.received_at, time)
    records = Records(stream, source, home.settings.limits)
    receiver.take(records, origin)
    for remark in records.remarks:
        receiver.warn(origin.source, remark)


def _finish(home: Home, receiver: Receiver, *, trim: bool = True) -> IntakeResult:
    result = receiver.finish()
    if trim and result.newly_rejected:
        with home.store.write() as db:
            sources.trim_rejections(db)
    return result


def _as_records(values: Iterable[object], limits: Limits) -> Iterator[Record]:
    """Values pass through JSON, so that they meet the same limits and repairs as a file's."""
    for number, value in enumerate(values, 1):
        text = ""
        try:
            text = _as_json(value)
            yield number, text, parse_record(text, limits)
        except RefusedError as refusal:
            yield number, text, refusal


def _as_json(value: object) -> str:
    with suppress(orjson.JSONEncodeError):
        return orjson.dumps(value).decode()
    try:
        return json.dumps(value, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        raise RefusedError(f"not JSON data: {error}") from None


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    return dict(value) if isinstance(value, Mapping) else str(value)
