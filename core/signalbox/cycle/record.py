"""Committing what a survey found, a few dozen entries in each short transaction."""

from collections.abc import Iterable, Mapping

from signalbox.cycle.sighting import Sighting
from signalbox.cycle.survey import Survey
from signalbox.detection.scope import CycleScope
from signalbox.grouping.evidence import GroupNotes, read_groups
from signalbox.home import Home
from signalbox.model.actor import SIGNALBOX
from signalbox.model.entry import Entry, Move
from signalbox.model.pattern import PatternState
from signalbox.model.progress import Progress
from signalbox.model.time import format_duration
from signalbox.registry import evidence as counting
from signalbox.registry import lifecycle
from signalbox.registry.writes import change, keep_for_report, register, update
from signalbox.store import Connection, cycles, entries, groups
from signalbox.store.sql import batches

_AT_ONCE = 50


def record(home: Home, found: Survey, progress: Progress) -> None:
    """Register what is new, reopen what came back, and bring every entry's evidence up to date."""
    with home.store.read() as db:
        changed_groups = sorted(entries.registered_groups(db) & cycles.owed(db).keys())
    _recount(home, found.scope, changed_groups)
    if held := [s.pattern.group_id for s in found.sightings if s.is_held and s.pattern.group_id]:
        with home.store.write() as db:
            groups.reexamine(db, held)  # So that the crossing is still there once it is settled.
    crossings = [
        sighting
        for sighting in found.sightings
        if sighting.pattern.crossed
        and sighting.pattern.state is not PatternState.NEEDS_REVIEW
        and not sighting.pattern.observed  # `mining.problems` raises those.
    ]
    for start in range(0, len(crossings), _AT_ONCE):
        progress("Recording patterns", start, len(crossings))
        batch = crossings[start : start + _AT_ONCE]
        new = [s.pattern.group_id for s in batch if s.pattern.state is PatternState.NEW]
        with home.store.read() as db:
            notes = read_groups(db, list(filter(None, new)), found.scope.as_of)
        with home.store.write() as db:
            for sighting in batch:
                if sighting.pattern.state is PatternState.NEW:
                    _register(home, db, found.scope, sighting, notes)
                else:
                    _add_crossing(home, db, found.scope, sighting)


def _recount(home: Home, scope: CycleScope, group_ids: Iterable[str]) -> None:
    for batch in batches(group_ids, _AT_ONCE):
        with home.store.read() as db:
            found = read_groups(db, batch, scope.as_of)
        with home.store.write() as db:
            for notes in found.values():
                if entry := entries.about(db, notes.subject):
                    inherited = entries.inherited(db, entry.uid)
                    counted = counting.of_notes(
                        notes.occurrences, scope.window, entry.evidence, inherited
                    )
                    recounted = entry.but(evidence=counted, examples=notes.examples)
                    _save_if_changed(db, entry, recounted)


def _register(
    home: Home,
    db: Connection,
    scope: CycleScope,
    sighting: Sighting,
    read: Mapping[str, GroupNotes],
) -> None:
    pattern, window = sighting.pattern, _window_of(scope, sighting)
    examples: tuple[str, ...] = ()
    if pattern.group_id:
        if not (notes := read.get(pattern.group_id)):
            return  # A person merged the group away after the survey.
        counted, examples = counting.of_notes(notes.occurrences, window), notes.examples
        rated = len({seen.run_key for seen in notes.occurrences if seen.quality is not None})
    else:
        counted = counting.of_runs(sighting.runs, window)
        rated = sum(run.quality is not None for run in sighting.runs)
    if entries.exists_about(db, pattern.subject):
        return  # A person registered it after the survey.
    entry = register(
        home,
        db,
        subject=pattern.subject,
        dimension=pattern.dimension,
        rule=pattern.rule,
        summary=pattern.summary,
        severity=pattern.severity,
        evidence=counting.with_threshold_skills(counted, sighting.threshold_skills),
        examples=examples,
        at=scope.as_of,
        reason=pattern.detail,
        rated_runs=rated,
    )
    keep_for_report(db, entry, scope.as_of)


def _add_crossing(home: Home, db: Connection, scope: CycleScope, sighting: Sighting) -> None:
    pattern = sighting.pattern
    entry = entries.about(db, pattern.subject)
    if entry is None or entry.is_retired:
        return
    counted = counting.with_threshold_skills(entry.evidence, sighting.threshold_skills)
    if pattern.rule:
        counted = counting.of_runs(sighting.runs, _window_of(scope, sighting), counted)
    raised = entry.but(evidence=counted, severity=entry.severity.at_least(pattern.severity))
    if pattern.state is PatternState.REOPENED and lifecycle.can(raised, Move.RECUR):
        reason = f"It came back after the fix: {pattern.detail}"
        at = scope.as_of
        reopened = change(home, db, raised, Move.RECUR, actor=SIGNALBOX, at=at, reason=reason)
        keep_for_report(db, reopened, at)
    else:
        _save_if_changed(db, entry, raised)


def _save_if_changed(db: Connection, before: Entry, after: Entry) -> None:
    if after != before:
        update(db, after)


def _window_of(scope: CycleScope, sighting: Sighting) -> str:
    return format_duration(scope.windows.longest_of(sighting.pattern.skills))
