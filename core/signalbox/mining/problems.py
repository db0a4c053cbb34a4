"""Decides which groups of findings are problems, and keeps their entries in step."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from signalbox.detection import textual
from signalbox.detection.patterns import group_pattern
from signalbox.home import Home
from signalbox.mining.rules import rules_of
from signalbox.mining.stopped import severity_of, why_stopped
from signalbox.model import time
from signalbox.model.actor import SIGNALBOX
from signalbox.model.entry import MAX_EXAMPLES, Entry, Move, Severity, Status, group_subject
from signalbox.model.group import Group, Occurrence, Tier
from signalbox.model.observation import CauseKind
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.time import format_duration
from signalbox.model.window import Span, Windows
from signalbox.registry import evidence as counting
from signalbox.registry import lifecycle, writes
from signalbox.repository.checkout import Checkout
from signalbox.store import Connection, entries, evidence, groups, observations, registry_files

ORDINARY = "A model took this for ordinary work."

_MOST_FINGERPRINTS = 200


class Problem(NamedTuple):
    group: Group
    entry: Entry | None
    by_workspace: Mapping[str, Sequence[Occurrence]]
    window: Windows
    threshold: int

    @property
    def occurrences(self) -> list[Occurrence]:
        return sorted(one for its in self.by_workspace.values() for one in its)

    def recurs(self, after: datetime | None = None) -> bool:
        """Whether enough of one workspace's transcripts hit it in one window, however long ago."""
        for its in self.by_workspace.values():
            if later := [one for one in its if not after or one.occurred_at > after]:
                life = Span(later[0].occurred_at, later[-1].occurred_at)
                if textual.find_crossing(later, [life], self.window, self.threshold):
                    return True
        return False

    @property
    def has_come_back(self) -> bool:
        entry = self.entry
        if not entry or entry.status is not Status.RESOLVED or entry.is_retired:
            return False
        return bool(fixed_at := entry.resolution.action_completed_at) and self.recurs(fixed_at)

    def as_pattern(self, state: PatternState, shown: Sequence[Occurrence]) -> Pattern:
        severity = self.entry.severity if self.entry else Severity.MEDIUM
        is_raised = state is not PatternState.MONITORING
        pattern = group_pattern(self.group, shown, state, severity if is_raised else Severity.LOW)
        detail = pattern.detail.replace("run", "transcript")
        return pattern.but(observed=True, crossed=is_raised, detail=detail)


def problems_of(home: Home, db: Connection, as_of: datetime) -> list[Problem]:
    """Return each group of findings, but those in doubt and those that the project ignores."""
    rules, found = rules_of(home.path), observations.occurrences(db, as_of)
    window, known = Windows(home.settings.transcripts.window), entries.everything(db)
    by_subject = {entry.subject: entry for entry in known}
    problems = []
    for group_id, group in sorted(groups.get(db, found).items()):
        entry = by_subject.get(group_subject(group_id))
        threshold = home.settings.thresholds.of(group.dimension)
        if threshold and not (entry.is_retired if entry else group.review):
            problems.append(Problem(group, entry, found[group_id], window, threshold))
    if not rules.ignore:
        return problems
    return [p for p in problems if not rules.ignores(*_names_of(db, p))]


def patterns_in(home: Home, db: Connection, span: Span) -> Iterator[Pattern]:
    """Yield the problems for a report: those that are news, or were met in the span's windows."""
    for problem in problems_of(home, db, span.last):
        recent = textual.within(problem.occurrences, [span], problem.window)
        if not problem.entry and problem.recurs():
            yield problem.as_pattern(PatternState.NEW, problem.occurrences)
        elif problem.has_come_back:
            yield problem.as_pattern(PatternState.REOPENED, recent or problem.occurrences)
        elif problem.entry and recent:
            yield problem.as_pattern(PatternState.KNOWN, recent)
        elif len({one.run_id for one in recent}) >= max(problem.threshold - 1, 2):
            yield problem.as_pattern(PatternState.MONITORING, recent)


def set_aside(home: Home, db: Connection) -> list[Pattern]:
    """Return the failures that recur, and that a model took for ordinary work."""
    found, patterns = observations.occurrences(db, time.now()), []
    for group in groups.get(db, found).values():
        threshold = home.settings.thresholds.of(group.dimension) or 0
        window = Windows(home.settings.transcripts.window)
        problem = Problem(group, None, found[group.group_id], window, threshold)
        if group.review == ORDINARY and problem.recurs():
            patterns.append(problem.as_pattern(PatternState.NEEDS_REVIEW, problem.occurrences))
    return patterns


