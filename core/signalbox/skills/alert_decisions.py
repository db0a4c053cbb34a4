"""What people decided on alerts, and how long a decision holds."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from signalbox.model.base import stable_id
from signalbox.model.decision import Decision
from signalbox.model.fitness import Alert, AlertDecision, AlertKind, AlertVerdict, Metrics
from signalbox.settings.fitness import AlertRules
from signalbox.skills import alerts
from signalbox.skills.names import SkillNames
from signalbox.skills.ratings import RatingHistory

ALERT_DECISION = "alert"


class RunsSince(NamedTuple):
    """A skill's runs since a decision."""

    metrics: Metrics
    ratings: RatingHistory


class AlertDecisions:
    """Sanitising may change a skill's name in a decision, so they are matched by their ids."""

    def __init__(self, taken: Iterable[Decision], names: SkillNames) -> None:
        known = (made for made in taken if made.details.get("verdict") in list(AlertVerdict))
        self._newest_first, self._names = list(known)[::-1], names

    def on(self, alert: Alert) -> AlertDecision | None:
        """The latest. Retiring a skill settles all of its alerts, until any is reopened."""
        ids, is_reopened = self._ids_of(alert), False
        for made in self._of(alert.skill):
            verdict = made.details["verdict"]
            if verdict == AlertVerdict.RETIRED and is_reopened:
                continue
            if verdict == AlertVerdict.RETIRED or made.details.get("alert_id") in ids:
                return _decision(made)
            is_reopened |= verdict == AlertVerdict.REOPENED
        return None

    def is_retired(self, skill: str, metrics: Metrics) -> bool:
        for made in self._of(skill):
            if made.details["verdict"] in (AlertVerdict.RETIRED, AlertVerdict.REOPENED):
                return (
                    made.details["verdict"] == AlertVerdict.RETIRED and made.at >= metrics.last_used
                )
        return False

    def lapsed(self, skills: Iterable[str], current: Sequence[Alert]) -> Iterator[Alert]:
        """Alerts that were decided on, and whose rule is no longer met."""
        seen = {alert_id for alert in current for alert_id in self._ids_of(alert)}
        for skill in skills:
            for made in self._of(skill):
                alert_id, kind = str(made.details.get("alert_id")), made.details.get("alert")
                if alert_id in seen or kind not in list(AlertKind):
                    continue
                seen.add(alert_id)
                if made.details["verdict"] != AlertVerdict.REOPENED:
                    then = f" It read: {said}" if (said := made.details.get("message")) else ""
                    yield Alert(
                        alert_id=alert_id,
                        kind=kind,
                        skill=skill,
                        message=f"{skill} no longer meets the rule.{then}",
                        decision=_decision(made),
                        lapsed=True,
                    )

    def _of(self, skill: str) -> Iterator[Decision]:
        ids = [stable_id(form) for form in self._names.forms(skill)]
        return (made for made in self._newest_first if made.details.get("skill_id") in ids)

    def _ids_of(self, alert: Alert) -> list[str]:
        forms = self._names.forms(alert.skill)
        return [Alert.id_for(alert.kind, form, alert.task_type) for form in forms]


def still_holds(
    verdict: AlertVerdict,
    kind: AlertKind,
    since: RunsSince | None,
    typical_cost: float | None,
    rules: AlertRules,
) -> bool:
    """Whether a decision keeps an alert closed that its skill still meets the rule for."""
    if verdict is AlertVerdict.REOPENED:
        return False
    if since is None:
        return True
    if verdict is AlertVerdict.RETIRED:
        return False
    is_changed = verdict is AlertVerdict.CHANGED
    match kind:
        case AlertKind.UNUSED:
            return False
        case AlertKind.RECENT_DROP if is_changed:
            return since.ratings.overall.runs < len(since.ratings.latest)
        case AlertKind.RECENT_DROP:  # Accepting one drop does not accept the next.
            return since.ratings.drop(rules) is None
        case AlertKind.QUALITY_DROP if is_changed:
            return not alerts.is_low(since.metrics, rules)
        case AlertKind.FAILING if is_changed:
            return since.ratings.failures(rules.min_uses) is None
        case AlertKind.COST_OUTLIER if is_changed and since.metrics.total_uses >= rules.min_uses:
            return not alerts.is_dear(since.metrics, typical_cost, rules)
        case _:
            return True


def _decision(made: Decision) -> AlertDecision:
    reason = made.details.get("reason")
    return AlertDecision(
        verdict=made.details["verdict"],
        at=made.at,
        actor=made.actor,
        reason=str(reason) if reason else None,
    )
