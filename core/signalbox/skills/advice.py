"""Ranks what to improve next, and cites the figures behind each item."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum, auto
from typing import NamedTuple, assert_never

from signalbox.model.calibration import GapSummary
from signalbox.model.entry import Entry, EntryKind, HealthRule, Severity
from signalbox.model.fitness import Advice, Alert, AlertKind, ParetoStatus, SkillFitness
from signalbox.model.words import counted, listed
from signalbox.skills.gaps import MIN_PAIRS_TO_JUDGE
from signalbox.skills.health import OPEN_STATUSES
from signalbox.skills.pareto import MIN_USES


class Urgency(IntEnum):
    """The order of advice. Within one kind, what touches more runs comes first."""

    CRITICAL_PATTERN = auto()
    FALLING_QUALITY = auto()
    LOW_QUALITY = auto()
    HIGH_PATTERN = auto()
    OTHER_PATTERN = auto()
    DOMINATED = auto()
    HIGH_COST = auto()
    BETTER_SKILL = auto()
    UNRELIABLE_CONFIDENCE = auto()
    UNRATED = auto()
    UNUSED = auto()


class _Item(NamedTuple):
    urgency: Urgency
    runs: int
    skill: str
    headline: str
    reasons: list[str]
    entry_id: str | None = None


_FOR_SEVERITY = {Severity.CRITICAL: Urgency.CRITICAL_PATTERN, Severity.HIGH: Urgency.HIGH_PATTERN}
_FOR_ALERT = {
    AlertKind.RECENT_DROP: (Urgency.FALLING_QUALITY, "Find out why its quality fell"),
    AlertKind.QUALITY_DROP: (Urgency.LOW_QUALITY, "Raise its quality, or stop sending it work"),
    AlertKind.FAILING: (Urgency.LOW_QUALITY, "Find out why its runs fail"),
    AlertKind.COST_OUTLIER: (Urgency.HIGH_COST, "Cut its token cost"),
    AlertKind.NEW_CHAMPION: (Urgency.BETTER_SKILL, "Consider making it the default"),
    AlertKind.UNUSED: (Urgency.UNUSED, "Retire it, or find out why it is not chosen"),
}
_FOR_RULE = {
    HealthRule.STRUGGLING: "Find out why its runs are struggling",
    HealthRule.DECLINING: "Find out why its confidence fell",
    HealthRule.OVERCONFIDENT: "Review the runs that it rated too highly",
}


def rank_advice(
    skills: Iterable[SkillFitness],
    alerts: Iterable[Alert],
    entries: Iterable[Entry],
    gaps: Mapping[str | None, GapSummary],
    wanted: Collection[str],
) -> list[Advice]:
    """Advice on the wanted skills. The others are there to be compared with."""
    by_name = {skill.skill_name: skill for skill in skills}
    items = [item for entry in entries if (item := _from_entry(entry, wanted))]
    for alert in alerts:
        urgency, headline = _FOR_ALERT[alert.kind]
        uses = by_name[alert.skill].total_uses
        items.append(_Item(urgency, uses, alert.skill, headline, [alert.message]))
    for name, skill in by_name.items():
        items += _from_figures(skill, by_name, gaps.get(name))
    chosen = [item for item in items if item.skill in wanted]
    chosen.sort(key=lambda item: (item.urgency, -item.runs, item.skill, item.headline))
    return [
        Advice(
            priority=n, skill=i.skill, headline=i.headline, reasons=i.reasons, entry_id=i.entry_id
        )
        for n, i in enumerate(chosen, start=1)
    ]


def _from_entry(entry: Entry, wanted: Collection[str]) -> _Item | None:
    evidence = entry.evidence
    skill = next((name for name in evidence.affected_skills if name in wanted), None)
    if entry.status not in OPEN_STATUSES or skill is None:
        return None
    headline, extent = _describe(entry)
    reasons = [extent, f"Its entry is {entry.severity} and {entry.status}."]
    if others := [name for name in evidence.affected_skills if name != skill]:
        reasons.append(f"It also affects {listed(others)}.")
    urgency = _FOR_SEVERITY.get(entry.severity, Urgency.OTHER_PATTERN)
    return _Item(urgency, evidence.signal_count, skill, headline, reasons, entry.entry_id)


def _describe(entry: Entry) -> tuple[str, str]:
    count, fix = entry.evidence.signal_count, f"Fix: {entry.pattern_summary}"
    runs = f"{counted(count, 'run')}, the last on {entry.evidence.last_seen:%Y-%m-%d}"
    match entry.kind:
        case EntryKind.REPORTED:
            return fix, f"It recurs as {entry.dimension}: {runs}."
        case EntryKind.OBSERVED:
            return fix, f"It recurs in transcripts: {runs}."
        case EntryKind.HEALTH:
            headline = _FOR_RULE[entry.rule] if entry.rule else fix
            return headline, f"{entry.pattern_summary.rstrip('.')}: {runs}."
        case EntryKind.STALE_TOOL:
            return fix, f"It is named by {counted(count, 'routine')}."
        case other:
            assert_never(other)


def _from_figures(
    skill: SkillFitness, skills: Mapping[str, SkillFitness], gap: GapSummary | None
) -> Iterator[_Item]:
    def item(urgency: Urgency, headline: str, reason: str) -> _Item:
        return _Item(urgency, skill.total_uses, skill.skill_name, headline, [reason])

    if skill.pareto_status is ParetoStatus.DOMINATED and skill.rated_uses >= MIN_USES:
        reason = f"It has {_standing(skill)}: worse and dearer than the mean skill."
        if skill.beaten_by:
            reason += f" {skill.beaten_by} has {_standing(skills[skill.beaten_by])}."
        yield item(Urgency.DOMINATED, "Make it better or cheaper", reason)
    if skill.total_uses >= MIN_USES and skill.rated_uses * 4 < skill.total_uses:
        reason = (
            f"{skill.rated_uses:,} of its {skill.total_uses:,} uses have an independent rating."
        )
        yield item(Urgency.UNRATED, "Have its runs rated", reason)
    if gap is None or gap.pairs < MIN_PAIRS_TO_JUDGE:
        return
    if gap.hedging:
        reason = (
            f"Its confidence barely varies: a standard deviation of {gap.confidence_spread:.2f} "
            f"over {gap.pairs:,} rated runs."
        )
        yield item(
            Urgency.UNRELIABLE_CONFIDENCE, "Ask for confidence that follows the work", reason
        )
    elif gap.leaning == "erratic":
        reason = (
            f"Its confidence misses its rating by {gap.mean_absolute_gap:.1f} on average, "
            f"in both directions, over {gap.pairs:,} rated runs."
        )
        yield item(Urgency.UNRELIABLE_CONFIDENCE, "Do not take its confidence on trust", reason)
    elif gap.low is not None and gap.low > 0.5:
        reason = (
            f"Its confidence is {gap.mean_gap:.1f} above its ratings "
            f"({gap.low:.1f} to {gap.high:.1f}, over {gap.pairs:,} rated runs)."
        )
        yield item(Urgency.UNRELIABLE_CONFIDENCE, "Do not take its confidence on trust", reason)


def _standing(skill: SkillFitness) -> str:
    return f"quality {skill.avg_quality:.2f} at {skill.avg_cost:,.0f} tokens a run"
