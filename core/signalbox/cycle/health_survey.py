"""Looking at each skill's runs. Nothing here writes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime

from signalbox.cycle.sighting import Sighting
from signalbox.detection import health
from signalbox.detection.patterns import health_pattern, low_confidence_pattern
from signalbox.detection.scope import CycleScope
from signalbox.model.entry import Entry, HealthRule, Status
from signalbox.model.pattern import PatternState
from signalbox.model.run import Run, Tally, since
from signalbox.settings.loop import HealthRules
from signalbox.store import Connection, runs


class HealthSurvey:
    """Runs by skill in the window that ends at `as_of`."""

    def __init__(self, db: Connection, scope: CycleScope, rules: HealthRules) -> None:
        self._scope, self._rules = scope, rules
        self.latest = _runs_by_skill(db, scope)

    def sightings(self, db: Connection, entries: Mapping[str, Entry]) -> Iterator[Sighting]:
        """`entries` are by subject."""
        named = {skill: theirs for skill, theirs in self.latest.items() if skill is not None}
        low = [skill for skill in named if health.may_be_declining(named[skill], self._rules)]
        before = self._confidences_before(db, low)
        for skill, theirs in named.items():
            fired = health.fired_rules(theirs, before[skill], self._rules)
            few = health.low_confidence(theirs, self._rules)
            if few and HealthRule.STRUGGLING not in fired:
                yield Sighting(low_confidence_pattern(skill, few, theirs))
            for rule, finding in fired.items():
                pattern = health_pattern(skill, rule, finding, theirs)
                if entry := entries.get(pattern.subject):
                    pattern = pattern.but(state=self._state_of(db, entry, skill, rule))
                yield Sighting(pattern, runs=theirs)

    def finding_since(
        self, db: Connection, skill: str, rule: HealthRule, moment: datetime
    ) -> str | None:
        """The rule's finding on the signals dated after a moment, and on those alone."""
        latest = since(self.latest.get(skill, []), moment)
        compared = [skill] if rule is HealthRule.DECLINING else []
        before = self._confidences_before(db, compared, moment)
        return health.fired_rules(latest, before[skill], self._rules).get(rule)

    def _state_of(self, db: Connection, entry: Entry, skill: str, rule: HealthRule) -> PatternState:
        fixed_at = entry.resolution.action_completed_at
        was_resolved = entry.status is Status.RESOLVED and not entry.is_retired
        if was_resolved and fixed_at and self.finding_since(db, skill, rule, fixed_at):
            return PatternState.REOPENED
        return PatternState.KNOWN

    def _confidences_before(
        self, db: Connection, skills: Iterable[str], moment: datetime | None = None
    ) -> dict[str, Tally]:
        by_length = defaultdict(list)
        for skill in skills:
            by_length[self._scope.windows.of(skill)].append(skill)
        found: dict[str, Tally] = defaultdict(Counter)
        for length, named in by_length.items():
            end = self._scope.as_of - length
            found |= runs.confidences(db, named, end - length, end, since=moment)
        return found


def _runs_by_skill(db: Connection, scope: CycleScope) -> dict[str | None, list[Run]]:
    by_skill = defaultdict(list)
    for length in scope.windows.lengths:
        for run in runs.in_window(db, scope.as_of - length, scope.as_of):
            if scope.windows.of(run.skill) == length:
                by_skill[run.skill].append(run)
    return dict(by_skill)
