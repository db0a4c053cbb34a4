"""Turning a survey, and what has happened to entries, into a report."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from signalbox.cycle.advice import advise
from signalbox.cycle.survey import Survey
from signalbox.detection.patterns import rank
from signalbox.home import Home
from signalbox.inbox.escalation_queries import open_escalations
from signalbox.model.dimension import TOOL_DRIFT
from signalbox.model.entry import Entry, Move, Status, Verification, group_subject
from signalbox.model.escalation import Escalation
from signalbox.model.intake import Rejected
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.report import FixCheck, Report, SkillAlert, WaitingEscalation
from signalbox.model.words import counted, listed
from signalbox.proposals.writes import THEME_DECIDED
from signalbox.reports.record import own_record, threshold_advice
from signalbox.skills.queries import open_alerts
from signalbox.store import decisions, entries, sources

News = Collection[tuple[str, Move]]
"""The moves that a report tells of, each with its entry's uid."""

_LISTED = 20
_STATES = {
    Move.DETECT: PatternState.NEW,
    Move.RECUR: PatternState.REOPENED,
    Move.REOPEN: PatternState.REOPENED,
}


def build_report(home: Home, found: Survey, news: News) -> Report:
    settings, scope = home.settings, found.scope
    with home.store.read() as db:
        registry = entries.everything(db)
        rejected, rejected_count = sources.rejections(db, _LISTED), sources.count_rejections(db)
        themes = {
            d.details.get("proposal_id"): d.details.get("state")
            for d in decisions.find(db, THEME_DECIDED)
        }
        advice = list(advise(home, db, found))
    seen = [sighting.pattern for sighting in found.sightings]
    seen += _raised_unseen(registry, news, {pattern.subject for pattern in seen})
    patterns = sorted(_with_entries(seen, registry, news), key=rank)
    monitored = [pattern for pattern in patterns if pattern.state is PatternState.MONITORING]
    others = [pattern for pattern in patterns if pattern.state is not PatternState.MONITORING]
    record = own_record(registry, [str(state) for state in themes.values()])
    waiting = open_escalations(home, as_of=scope.as_of, limit=_LISTED)
    alerts = open_alerts(home, scope.as_of)
    return Report(
        as_of=scope.as_of,
        window=scope.window,
        patterns=(*others, *monitored[: settings.monitoring_limit]),
        more_monitored=len(monitored[settings.monitoring_limit :]),
        slow_burners=tuple(found.slow_burners[: settings.monitoring_limit]),
        verifying=tuple(_fix_checks(registry, news)),
        what_worked=found.techniques,
        escalations=tuple(map(_waiting, waiting.items)),
        escalations_waiting=waiting.total,
        alerts=tuple(SkillAlert(kind=a.kind, skill=a.skill, message=a.message) for a in alerts),
        record=record,
        rejected=tuple(Rejected(source=r.source, reason=r.reason) for r in rejected),
        rejected_count=rejected_count,
        advice=(*advice, *threshold_advice(record, settings)),
    )


def _raised_unseen(registry: Sequence[Entry], news: News, seen: set[str]) -> Iterator[Pattern]:
    """Entries raised by the probe, or from runs that lie outside the windows examined."""
    for entry in registry:
        is_news = any((entry.uid, move) in news for move in _STATES)
        if is_news and entry.subject not in seen and not entry.is_retired:
            count, is_tool = entry.evidence.signal_count, entry.dimension == TOOL_DRIFT
            yield Pattern(
                state=PatternState.NEW,
                dimension=entry.dimension,
                rule=entry.rule,
                summary=entry.pattern_summary,
                severity=entry.severity,
                subject=entry.subject,
                group_id=entry.group_id,
                observed=entry.observed,
                run_ids=entry.evidence.representative_run_ids,
                count=count,
                skills=entry.evidence.affected_skills,
                detail=f"Named in {listed(entry.examples)}" if is_tool else counted(count, "run"),
                crossed=True,
            )


def _waiting(escalation: Escalation) -> WaitingEscalation:
    return WaitingEscalation(
        signal_id=escalation.signal_id,
        raised_at=escalation.raised_at,
        urgency=escalation.severity,
        agent_name=escalation.agent_name,
        reason=escalation.cause or "No reason given",
    )


def _with_entries(
    patterns: Sequence[Pattern], registry: Sequence[Entry], news: News
) -> Iterator[Pattern]:
    by_subject = {entry.subject: entry for entry in registry}
    by_uid = {entry.uid: entry for entry in registry}
    for pattern in patterns:
        if (entry := by_subject.get(pattern.subject)) is None:
            close = by_subject.get(group_subject(pattern.close_group_id or ""))
            yield _beside(pattern, close) if pattern.close_group_id else pattern
            continue
        entry = by_uid.get(entry.resolution.superseded_by or "", entry)
        told = (state for move, state in _STATES.items() if (entry.uid, move) in news)
        yield pattern.but(
            state=next(told, pattern.state),
            entry_id=entry.entry_id,
            summary=entry.pattern_summary,
            severity=entry.severity.at_least(pattern.severity),
            action_taken=entry.action_taken,
        )


def _beside(pattern: Pattern, entry: Entry | None) -> Pattern:
    """A preview has no entry yet for a pattern that it would raise."""
    name = f"{entry.entry_id} ({entry.status})" if entry else "another new pattern"
    detail = f"{pattern.detail.rstrip('.')}. It may be part of {name}."
    return pattern.but(close_entry_id=entry.entry_id if entry else None, detail=detail)


def _fix_checks(registry: Sequence[Entry], news: News) -> Iterator[FixCheck]:
    for entry in registry:
        if outcome := _fix_outcome(entry, news):
            yield FixCheck(
                entry_id=entry.entry_id,
                summary=entry.pattern_summary,
                observed=entry.observed,
                outcome=outcome,
                verification=entry.verification or Verification(),
            )


def _fix_outcome(
    entry: Entry, news: News
) -> Literal["verifying", "resolved", "did-not-hold"] | None:
    if entry.status is Status.VERIFYING:
        return "verifying"
    if entry.status is Status.RESOLVED and (entry.uid, Move.VERIFY) in news:
        return "resolved"
    return "did-not-hold" if (entry.uid, Move.RELAPSE) in news else None
