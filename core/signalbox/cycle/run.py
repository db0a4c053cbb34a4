"""The steps of a cycle, in order, under one lock."""

import os
from collections.abc import Sequence
from datetime import datetime, timedelta
from time import monotonic

from signalbox.cycle import steps
from signalbox.cycle.fix_checks import verify_fixes
from signalbox.cycle.merge_entries import merge_grown_together
from signalbox.cycle.questions import Consultation
from signalbox.cycle.record import record
from signalbox.cycle.report import build_report
from signalbox.cycle.survey import Survey, survey
from signalbox.detection.scope import CycleScope, scope_for
from signalbox.detection.windows import extended
from signalbox.errors import InvalidInputError, SignalboxError
from signalbox.home import Home
from signalbox.model import time
from signalbox.model.base import stable_id
from signalbox.model.entry import Entry, Move
from signalbox.model.intake import IntakeResult
from signalbox.model.pattern import PatternState
from signalbox.model.progress import Progress, silent
from signalbox.model.report import CycleSummary, Report
from signalbox.model.window import Span
from signalbox.registry.mirror import sync_registry
from signalbox.registry.writes import UNREPORTED
from signalbox.scan.steps import raise_and_verify
from signalbox.settings.loop import parse_window
from signalbox.store import cycles, entries, outbox

LOCK = "cycle"
_NOTES_PER_TRANSACTION = 300
_STORED_RUN_IDS = 20


class CycleRunningError(SignalboxError):
    """Another cycle holds the lock, and the caller chose not to wait."""


def run_cycle(
    home: Home,
    paths: Sequence[str | os.PathLike[str]] = (),
    *,
    as_of: datetime | None = None,
    since: datetime | None = None,
    window: str | timedelta | None = None,
    progress: Progress = silent,
    wait: bool = True,
) -> Report:
    """An `as_of` before the last cycle's, or in the future, is a preview: no entry changes."""
    window = window and parse_window(window)
    if since and since > (as_of or time.now()):
        raise InvalidInputError("`since` is later than `as_of`, so no window lies between them.")
    with home.store.lock(LOCK, wait=wait) as is_held:
        if not is_held:
            raise CycleRunningError("Another cycle is running.")
        started = monotonic()
        taken, warnings = steps.take_in(home, paths, as_of, progress)
        as_of = as_of or time.now()
        with home.store.read() as db:
            examined = cycles.examined(db)
            reason = _why_a_preview(as_of, examined)
            covered = examined if examined and examined.last <= as_of else None
            scope = scope_for(home, db, as_of, since=since, window=window, examined=covered)
        if reason:
            report = build_report(home, survey(home, scope), news=())
            return report.but(preview=True, ingest=taken, warnings=(reason, *warnings))
        judge = Consultation(home, as_of, progress)
        warnings += steps.before_detection(home, as_of, judge)
        raise_and_verify(home, as_of)
        found = _detect(home, scope, progress)
        verify_fixes(home, found)
        warnings += steps.after_detection(home, as_of, judge, progress)
        report = _conclude(home, found, taken, warnings, started)
        late_warnings = steps.after_report(home, as_of)
        return report.but(warnings=(*report.warnings, *late_warnings))


def reexamine(home: Home, at: datetime) -> list[Entry]:
    """Detect again where the last cycle stood, after a correction. Gives the entries it raised.

    If a cycle is running, that or the next one does this work.
    """
    with home.store.lock(LOCK, wait=False) as is_held:
        if not is_held:
            return []
        raised = raise_and_verify(home, at)
        with home.store.read() as db:
            examined, last = cycles.examined(db), cycles.latest(db, 1)
            if not examined:
                return raised
            window = last[0].window if last else None
            scope = scope_for(home, db, examined.last, window=window, examined=examined)
        started = monotonic()
        report = _conclude(home, _detect(home, scope, silent), IntakeResult(), [], started)
    with home.store.read() as db:
        return [entries.get(db, p.entry_id) for p in report.having(PatternState.NEW) if p.entry_id]


def _why_a_preview(as_of: datetime, examined: Span | None) -> str | None:
    if as_of > time.now():
        return (
            f"This is a preview that changes no entry: {time.format_time(as_of)} is in the future."
        )
    if examined and as_of < examined.last:
        return (
            f"This is a preview that changes no entry: {time.format_time(as_of)} is before the "
            f"last cycle, which ran as of {time.format_time(examined.last)}."
        )
    return None


def _detect(home: Home, scope: CycleScope, progress: Progress) -> Survey:
    progress("Looking for patterns", 0, None)
    _take_on_notes(home, scope)
    if merge_grown_together(home, scope.as_of):
        _take_on_notes(home, scope)
    found = survey(home, scope)
    record(home, found, progress)
    return found


def _take_on_notes(home: Home, scope: CycleScope) -> None:
    more = True
    while more:
        with home.store.write() as db:
            more = cycles.take_on_notes(db, scope.as_of, _NOTES_PER_TRANSACTION)


def _conclude(
    home: Home, found: Survey, taken: IntakeResult, warnings: list[str], started: float
) -> Report:
    """The cycle counts as done once this commits. Killed before, it is repeated whole."""
    scope = found.scope
    warnings = warnings + sync_registry(home, scope.as_of)
    with home.store.read() as db:
        untold = outbox.waiting(db, UNREPORTED)
    news = {(task.payload["uid"], Move(task.payload["move"])) for task in untold}
    report = build_report(home, found, news)
    report = report.but(ingest=taken, warnings=tuple(dict.fromkeys(warnings)))
    with home.store.write() as db:
        summary = _summarise(report, cycles.arrivals_since_last(db), monotonic() - started)
        cycles.finish(db, summary, _for_keeping(report))
        cycles.set_examined(db, extended(scope.examined, scope.span))
        outbox.forget(db, [task.key for task in untold])
    sync_registry(home, scope.as_of)  # For the new `as_of`; any trouble was reported above.
    return report


def _summarise(report: Report, arrivals: int, seconds: float) -> CycleSummary:
    finished_at = time.now()
    return CycleSummary(
        cycle_id=stable_id(report.as_of, finished_at),
        as_of=report.as_of,
        finished_at=finished_at,
        seconds=round(seconds, 2),
        window=report.window,
        accepted=arrivals,
        new=len(report.having(PatternState.NEW)),
        reopened=len(report.having(PatternState.REOPENED)),
        known=len(report.having(PatternState.KNOWN)),
        needs_review=len(report.having(PatternState.NEEDS_REVIEW)),
        monitoring=len(report.having(PatternState.MONITORING)) + report.more_monitored,
        warnings=len(report.warnings),
    )


def _for_keeping(report: Report) -> Report:
    """A report is stored every hour, so its long lists are cut. The counts stay."""
    taken = report.ingest
    return report.but(
        patterns=tuple(p.but(run_ids=p.run_ids[-_STORED_RUN_IDS:]) for p in report.patterns),
        ingest=taken.but(rejected=[], warnings=taken.warnings[:_STORED_RUN_IDS]),
    )
