"""Reads what skills are judged by, once for a page or a command."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from signalbox.model.fitness import Metrics
from signalbox.skills.metrics import Totals, metrics_by, ratings_of
from signalbox.skills.names import SkillNames
from signalbox.skills.ratings import RatingHistory
from signalbox.store import Connection, tallies

_KEYS = ("skill_name", "task_type", "project")


@dataclass(frozen=True)
class SkillFigures:
    """The runs up to a time, with each skill under its full name."""

    as_of: datetime
    names: SkillNames
    totals: Totals
    only: dict[str, str]
    """The task type and project that the runs are narrowed to."""

    @classmethod
    def read(cls, db: Connection, as_of: datetime) -> "SkillFigures":
        rows = tallies.totals(db, _KEYS, as_of)
        names = SkillNames(row["skill_name"] for row in rows)
        named = [row | {"skill_name": names.full(row["skill_name"])} for row in rows]
        return cls(as_of, names, named, {})

    def within(self, task_type: str | None, project: str | None = None) -> "SkillFigures":
        given = {"task_type": task_type and task_type.strip().lower(), "project": project}
        if not (only := {key: value for key, value in given.items() if value}):
            return self
        return replace(self, totals=_matching(self.totals, only), only=self.only | only)

    def since(self, db: Connection, skill: str, moment: datetime) -> Totals:
        forms = self.names.forms(skill)
        rows = tallies.totals(db, _KEYS, self.as_of, after=moment, skill=forms)
        return [{**row, "skill_name": skill} for row in _matching(rows, self.only)]

    @cached_property
    def skills(self) -> dict[str, Metrics]:
        return metrics_by(self.totals, "skill_name")

    def values(self, key: str) -> list[str]:
        return sorted({row[key] for row in self.totals if row[key]})

    def ratings(self, db: Connection, latest: int) -> dict[str, RatingHistory]:
        histories = dict.fromkeys(self.skills, RatingHistory())
        for name, skill in self.skills.items():
            forms, wanted = self.names.forms(name), min(latest, skill.rated_uses)
            if found := tallies.latest_ratings(db, forms, self.as_of, wanted, self.only):
                overall = ratings_of(_matching(self.totals, {"skill_name": name}))
                histories[name] = RatingHistory(overall, [q for _, q in found], found[0][0])
            if skill.success_rate not in (None, 1):
                outcomes = tallies.latest_outcomes(db, forms, self.as_of, latest, self.only)
                histories[name] = histories[name]._replace(outcomes=outcomes)
        return histories


def _matching(totals: Totals, only: dict[str, str]) -> Totals:
    return [row for row in totals if all(row[key] == value for key, value in only.items())]
