"""When a group of notes is a pattern: distinct runs, per skill, in some one window."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from signalbox.model.entry import Severity
from signalbox.model.group import Occurrence
from signalbox.model.window import Span, Windows

WIDESPREAD_SKILLS = 3
SLOW_BURN = timedelta(days=30)


class Crossing(NamedTuple):
    severity: Severity
    threshold_skills: frozenset[str | None]


def weigh(runs_by_skill: Mapping[str | None, int], threshold: int) -> Crossing | None:
    """Whether one window's counts are actionable. Runs without a skill are under None."""
    named = sum(skill is not None for skill in runs_by_skill)
    meeting = frozenset(skill for skill, runs in runs_by_skill.items() if runs >= threshold)
    if named >= WIDESPREAD_SKILLS or (meeting and named >= 2):
        return Crossing(Severity.HIGH, meeting)
    return Crossing(Severity.MEDIUM, meeting) if meeting else None


def find_crossing(
    occurrences: Sequence[Occurrence], spans: Sequence[Span], windows: Windows, threshold: int
) -> Crossing | None:
    """The worst that any of the windows shows."""
    if len(occurrences) < min(threshold, WIDESPREAD_SKILLS):
        return None
    crossings = {weigh(counts, threshold) for counts in _peaks(occurrences, spans, windows)}
    found = [crossing for crossing in crossings if crossing]
    if not found:
        return None
    severity = max((crossing.severity for crossing in found), key=lambda s: s.rank)
    return Crossing(severity, frozenset().union(*(c.threshold_skills for c in found)))


def within(
    occurrences: Sequence[Occurrence], spans: Sequence[Span], windows: Windows
) -> list[Occurrence]:
    return [
        seen
        for seen in occurrences
        if any(s.first - windows.of(seen.skill) < seen.occurred_at <= s.last for s in spans)
    ]


def best_skill_runs(occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """One occurrence for each run of the skill that has the most runs."""
    by_skill: dict[str | None, dict[str, Occurrence]] = defaultdict(dict)
    for seen in occurrences:
        by_skill[seen.skill][seen.run_key] = seen
    return list(max(by_skill.values(), key=len, default={}).values())


def expected_crossing(
    runs: Sequence[Occurrence], as_of: datetime, windows: Windows
) -> datetime | None:
    """When one more run is due at the rate so far, if the oldest will still be in the window."""
    if len(runs) < 2:
        return None
    oldest = min(seen.occurred_at for seen in runs)
    due = as_of + (as_of - oldest) / len(runs)
    return due if due < oldest + windows.of(runs[0].skill) else None


def is_slow_burner(
    occurrences: Sequence[Occurrence], as_of: datetime, windows: Windows, threshold: int
) -> bool:
    """Whether the last thirty days reach the threshold although no single window in them does."""
    recent = within(occurrences, [Span(as_of, as_of)], Windows(SLOW_BURN))
    if len(best_skill_runs(recent)) < threshold:
        return False
    return not find_crossing(recent, [Span(as_of - SLOW_BURN, as_of)], windows, threshold)


def _peaks(
    occurrences: Sequence[Occurrence], spans: Sequence[Span], windows: Windows
) -> Iterator[dict[str | None, int]]:
    """Runs by skill in each window that could hold a maximum.

    As a window slides, its counts rise only when a note enters. So it is enough to look then,
    and where a span begins.
    """
    changes: dict[datetime, list[tuple[Occurrence, int]]] = defaultdict(list)
    for seen in occurrences:
        changes[seen.occurred_at].append((seen, 1))
        changes[seen.occurred_at + windows.of(seen.skill)].append((seen, -1))
    peaks = {seen.occurred_at for seen in occurrences} | {span.first for span in spans}
    notes_by_run: Counter[tuple[str | None, str]] = Counter()
    runs_by_skill: Counter[str | None] = Counter()
    for moment in sorted(changes.keys() | peaks):
        for seen, step in changes.get(moment, ()):
            before = notes_by_run[seen.skill, seen.run_key]
            notes_by_run[seen.skill, seen.run_key] = before + step
            runs_by_skill[seen.skill] += bool(before + step) - bool(before)
        if moment in peaks and any(span.first <= moment <= span.last for span in spans):
            yield {skill: runs for skill, runs in runs_by_skill.items() if runs}