def raise_problems(home: Home, as_of: datetime, checkout: Checkout) -> list[Entry]:
    """Register what recurs, reopen what came back and recount the rest. Return the new entries."""
    with home.store.read() as db:
        held = registry_files.held_subjects(db)
        due = [p for p in problems_of(home, db, as_of) if p.entry or _is_new(p, held)]
        stopped = {
            p.group.group_id: why_stopped(db, p.group, p.threshold, as_of, checkout) for p in due
        }
    raised = []
    with home.store.write() as db:
        for problem in sorted(due, key=lambda p: (-len(p.occurrences), p.group.summary)):
            why = stopped[problem.group.group_id]
            if entry := entries.about(db, group_subject(problem.group.group_id)):
                _follow(home, db, problem._replace(entry=entry), why, as_of)
            elif groups.get(db, [problem.group.group_id]):  # Or a person has just merged it away.
                raised.append(_register(home, db, problem, why, as_of))
    return raised


def _names_of(db: Connection, problem: Problem) -> list[str]:
    group, entry = problem.group, problem.entry
    names = [group.summary, group.group_id, observations.remedy_of(db, group.group_id).rule]
    return [*names, entry.pattern_summary, entry.entry_id] if entry else names


def _is_new(problem: Problem, held: Mapping[str, str]) -> bool:
    """A registry file that cannot be read may be about it, and then it waits."""
    group, anything_in = problem.group, registry_files.anything_in
    subjects = (group_subject(group.group_id), anything_in(group.dimension), anything_in())
    is_confirmed_request = group.settled_by is Tier.PERSON and not group.review
    recurs = problem.recurs() or (is_confirmed_request and _runs(problem) >= problem.threshold)
    return recurs and not any(subject in held for subject in subjects)


def _runs(problem: Problem) -> int:
    return len({one.run_id for one in problem.occurrences})


def _register(
    home: Home, db: Connection, problem: Problem, stopped: str | None, as_of: datetime
) -> Entry:
    group, pattern = problem.group, problem.as_pattern(PatternState.NEW, problem.occurrences)
    entry = writes.register(
        home,
        db,
        subject=pattern.subject,
        dimension=group.dimension,
        summary=group.summary,
        severity=severity_of(db, group.group_id, as_of, stopped),
        evidence=counting.of_notes(problem.occurrences, format_duration(problem.window.default)),
        at=as_of,
        reason=pattern.detail,
        rated_runs=0,
    )
    writes.keep_for_report(db, entry, as_of)
    return writes.update(db, _described(db, entry, as_of).but(stopped=stopped))


def _follow(
    home: Home, db: Connection, problem: Problem, stopped: str | None, as_of: datetime
) -> None:
    before, group_id = problem.entry, problem.group.group_id
    assert before
    seen = evidence.of_groups(db, [group_id], as_of)[group_id] or problem.occurrences
    inherited = entries.inherited(db, before.uid)
    counted = counting.of_notes(seen, before.evidence.time_window, before.evidence, inherited)
    # Another clone has seen it since, so this one cannot say that it has stopped.
    stopped = None if counted.last_seen > seen[-1].occurred_at else stopped
    entry = _described(db, before, as_of).but(evidence=counted, stopped=stopped)
    if not inherited:
        entry = entry.but(severity=severity_of(db, group_id, as_of, stopped))
    if problem.has_come_back and lifecycle.can(entry, Move.RECUR):
        fixed_at = entry.resolution.action_completed_at or as_of
        since = [one for one in seen if one.occurred_at > fixed_at]
        reason = (
            f"It came back after the fix: {problem.as_pattern(PatternState.REOPENED, since).detail}"
        )
        entry = writes.change(home, db, entry, Move.RECUR, actor=SIGNALBOX, at=as_of, reason=reason)
        writes.keep_for_report(db, entry, as_of)
    elif entry != before:
        writes.update(db, entry)


def _described(db: Connection, entry: Entry, as_of: datetime) -> Entry:
    members = groups.members(db, [entry.group_id or ""])
    is_said = observations.remedy_of(db, entry.group_id or "").kind is CauseKind.CORRECTION
    return entry.but(
        is_a_request=is_said,
        examples=evidence.examples(db, entry.group_id or "", as_of)[:MAX_EXAMPLES],
        fingerprints=tuple(member.text_id for member in members[:_MOST_FINGERPRINTS]),
    )
