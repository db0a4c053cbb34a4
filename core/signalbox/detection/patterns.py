"""Describing evidence as a `Pattern`, and ranking patterns."""

from collections.abc import Sequence

from signalbox.detection import health
from signalbox.model.dimension import SKILL_HEALTH
from signalbox.model.entry import HealthRule, Severity, group_subject, health_subject
from signalbox.model.group import Group, Occurrence
from signalbox.model.pattern import MAX_RUN_IDS, Pattern, PatternState
from signalbox.model.run import Run, mean_score
from signalbox.model.words import counted, listed

_BEST_SCORE = 5


def group_pattern(
    group: Group, occurrences: Sequence[Occurrence], state: PatternState, severity: Severity
) -> Pattern:
    runs = list({seen.run_key: seen for seen in occurrences}.values())
    skills = sorted({seen.skill for seen in occurrences if seen.skill})
    return Pattern(
        state=state,
        dimension=group.dimension,
        summary=group.summary,
        severity=severity,
        subject=group_subject(group.group_id),
        group_id=group.group_id,
        run_ids=tuple(seen.run_id for seen in sorted(runs, key=_by_time)[-MAX_RUN_IDS:]),
        count=len(runs),
        skills=tuple(skills),
        detail=counted(len(runs), "run") + (f" of {listed(skills)}" if skills else ""),
        mean_confidence=mean_score(seen.confidence for seen in runs),
        mean_quality=mean_score(seen.quality for seen in runs),
    )


def health_pattern(skill: str, rule: HealthRule, finding: str, runs: Sequence[Run]) -> Pattern:
    return Pattern(
        state=PatternState.NEW,
        dimension=SKILL_HEALTH,
        rule=rule,
        summary=health.summary(skill, rule),
        severity=health.SEVERITIES[rule],
        subject=health_subject(skill, rule),
        run_ids=tuple(run.run_id for run in runs[-MAX_RUN_IDS:]),
        count=len(runs),
        skills=(skill,),
        detail=finding,
        crossed=True,
        mean_confidence=mean_score(run.confidence for run in runs),
        mean_quality=mean_score(run.quality for run in runs),
    )


def low_confidence_pattern(skill: str, finding: str, runs: Sequence[Run]) -> Pattern:
    """Return a monitored pattern for low scores that are too small a share to be `struggling`."""
    pattern = health_pattern(skill, HealthRule.STRUGGLING, finding, runs)
    return pattern.but(
        state=PatternState.MONITORING,
        summary=f"A few runs of {skill} have low confidence",
        severity=Severity.LOW,
        # Under the rule's own subject it would be reported with an earlier entry's severity.
        subject=f"monitored:{pattern.subject}",
        crossed=False,
    )


def rank(pattern: Pattern) -> tuple[int, int, float, str]:
    """Most severe first; then most runs; then the runs that went worst."""
    score = mean_score([pattern.mean_confidence, pattern.mean_quality])
    went = _BEST_SCORE if score is None else score
    return -pattern.severity.rank, -pattern.count, went, pattern.subject


def _by_time(seen: Occurrence) -> tuple[object, str]:
    return seen.occurred_at, seen.run_key
