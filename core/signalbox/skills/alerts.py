"""The alerts on a skill's figures."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from statistics import median

from signalbox.model.fitness import Alert, AlertKind, Metrics
from signalbox.settings.fitness import AlertRules
from signalbox.skills.ratings import RatingHistory

Skills = Mapping[str, Metrics]


def find_alerts(
    skills: Skills,
    ratings: Mapping[str, RatingHistory],
    by_task_type: Mapping[str, Skills],
    defaults: Mapping[str, str],
    rules: AlertRules,
    as_of: datetime,
) -> list[Alert]:
    """Every alert whose condition is met, the gravest kind first."""
    typical_cost = median_cost(skills)
    alerts = []
    for name, skill in skills.items():
        fell, low = _recent_drop(ratings[name], rules), _quality_drop(skill, ratings[name], rules)
        messages = {
            AlertKind.RECENT_DROP: fell,
            AlertKind.QUALITY_DROP: low,
            # A poor rating is also a failure, and would otherwise be raised twice.
            AlertKind.FAILING: None if fell or low else _failing(ratings[name], rules),
            AlertKind.COST_OUTLIER: _cost_outlier(skill, typical_cost, rules),
            AlertKind.UNUSED: _unused(skill, rules, as_of),
        }
        alerts += [
            Alert.raised(kind, name, f"{name} {text}") for kind, text in messages.items() if text
        ]
    for task_type, rivals in by_task_type.items():
        alerts += _new_champions(task_type, rivals, defaults.get(task_type), rules)
    return sorted(alerts, key=lambda alert: (list(AlertKind).index(alert.kind), alert.skill))


def median_cost(skills: Skills) -> float | None:
    costs = [skill.avg_cost for skill in skills.values() if skill.avg_cost is not None]
    return median(costs) if costs else None


def is_low(skill: Metrics, rules: AlertRules) -> bool:
    is_rated = skill.avg_quality is not None and skill.rated_uses >= rules.min_uses
    return is_rated and (skill.avg_quality or 0) < rules.min_quality


def is_dear(skill: Metrics, typical_cost: float | None, rules: AlertRules) -> bool:
    if skill.avg_cost is None or typical_cost is None or skill.total_uses < 2:
        return False
    return skill.avg_cost > rules.cost_factor * typical_cost + 1e-6


def _recent_drop(ratings: RatingHistory, rules: AlertRules) -> str | None:
    return f"fell in quality {drop}." if (drop := ratings.drop(rules)) else None


def _quality_drop(skill: Metrics, ratings: RatingHistory, rules: AlertRules) -> str | None:
    if not is_low(skill, rules):
        return None
    said = (
        f"has an average quality of {skill.avg_quality:.2f}, below {rules.min_quality:g}, "
        f"with {skill.rated_uses:,} of {skill.total_uses:,} uses rated."
    )
    recent = ratings.recent
    if recent.runs and recent.mean >= rules.min_quality:
        return f"{said} Its latest {recent.runs} ratings are better, at {recent.mean:.2f}."
    return said


def _failing(ratings: RatingHistory, rules: AlertRules) -> str | None:
    return f"{failures}." if (failures := ratings.failures(rules.min_uses)) else None


def _cost_outlier(skill: Metrics, typical_cost: float | None, rules: AlertRules) -> str | None:
    if not is_dear(skill, typical_cost, rules):
        return None
    return (
        f"costs {skill.avg_cost:,.0f} tokens a run, more than {rules.cost_factor:g} times "
        f"the median skill's {typical_cost:,.0f}."
    )


def _unused(skill: Metrics, rules: AlertRules, as_of: datetime) -> str | None:
    idle = as_of - skill.last_used
    if idle <= rules.unused_after:
        return None
    return f"was last used {idle.days} days ago, on {skill.last_used:%Y-%m-%d}."


def _new_champions(
    task_type: str, rivals: Skills, configured: str | None, rules: AlertRules
) -> Iterator[Alert]:
    if not rivals:
        return
    most_used = min(rivals, key=lambda n: (-rivals[n].total_uses, rivals[n].first_used, n))
    default_name = configured or most_used
    default = rivals.get(default_name)
    if default is None or default.avg_quality is None:
        return
    for name, skill in rivals.items():
        is_proven = (
            skill.first_used > default.first_used and skill.rated_uses >= rules.champion_uses
        )
        if is_proven and (skill.avg_quality or 0) > default.avg_quality:
            message = (
                f"For {task_type}, {name} has a quality of {skill.avg_quality:.2f} "
                f"over {skill.rated_uses:,} rated uses, "
                f"against {default.avg_quality:.2f} over {default.rated_uses:,} "
                f"for the default, {default_name}."
            )
            yield Alert.raised(AlertKind.NEW_CHAMPION, name, message, task_type)
