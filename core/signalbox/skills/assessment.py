"""Puts skills' figures, people's decisions and the registry together into alerts and health."""

from collections import defaultdict
from functools import cached_property

from signalbox.home import Home
from signalbox.model.entry import Entry
from signalbox.model.fitness import (
    Alert,
    AlertDecision,
    AlertKind,
    Metrics,
    ObservedRuns,
    SkillHealth,
)
from signalbox.skills import alerts
from signalbox.skills.alert_decisions import ALERT_DECISION, AlertDecisions, RunsSince, still_holds
from signalbox.skills.coverage import unexamined_skills
from signalbox.skills.figures import SkillFigures
from signalbox.skills.health import HealthFacts, judge_health
from signalbox.skills.metrics import metrics_by, ratings_of
from signalbox.store import Connection, decisions, entries, skill_log


class Assessment:
    """Reads what it needs when it is first asked, so it lasts only as long as its connection."""

    def __init__(self, home: Home, db: Connection, figures: SkillFigures) -> None:
        self.figures, self._db, self._settings = figures, db, home.settings
        self._ratings = figures.ratings(db, home.settings.alerts.recent_ratings)
        taken = (made for made in decisions.find(db, ALERT_DECISION) if made.at <= figures.as_of)
        self._decisions = AlertDecisions(taken, figures.names)

    @cached_property
    def alerts(self) -> tuple[list[Alert], list[Alert]]:
        """The open ones, and those that a decision closed."""
        figures, defaults = self.figures, self._settings.default_skills
        found = alerts.find_alerts(
            figures.skills,
            self._ratings,
            {task: self._live(figures.within(task)) for task in figures.values("task_type")},
            {task: figures.names.full(skill) for task, skill in defaults.items()},
            self._settings.alerts,
            figures.as_of,
        )
        raised: list[Alert] = []
        closed: list[Alert] = []
        for alert in filter(self._is_shown_by_the_record, found):
            decision = self._decisions.on(alert)
            is_closed = decision and self._holds(decision, alert)
            (closed if is_closed else raised).append(alert.but(decision=decision))
        return raised, [*closed, *self._decisions.lapsed(figures.skills, raised + closed)]

    @cached_property
    def entries(self) -> list[Entry]:
        """The registry as far as it goes for skills, each under its full name."""
        return [
            self._with_full_names(entry)
            for entry in entries.everything(self._db)
            if entry.detected_at <= self.figures.as_of and not entry.is_retired
        ]

    @cached_property
    def retired(self) -> set[str]:
        skills = self.figures.skills
        return {name for name in skills if self._decisions.is_retired(name, skills[name])}

    @cached_property
    def health(self) -> dict[str, SkillHealth]:
        affecting = defaultdict(list)
        for entry in self.entries:
            for name in entry.evidence.affected_skills:
                affecting[name].append(entry)
        unexamined = unexamined_skills(self._db, self.figures, self._settings.skills)
        # What transcripts show was examined when they were read.
        unexamined = {
            name: why
            for name, why in unexamined.items()
            if self.observed(name, {}).observed_runs < self.figures.skills[name].total_uses
        }
        return {
            name: judge_health(
                HealthFacts(
                    self._ratings[name], affecting[name], unexamined.get(name), name in self.retired
                ),
                self._settings.alerts,
                self.figures.as_of,
            )
            for name in self.figures.skills
        }

    def observed(self, skill: str, only: dict[str, str]) -> ObservedRuns:
        forms = self.figures.names.forms(skill)
        return skill_log.observed(self._db, forms, self.figures.as_of, only)

    def _live(self, figures: SkillFigures) -> dict[str, Metrics]:
        return {name: skill for name, skill in figures.skills.items() if name not in self.retired}

    def _with_full_names(self, entry: Entry) -> Entry:
        named = entry.evidence.affected_skills
        full = tuple(dict.fromkeys(map(self.figures.names.full, named)))
        if full == named:
            return entry
        return entry.but(evidence=entry.evidence.but(affected_skills=full))

    def _holds(self, decision: AlertDecision, alert: Alert) -> bool:
        since = None
        if later := self.figures.since(self._db, alert.skill, decision.at):
            ratings = self._ratings[alert.skill]
            outcomes = [(at, outcome) for at, outcome in ratings.outcomes if at > decision.at]
            ratings = ratings._replace(overall=ratings_of(later), outcomes=outcomes)
            since = RunsSince(metrics_by(later, "skill_name")[alert.skill], ratings)
        typical_cost = alerts.median_cost(self.figures.skills)
        return still_holds(decision.verdict, alert.kind, since, typical_cost, self._settings.alerts)

    def _is_shown_by_the_record(self, alert: Alert) -> bool:
        """Transcripts that stop long ago say nothing of whether a skill was used since."""
        if alert.kind is not AlertKind.UNUSED or self._has_recent_transcripts:
            return True
        last_used = self.figures.skills[alert.skill].last_used
        forms = self.figures.names.forms(alert.skill)
        return not skill_log.has_observed(self._db, last_used, last_used, forms)

    @cached_property
    def _has_recent_transcripts(self) -> bool:
        as_of = self.figures.as_of
        return skill_log.has_observed(self._db, as_of - self._settings.alerts.unused_after, as_of)
