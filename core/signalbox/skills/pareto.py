"""Quality against cost: the quadrant that each skill falls in, and the true frontier."""

from collections.abc import Collection, Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from signalbox.model.fitness import Metrics, ParetoStatus, SkillFitness

MIN_USES = 3
# As in the `skill_pareto` view: a value that equals the mean must not pass it through rounding.
_QUALITY_MARGIN = 1e-9
_COST_MARGIN = 1e-6


class SkillPoint(NamedTuple):
    quality: float
    cost: float

    def beats(self, other: "SkillPoint") -> bool:
        return self.quality >= other.quality and self.cost <= other.cost and self != other


def means(skills: Iterable[Metrics]) -> tuple[float | None, float | None]:
    """Unweighted mean quality and cost, each over all the skills that have one."""
    qualities, costs = [], []
    for skill in skills:
        if skill.avg_quality is not None:
            qualities.append(skill.avg_quality)
        if skill.avg_cost is not None:
            costs.append(skill.avg_cost)
    return fmean(qualities) if qualities else None, fmean(costs) if costs else None


def classify(skills: Mapping[str, Metrics], retired: Collection[str]) -> list[SkillFitness]:
    """Compare the skills. Only one that is in use and rated often enough can beat another."""
    points = {
        name: SkillPoint(skill.avg_quality, skill.avg_cost)
        for name, skill in skills.items()
        if skill.total_uses >= MIN_USES
        and skill.avg_quality is not None
        and skill.avg_cost is not None
    }
    rivals = {
        name: point
        for name, point in points.items()
        if name not in retired and skills[name].rated_uses >= MIN_USES
    }
    mean_quality, mean_cost = means(skills.values())
    classified = []
    for name, skill in skills.items():
        fitness = SkillFitness(skill_name=name, **dict(skill))
        if name in points and mean_quality is not None and mean_cost is not None:
            rival = _best_rival(points[name], rivals)
            status = _quadrant(points[name], SkillPoint(mean_quality, mean_cost))
            on_frontier: bool | None = rival is None and name not in retired
            if on_frontier and name not in rivals and any(map(points[name].beats, points.values())):
                on_frontier = None  # It would push others off, and too few ratings say so.
            fitness = fitness.but(pareto_status=status, on_frontier=on_frontier, beaten_by=rival)
        classified.append(fitness)
    return classified


def _quadrant(point: SkillPoint, mean: SkillPoint) -> ParetoStatus:
    if point.quality > mean.quality + _QUALITY_MARGIN and point.cost < mean.cost - _COST_MARGIN:
        return ParetoStatus.OPTIMAL
    if point.quality < mean.quality - _QUALITY_MARGIN and point.cost > mean.cost + _COST_MARGIN:
        return ParetoStatus.DOMINATED
    return ParetoStatus.TRADE_OFF


def _best_rival(point: SkillPoint, points: Mapping[str, SkillPoint]) -> str | None:
    """Of the skills that beat it, the best and then the cheapest, which is on the frontier."""
    rivals = [name for name, other in points.items() if other.beats(point)]
    return min(rivals, key=lambda n: (-points[n].quality, points[n].cost, n), default=None)
