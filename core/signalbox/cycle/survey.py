"""One look at everything: what a cycle decides from, and all that a preview or a digest does."""

from dataclasses import dataclass

from signalbox.cycle.group_survey import GroupSurvey, slow_burners
from signalbox.cycle.health_survey import HealthSurvey
from signalbox.cycle.related_survey import across_dimensions, held_beside_entries
from signalbox.cycle.sighting import Sighting
from signalbox.detection.patterns import rank
from signalbox.detection.scope import CycleScope
from signalbox.grouping.neighbourhood import Neighbourhood
from signalbox.home import Home
from signalbox.mining.problems import patterns_in
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.report import Technique
from signalbox.store import cycles, entries, registry_files


@dataclass(frozen=True)
class Survey:
    scope: CycleScope
    sightings: list[Sighting]
    """In order of rank, which is also the order in which they get ids."""
    slow_burners: list[Pattern]
    techniques: tuple[Technique, ...]
    health: HealthSurvey


def survey(home: Home, scope: CycleScope) -> Survey:
    thresholds = home.settings.thresholds
    with home.store.read() as db:
        by_subject = {entry.subject: entry for entry in entries.everything(db)}
        held = registry_files.held_subjects(db)
        notes, health = GroupSurvey(db, scope), HealthSurvey(db, scope, home.settings.health)
        burners = slow_burners(db, scope, thresholds)
        found = [*notes.sightings(thresholds, by_subject), *health.sightings(db, by_subject)]
        found += map(Sighting, patterns_in(home, db, scope.span))
        examined = cycles.examined(db)
    around, registry = Neighbourhood(home), by_subject.values()
    ranked = sorted((_unless_held(s, held) for s in found), key=lambda s: rank(s.pattern))
    last_cycle = examined.last if examined else None
    sightings = list(held_beside_entries(ranked, registry, around, last_cycle))
    taken = {entry.group_id for entry in registry if entry.group_id}
    taken |= {s.pattern.group_id for s in sightings if s.pattern.crossed and s.pattern.group_id}
    spread = list(across_dimensions(notes, taken, thresholds, around))
    gathered = {i for s in spread for i in (s.pattern.group_id, *s.pattern.with_group_ids)}
    sightings = [*spread, *(s for s in sightings if s.pattern.group_id not in gathered)]
    sightings.sort(key=lambda sighting: rank(sighting.pattern))
    burners = [p for p in burners if p.group_id not in taken and p.group_id not in gathered]
    return Survey(scope, sightings, burners, notes.techniques(), health)


def _unless_held(sighting: Sighting, held: dict[str, str]) -> Sighting:
    pattern, anything_in = sighting.pattern, registry_files.anything_in
    subjects = (pattern.subject, anything_in(pattern.dimension), anything_in())
    file = next((held[subject] for subject in subjects if subject in held), None)
    if pattern.state is not PatternState.NEW or file is None:
        return sighting
    detail = f"{pattern.detail}. Not raised while {file}, which may be about it, is unsettled."
    waiting = pattern.but(state=PatternState.NEEDS_REVIEW, detail=detail)
    return sighting._replace(pattern=waiting, is_held=True)
