"""Reads a file of any supported kind into runs."""

from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from signalbox.errors import InvalidInputError, NotFoundError
from signalbox.model.intake import Rejected
from signalbox.model.skill_import import ImportedRow
from signalbox.model.time import now
from signalbox.model.words import counted
from signalbox.privacy import mask_secrets
from signalbox.signals.parse.refusal import RefusedError
from signalbox.signals.parse.times import read_time
from signalbox.skills.importing import records, workbooks
from signalbox.skills.importing.rows import row_of
from signalbox.skills.importing.runs import Conventions, ReadRun, read_runs
from signalbox.skills.log import masked
from signalbox.store import foreign_log
from signalbox.textfiles import decode


class LogFile(NamedTuple):
    rows: list[ImportedRow]
    rejected: list[Rejected]
    warnings: list[str]


def read_log(path: Path, conventions: Conventions, table: str | None) -> LogFile:
    """A bad row is rejected alone. A value with two readings stops the whole file."""
    warnings: list[str] = []
    try:
        sheet = _open(path, table, warnings)
        read = list(read_runs(sheet, conventions, _read_time))
    except InvalidInputError as error:
        raise InvalidInputError(mask_secrets(f"{path}: {error}. Nothing was imported.")) from None
    runs = [found for _, found in read if isinstance(found, ReadRun)]
    rows = [row_of(masked(run), content_key, row_key) for run, content_key, row_key in runs]
    rejected = [
        Rejected(source=f"{path}, {place}", reason=mask_secrets(reason))
        for place, reason in read
        if isinstance(reason, str)
    ]
    present = now()
    if sheet.ignored:
        ignored = ", ".join(heading or "(unnamed)" for heading in sorted(sheet.ignored))
        warnings.append(mask_secrets(f"These columns were not read: {ignored}."))
    if ahead := sum(row.at > present for row in rows):
        warnings.append(
            f"Dated in the future, and not counted until then: {counted(ahead, 'run')}."
        )
    return LogFile(rows, rejected, warnings)


def _open(path: Path, table: str | None, warnings: list[str]) -> records.Sheet:
    if not path.is_file():
        raise NotFoundError(f"{path} is not a file.")
    with path.open("rb") as file:
        head = file.read(len(foreign_log.SQLITE_MARK))
    if head == foreign_log.SQLITE_MARK:
        return records.from_rows(foreign_log.read_table(path, table))
    if head.startswith(workbooks.MARKS):
        return records.from_grid(workbooks.read_grid(path.read_bytes(), table))
    text, encoding = decode(path.read_bytes())
    if not encoding.startswith("utf"):
        warnings.append(f"It is not UTF-8, and was read as {encoding.replace('cp', 'Windows-')}.")
    return records.from_text(text)


def _read_time(text: str) -> datetime | None:
    try:
        return read_time(text)
    except RefusedError as refusal:
        raise ValueError(refusal.reason) from None
