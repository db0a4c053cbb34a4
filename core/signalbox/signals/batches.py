"""Carries records from their readers into the store in batches, and keeps the tally."""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from signalbox import __version__
from signalbox.home import Home
from signalbox.model.base import stable_id
from signalbox.model.intake import Arrival, Caveat, IntakeResult, Rejected, Rejection, SourceFile
from signalbox.model.time import now
from signalbox.signals.parse.arrival import Origin, read_signal
from signalbox.signals.parse.records import Record
from signalbox.signals.parse.refusal import RefusedError, excerpt
from signalbox.signals.remasking import note_present_ids
from signalbox.store import intake, sources

# A commit rewrites each index page that its batch touched, and ids are random. So batches start
# small, to keep other writers waiting briefly, and grow with the import, to keep it linear.
_SMALLEST_BATCH = 2_000
_LARGEST_BATCH = 50_000
_BATCH_CHARACTERS = 32_000_000
# A data set that is mistaken for signals must not fill the store, or the screen.
_MOST_LISTED = 1_000


class Receiver:
    """One call's intake. A file counts as read only once its last signal is stored."""

    def __init__(self, home: Home, projects: Collection[str] = ()) -> None:
        note_present_ids(home)
        self._projects = projects
        self.received_at = now()
        self.rules = stable_id(__version__, home.settings.limits, length=8)
        self._home = home
        self._accepted = self._duplicate = self._newly_rejected = self._unlisted_warnings = 0
        self._rejected: list[Rejected] = []
        self._warnings: list[Caveat] = []
        self._arrivals: list[Arrival] = []
        self._files: list[SourceFile] = []
        self._reread: list[str] = []
        self._rejections: list[Rejection] = []
        self._batch_size, self._characters = _SMALLEST_BATCH, 0

    def take(
        self,
        records: Iterable[Record],
        origin: Origin,
        path: str | None = None,
        after_batch: Callable[[], None] | None = None,
    ) -> None:
        """Read the records of one source, storing each batch as it fills."""
        found: list[Rejection] = []
        unlisted = 0
        read = self._read_within_projects if self._projects else read_signal
        for line, text, value in records:
            try:
                if isinstance(value, RefusedError):
                    raise value
                arrival, warnings = read(value, origin)
            except RefusedError as refusal:
                if len(found) < _MOST_LISTED:
                    found.append(self.rejection(origin.source, path, refusal, line, text))
                else:
                    unlisted += 1
                continue
            for message in warnings:
                self.warn(f"{origin.source}:{line}", message)
            self._arrivals.append(arrival)
            self._characters += len(text)
            if len(self._arrivals) >= self._batch_size or self._characters > _BATCH_CHARACTERS:
                self.commit()
                if after_batch:
                    after_batch()
        if unlisted:
            rest = RefusedError(f"{unlisted:,} more records after this line were rejected")
            found.append(self.rejection(origin.source, path, rest, found[-1].line))
        self.reject(found)

    def _read_within_projects(self, record: Any, origin: Origin) -> tuple[Arrival, list[str]]:
        arrival, warnings = read_signal(record, origin)
        if arrival.details.project is None and len(self._projects) == 1:
            arrival, warnings = read_signal(record | {"project": min(self._projects)}, origin)
        if arrival.details.project not in self._projects:
            allowed = ", ".join(sorted(self._projects))
            raise RefusedError(f"its project must be one that this sender may write to: {allowed}")
        return arrival, warnings

    def rejection(
        self, source: str, path: str | None, refusal: RefusedError, line: int = 0, text: str = ""
    ) -> Rejection:
        line += refusal.lines_in
        place = f"{source}:{line}" if line else source
        start = excerpt(text)
        key = stable_id(place, refusal.reason, start)
        return Rejection(
            key, path, line, place, refusal.reason, start, self.received_at, self.rules
        )

    def reject(self, rejections: list[Rejection]) -> None:
        # Stored rejections belong to no project, so a sender who is held to some is only told.
        self._rejections += () if self._projects else rejections
        self._newly_rejected += len(rejections)
        self.list_again(rejections)

    def list_again(self, rejections: Iterable[Rejection]) -> None:
        """Report what an earlier call rejected, and is still not repaired."""
        self._rejected += (Rejected(source=r.source, reason=r.reason) for r in rejections)

    def warn(self, source: str, message: str) -> None:
        if len(self._warnings) < _MOST_LISTED:
            self._warnings.append(Caveat(source=source, message=message))
        else:
            self._unlisted_warnings += 1

    def file_read(self, file: SourceFile, *, clears_rejections: bool) -> None:
        self._files.append(file)
        if clears_rejections:
            self._reread.append(file.path)

    def commit(self) -> None:
        if not (self._arrivals or self._files or self._rejections):
            return
        from_agent = self._home.settings.skill_from == "agent_name"
        # Rejections are deleted as well as added, which must not happen side by side.
        with self._home.store.write(concurrent=not self._reread) as db:
            new = intake.add_signals(
                db, self._arrivals, self.received_at, skill_from_agent=from_agent
            )
            sources.save_files(db, self._files)
            sources.clear_rejections(db, self._reread)
            sources.save_rejections(db, self._rejections)
        self._accepted += new
        self._duplicate += len(self._arrivals) - new
        taken = self._accepted + self._duplicate
        self._batch_size = min(max(_SMALLEST_BATCH, taken // 2), _LARGEST_BATCH)
        self._arrivals, self._files, self._reread, self._rejections = [], [], [], []
        self._characters = 0

    def finish(self) -> IntakeResult:
        self.commit()
        if self._unlisted_warnings:
            message = f"{self._unlisted_warnings:,} more warnings are not listed"
            self._warnings.append(Caveat(source=self._warnings[-1].source, message=message))
        return IntakeResult(
            accepted=self._accepted,
            duplicate=self._duplicate,
            rejected=self._rejected,
            warnings=self._warnings,
            newly_rejected=self._newly_rejected,
        )
