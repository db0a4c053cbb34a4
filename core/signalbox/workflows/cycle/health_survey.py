"""Looking at each skill's runs. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime

from signalbox.detection import health
from signalbox.detection.patterns import health_pattern
from signalbox.model.entry import Entry, HealthRule, Status
from signalbox.model.pattern import PatternState
from signalbox.model.run import Run, since
from signalbox.settings.loop import HealthRules
from signalbox.store import Connection, runs
from signalbox.workflows.cycle.sighting import Sighting
from signalbox.workflows.scope import Scope


class HealthSurvey:
    """Runs by skill in the window that ends at `as_of`, and in the one before it."""

    def __init__(self, db: Connection, scope: Scope, rules: HealthRules) -> None:
        self._rules = rules
        self.latest = _runs_by_skill(db, scope, windows_back=0)
        self._before = _runs_by_skill(db, scope, windows_back=1)

    def sightings(self, entries: Mapping[str, Entry]) -> Iterator[Sighting]:
        """`entries` are by subject."""
        for skill, theirs in self.latest.items():
            if skill is None:
                continue
            fired = health.fired_rules(theirs, self._before.get(skill, []), self._rules)
            for rule, finding in fired.items():
                pattern = health_pattern(skill, rule, finding, theirs)
                if entry := entries.get(pattern.subject):
                    pattern = pattern.but(state=self._state_of(entry, skill, rule))
                yield Sighting(pattern, runs=theirs)

    def finding_since(self, skill: str, rule: HealthRule, moment: datetime) -> str | None:
        """The rule's finding on the signals dated after a moment, and on those alone."""
        latest, before = (since(by.get(skill, []), moment) for by in (self.latest, self._before))
        return health.fired_rules(latest, before, self._rules).get(rule)

    def _state_of(self, entry: Entry, skill: str, rule: HealthRule) -> PatternState:
        fixed_at = entry.resolution.action_completed_at
        was_resolved = entry.status is Status.RESOLVED and not entry.is_retired
        if was_resolved and fixed_at and self.finding_since(skill, rule, fixed_at):
            return PatternState.REOPENED
        return PatternState.KNOWN


def _runs_by_skill(db: Connection, scope: Scope, windows_back: int) -> dict[str | None, list[Run]]:
    by_skill = defaultdict(list)
    for length in scope.windows.lengths:
        end = scope.as_of - windows_back * length
        for run in runs.in_window(db, end - length, end):
            if scope.windows.of(run.skill) == length:
                by_skill[run.skill].append(run)
    return dict(by_skill)
