"""One skill in depth: its trend, its agents, its patterns, and what each fix changed."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import dropwhile, islice, takewhile

from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.model.calibration import GapSummary
from signalbox.model.entry import Entry, EntryKind, Move, Status
from signalbox.model.fitness import Advice, Alert, Metrics, SkillFitness, SkillHealth
from signalbox.model.time import parse_duration
from signalbox.skills import gaps, pareto
from signalbox.skills.advice import rank_advice
from signalbox.skills.calibration import assessed_runs
from signalbox.skills.figures import SkillFigures
from signalbox.skills.metrics import Totals, metrics_by
from signalbox.skills.queries import assess, board_of
from signalbox.store import Connection, sessions, tallies

_RECENT_USES = 200
_WEEK = timedelta(days=7)
_LATEST_FIXES = 10
_LONGEST_DAILY_TREND = 21
_VERDICTS = {
    Move.VERIFY: "The problem stopped.",
    Move.RELAPSE: "The problem did not stop.",
    Move.RECUR: "The problem stopped for a while.",
}


@dataclass(frozen=True)
class Fix:
    """The skill's runs in the window before a fix was completed, and in the window after."""

    entry: Entry
    at: datetime
    window: timedelta
    before: Metrics | None
    after: Metrics | None

    @property
    def verdict(self) -> str:
        """Say whether the problem stopped, with the counts that show it."""
        later = [event for event in self.entry.history if event.at >= self.at]
        ours = dropwhile(lambda event: event.move is not Move.COMPLETE, later)
        since = takewhile(lambda event: event.move is not Move.COMPLETE, islice(ours, 1, None))
        if judged := [event for event in since if event.move in _VERDICTS]:
            return " ".join(filter(None, [_VERDICTS[judged[-1].move], judged[-1].reason]))
        if self.entry.status is not Status.VERIFYING:
            return "Whether the problem stopped was never settled."
        counts = self.entry.verification.counts if self.entry.verification else None
        return "Too early to tell whether the problem stopped" + (f": {counts}" if counts else ".")


@dataclass(frozen=True)
class SkillDetail:
    fitness: SkillFitness
    health: SkillHealth
    in_task_types: dict[str, SkillFitness]
    """How it stands among the skills that do the same work."""
    alerts: list[Alert]
    closed_alerts: list[Alert]
    advice: list[Advice]
    entries: list[Entry]
    """Its own problems, and those that its runs hit as others do."""
    fixes: list[Fix]
    trend: list[Metrics]
    trend_days: int
    """How many days each point of the trend covers."""
    gap: GapSummary
    agents: dict[str | None, Metrics]
    recent_after: datetime | None
    """Where `gap` and `agents` begin, when they leave older runs out."""


def skill_detail(home: Home, name: str, as_of: datetime | None = None) -> SkillDetail:
    with home.store.read() as db:
        assessment = assess(home, db, as_of)
        figures = assessment.figures
        name, forms, as_of = figures.names.full(name), figures.names.forms(name), figures.as_of
        if name not in figures.skills:
            raise NotFoundError(f"No run of the skill {name!r} is stored.")
        board = board_of(home, assessment, figures)
        [fitness] = [skill for skill in board.skills if skill.skill_name == name]
        affecting = [e for e in assessment.entries if name in e.evidence.affected_skills]
        hit = sessions.groups_hit_by(db, forms)
        met = [e for e in assessment.entries if e.group_id in hit and e not in affecting]
        fixes = _fixes(db, forms, affecting, as_of)
        stretches = _days_between_fixes(db, forms, fixes, as_of)
        recent_after = _start_of_recent([day for days in stretches for day in days])
        after = recent_after or fitness.first_used - timedelta(seconds=1)
        agents = tallies.totals_from_runs(
            db, ["agent_name"], fitness.last_used, after=after, skill=forms
        )
        health, wanted = assessment.health[name], {name} - assessment.retired
        standings = _standings(name, figures, assessment.retired)
    gap = gaps.summarise(gaps.frame_of(assessed_runs(home, after=after, until=as_of, skill=name)))
    step = 1 if (fitness.last_used - fitness.first_used).days <= _LONGEST_DAILY_TREND else 7
    return SkillDetail(
        fitness=fitness,
        health=health,
        in_task_types=standings,
        alerts=[alert for alert in board.alerts if alert.skill == name],
        closed_alerts=[alert for alert in board.closed_alerts if alert.skill == name],
        advice=rank_advice(board.skills, board.alerts, affecting, {name: gap}, wanted),
        entries=affecting + met,
        fixes=fixes,
        trend=[point for days in stretches for point in _points(days, step)],
        trend_days=step,
        gap=gap,
        agents=metrics_by(agents, "agent_name"),
        recent_after=recent_after,
    )


def _days_between_fixes(
    db: Connection, forms: list[str], fixes: list[Fix], as_of: datetime
) -> list[Totals]:
    """Daily totals, cut at each fix so that no point mixes runs from before and after it."""
    cuts = [fix.at for fix in fixes]
    return [
        tallies.totals(db, ["day"], until, after=after, skill=forms)
        for after, until in zip([None, *cuts], [*cuts, as_of], strict=True)
    ]


def _points(days: Totals, step: int) -> list[Metrics]:
    last_day = max((row["day"] for row in days), default=0)
    periods = [{**row, "period": -((last_day - row["day"]) // step)} for row in days]
    return list(metrics_by(periods, "period").values())


def _start_of_recent(daily: Totals) -> datetime | None:
    """Just before the latest days that together hold enough uses. None if that takes them all."""
    uses = 0
    for day in sorted(daily, key=lambda row: row["day"], reverse=True):
        if uses >= _RECENT_USES:
            last: datetime = day["last_at"]
            return last
        uses += day["uses"]
    return None


def _standings(name: str, figures: SkillFigures, retired: set[str]) -> dict[str, SkillFitness]:
    task_types = {row["task_type"] for row in figures.totals if row["skill_name"] == name} - {None}
    return {
        task_type: skill
        for task_type in sorted(task_types)
        if len(rivals := figures.within(task_type).skills) > 1
        for skill in pareto.classify(rivals, retired)
        if skill.skill_name == name
    }


def _fixes(db: Connection, forms: list[str], affecting: list[Entry], as_of: datetime) -> list[Fix]:
    def figures(after: datetime, until: datetime) -> Metrics | None:
        totals = tallies.totals(db, ["day"], min(until, as_of), after=after, skill=forms)
        return metrics_by([row | {"day": 0} for row in totals], "day").get(0)

    completed = [
        (event.at, entry)
        for entry in affecting
        for event in entry.history
        if event.move is Move.COMPLETE and event.at <= as_of
    ]
    fixes = []
    for at, entry in sorted(completed, key=lambda fix: fix[0])[-_LATEST_FIXES:]:
        is_probed = entry.kind is EntryKind.STALE_TOOL  # Its evidence has no window.
        window = _WEEK if is_probed else parse_duration(entry.evidence.time_window)
        fixes.append(Fix(entry, at, window, figures(at - window, at), figures(at, at + window)))
    return fixes
