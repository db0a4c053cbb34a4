"""Skills' figures, classes, health and alerts."""

from datetime import datetime

from signalbox.home import Home
from signalbox.model.fitness import Alert, SkillBoard
from signalbox.model.time import now
from signalbox.skills import pareto
from signalbox.skills.assessment import Assessment
from signalbox.skills.figures import SkillFigures
from signalbox.store import Connection


def list_skills(
    home: Home,
    as_of: datetime | None = None,
    *,
    task_type: str | None = None,
    project: str | None = None,
    owner: str | None = None,
) -> SkillBoard:
    """A task type or project narrows the runs that are compared; an owner, only what is shown.

    Health and alerts always rest on all of a skill's runs.
    """
    with home.store.read() as db:
        assessment = assess(home, db, as_of)
        return board_of(home, assessment, assessment.figures.within(task_type, project), owner)


def assess(home: Home, db: Connection, as_of: datetime | None) -> Assessment:
    return Assessment(home, db, SkillFigures.read(db, as_of or now()))


def board_of(
    home: Home, assessment: Assessment, compared: SkillFigures, owner: str | None = None
) -> SkillBoard:
    everything = assessment.figures
    owners = _owners(home, everything)
    shown = {name for name in compared.skills if owner in (None, owners[name])}
    mean_quality, mean_cost = pareto.means(compared.skills.values())
    raised, closed = assessment.alerts

    def applies(alert: Alert) -> bool:
        task_type = compared.only.get("task_type", alert.task_type)
        return alert.skill in shown and alert.task_type in (None, task_type)

    return SkillBoard(
        skills=[
            skill.but(
                owner=owners[name],
                health=assessment.health[name],
                **dict(assessment.observed(name, compared.only)),
            )
            for skill in pareto.classify(compared.skills, assessment.retired)
            if (name := skill.skill_name) in shown
        ],
        alerts=list(filter(applies, raised)),
        closed_alerts=list(filter(applies, closed)),
        mean_quality=mean_quality,
        mean_cost=mean_cost,
        task_types=everything.values("task_type"),
        projects=everything.values("project"),
        owners=sorted({name for name in owners.values() if name}),
    )


def skill_figures(home: Home) -> SkillFigures:
    with home.store.read() as db:
        return SkillFigures.read(db, now())


def open_alerts(home: Home, as_of: datetime) -> list[Alert]:
    return all_alerts(home, as_of)[0]


def all_alerts(home: Home, as_of: datetime) -> tuple[list[Alert], list[Alert]]:
    """The open ones, and those that a decision closed."""
    with home.store.read() as db:
        return assess(home, db, as_of).alerts


def _owners(home: Home, figures: SkillFigures) -> dict[str, str | None]:
    from signalbox.proposals.review.queries import skill_owners

    forms = {name: figures.names.forms(name) for name in figures.skills}
    found = skill_owners(home, (form for each in forms.values() for form in each))
    return {name: next(filter(None, map(found.get, each)), None) for name, each in forms.items()}
