"""The Python API. All that is public is here; docs/api.md describes it."""

import os
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Self

from signalbox.agent import write_signal
from signalbox.cycle import queries as cycle_queries
from signalbox.cycle.run import run_cycle
from signalbox.errors import InvalidInputError, SignalboxError
from signalbox.home import Home
from signalbox.inbox import escalation_actions
from signalbox.inbox.escalation_queries import open_escalations
from signalbox.model.actor import Actor, local_user
from signalbox.model.entry import Entry, Move
from signalbox.model.escalation import Escalation
from signalbox.model.intake import IntakeResult
from signalbox.model.observation import EvidenceItem
from signalbox.model.recall import Hit, KnownProblem
from signalbox.model.report import Period, Report
from signalbox.model.scan import ScanResult
from signalbox.model.signal import Signal
from signalbox.model.time import parse_time
from signalbox.recall import known, search
from signalbox.registry.mirror import read_registry
from signalbox.registry.queries import entry_evidence, get_entry, list_entries
from signalbox.scan.indexing import catch_up
from signalbox.scan.run import scan
from signalbox.signals import intake
from signalbox.signals import queries as signal_queries
from signalbox.transcripts.files import transcripts_to_scan
from signalbox.triage import entry_actions

__all__ = ["Signalbox", "SignalboxError"]

When = datetime | str | None


class Signalbox:
    """One home. Results have the fields that the matching command prints with `--json`."""

    def __init__(self, home: str | os.PathLike[str] | None = None, *, actor: str | None = None):
        """`home` is found as the command line finds it. `actor` is named in histories."""
        self._home = Home.open(home)
        self._actor = Actor(actor) if actor else local_user()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._home.close()

    def ingest(self, *paths: str | os.PathLike[str]) -> IntakeResult:
        """Take in files and folders of signals."""
        return intake.take_in_paths(self._home, paths)

    def add(self, records: Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> IntakeResult:
        """Take in one signal or lesson, or many."""
        many = [records] if isinstance(records, Mapping) else records
        return intake.take_in_values(self._home, many, "python")

    def signal(
        self, kind: str, summary: str = "", *, desk: str | None = None, **fields: Any
    ) -> str:
        """Write a signal to a desk as `signalbox signal` does, take it in, and give its run id."""
        written = write_signal.write_signal(
            self._home.path, kind, fields | {"summary": summary}, desk
        )
        if rejected := self.ingest(written.path).rejected:
            raise InvalidInputError(f"{written.path} was written, but {rejected[0].reason}")
        return str(written.signal["run_id"])

    def run(
        self,
        *paths: str | os.PathLike[str],
        as_of: When = None,
        since: When = None,
        window: str | timedelta | None = None,
    ) -> Report:
        """Take in the paths and the configured sources, and run one cycle."""
        return run_cycle(self._home, paths, as_of=_time(as_of), since=_time(since), window=window)

    def scan(
        self, *folders: str | os.PathLike[str], workspace: str | None = None, since: When = None
    ) -> ScanResult:
        """Find what recurs in transcripts: those in the folders, or else this project's."""
        found = transcripts_to_scan(list(map(Path, folders)), self._home.path)
        return scan(self._home, found, workspace=workspace, since=_time(since))

    def signals(self, signal_type: str | None = None, *, limit: int = 50) -> list[Signal]:
        """Newest first."""
        found = signal_queries.list_signals(self._home, signal_type=signal_type, limit=limit)
        return [stored.signal for stored in found]

    def escalations(self, *, limit: int = 50) -> list[Escalation]:
        """The open ones, in the Inbox's order."""
        return list(open_escalations(self._home, limit=limit).items)

    def answer(self, escalation_or_run_id: str, text: str) -> None:
        """Answer an escalation, which closes it."""
        escalation_actions.answer(self._home, [escalation_or_run_id], text, actor=self._actor)

    def entries(self) -> list[Entry]:
        read_registry(self._home)
        return list_entries(self._home)

    def entry(self, entry_id: str) -> Entry:
        read_registry(self._home)
        return get_entry(self._home, entry_id)

    def evidence(self, entry_id: str) -> list[EvidenceItem]:
        """Every note or failed call behind an entry, oldest first."""
        read_registry(self._home)
        return entry_evidence(self._home, entry_id)

    def move(
        self, entry_id: str, move: str, *, reason: str | None = None, at: When = None
    ) -> Entry:
        """`move` is acknowledge, start, complete, wont-fix or reopen."""
        if move not in set(Move):
            raise InvalidInputError(f"{move!r} is not a move.")
        return entry_actions.move_entry(
            self._home, entry_id, Move(move), actor=self._actor, at=_time(at), reason=reason
        )

    def digest(self, period: str = "week", *, as_of: When = None) -> Report:
        """What happened in the last `day` or `week`."""
        if period not in set(Period):
            raise InvalidInputError(f"A digest covers a day or a week, not {period!r}.")
        return cycle_queries.digest(self._home, period, _time(as_of))

    def known(self, problem: str) -> list[KnownProblem]:
        """The entries that match a problem, with any workaround."""
        catch_up(self._home)
        return known.known_problems(self._home, problem)

    def recall(self, query: str, *, workspace: str | None = None, limit: int = 10) -> list[Hit]:
        catch_up(self._home)
        return search.search(self._home, query, workspace=workspace, limit=limit)


def _time(given: When) -> datetime | None:
    return None if given is None else parse_time(given)
