"""The one judgement of a skill's health. Healthy takes evidence, and not just no complaint."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple, assert_never

from signalbox.model.entry import Entry, EntryKind, Severity, Status
from signalbox.model.fitness import HealthState, SkillHealth
from signalbox.model.words import counted
from signalbox.settings.fitness import AlertRules
from signalbox.skills.ratings import RatingHistory

OPEN_STATUSES = (Status.DETECTED, Status.ACKNOWLEDGED, Status.IN_PROGRESS)

_Sign = tuple[HealthState, str]


class HealthFacts(NamedTuple):
    ratings: RatingHistory
    entries: Iterable[Entry]
    why_unexamined: str | None
    is_retired: bool = False


def judge_health(facts: HealthFacts, rules: AlertRules, as_of: datetime) -> SkillHealth:
    """The gravest sign decides. Closing an alert changes no figure, so it changes nothing here."""
    if facts.is_retired:
        return SkillHealth(state=HealthState.RETIRED, reasons=("It was retired.",))
    signs = [
        _from_ratings(facts.ratings, rules, as_of),
        *_from_outcomes(facts.ratings, rules),
        *_from_entries(facts.entries, as_of - rules.unused_after),
    ]
    if facts.why_unexamined:
        signs.append((HealthState.UNKNOWN, facts.why_unexamined))
    signs.sort(key=lambda sign: sign[0].rank)
    return SkillHealth(state=signs[0][0], reasons=tuple(reason for _, reason in signs))


def _from_ratings(ratings: RatingHistory, rules: AlertRules, as_of: datetime) -> _Sign:
    overall, recent, least = ratings.overall, ratings.recent, rules.min_quality
    if ratings.last_rated_use is None:
        return HealthState.UNKNOWN, "Its quality is unknown: no run has been rated."
    if drop := ratings.drop(rules):
        state = HealthState.UNHEALTHY if drop.recent.mean < least else HealthState.WATCH
        return state, f"Its quality fell {drop}."
    which = f"its latest {recent.runs}" if overall.runs > recent.runs else str(recent.runs)
    noun = "rated run" if recent.runs == 1 else "rated runs"
    said = f"Its quality is {recent.mean:.2f} over {which} {noun}"
    is_enough = overall.runs >= rules.min_uses
    if recent.mean < least and recent.runs > 1:
        is_sure = is_enough and overall.mean < least
        return HealthState.UNHEALTHY if is_sure else HealthState.WATCH, f"{said}, below {least:g}."
    if not is_enough:
        return HealthState.UNKNOWN, f"{said}. Judging it takes {rules.min_uses}."
    if not any(some.interval and some.interval.low >= least for some in (recent, overall)):
        return HealthState.UNKNOWN, f"{said}, which vary too much to show that it is {least:g}."
    if as_of - ratings.last_rated_use > rules.unused_after:
        return HealthState.UNKNOWN, f"{said}, but none since {ratings.last_rated_use:%Y-%m-%d}."
    return HealthState.HEALTHY, f"{said}."


def _from_outcomes(ratings: RatingHistory, rules: AlertRules) -> Iterator[_Sign]:
    if failures := ratings.failures(fewest_runs=2):
        is_sure = failures.runs >= rules.min_uses
        yield HealthState.UNHEALTHY if is_sure else HealthState.WATCH, f"It {failures}."


def _from_entries(entries: Iterable[Entry], lately: datetime) -> Iterator[_Sign]:
    live = [entry for entry in entries if not entry.is_retired]
    patterns = []
    for entry in (entry for entry in live if entry.status in OPEN_STATUSES):
        match entry.kind:
            case EntryKind.HEALTH | EntryKind.STALE_TOOL:
                yield _state_for([entry]), f"{entry.pattern_summary.rstrip('.')}."
            case EntryKind.REPORTED | EntryKind.OBSERVED:
                patterns.append(entry)
            case other:
                assert_never(other)
    if patterns:
        yield _state_for(patterns), f"It has {counted(len(patterns), 'open pattern')}."
    if fixes := sum(entry.status is Status.VERIFYING for entry in live):
        yield HealthState.WATCH, f"It has {counted(fixes, 'fix', 'fixes')} still being checked."
    if left := sum(e.status is Status.WONT_FIX and e.evidence.last_seen > lately for e in live):
        yield HealthState.WATCH, f"It has {counted(left, 'recent problem')} marked wont-fix."


def _state_for(entries: list[Entry]) -> HealthState:
    is_critical = any(entry.severity is Severity.CRITICAL for entry in entries)
    return HealthState.UNHEALTHY if is_critical else HealthState.WATCH
