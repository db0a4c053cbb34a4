"""What skill owners should improve next."""

from datetime import datetime

from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.model.fitness import Advice, AlertKind, SkillBoard
from signalbox.skills import pareto
from signalbox.skills.advice import rank_advice
from signalbox.skills.assessment import Assessment
from signalbox.skills.calibration import gaps_by_skill
from signalbox.skills.queries import assess, board_of
from signalbox.store import performance


def advise(home: Home, as_of: datetime | None = None, *, skill: str | None = None) -> list[Advice]:
    if not skill:
        return advised_board(home, as_of)[1]
    with home.store.read() as db:
        assessment = assess(home, db, as_of)
        skills, name = assessment.figures.skills, assessment.figures.names.full(skill)
        wanted, classified = (
            {name} - assessment.retired,
            pareto.classify(skills, assessment.retired),
        )
        raised, entries = assessment.alerts[0], assessment.entries
    gaps = gaps_by_skill(home, assessment.figures.names, as_of)
    advice = rank_advice(classified, raised, entries, gaps, wanted)
    if not advice and name not in skills:
        raise NotFoundError(f"No run of the skill {name!r} is stored.")
    return advice


def advised_board(
    home: Home,
    as_of: datetime | None = None,
    *,
    task_type: str | None = None,
    project: str | None = None,
    owner: str | None = None,
) -> tuple[SkillBoard, list[Advice]]:
    """`list_skills`, with advice that rests on just the runs that it compares."""
    with home.store.read() as db:
        assessment = assess(home, db, as_of)
        compared = assessment.figures.within(task_type, project)
        board = board_of(home, assessment, compared, owner)
        raised, entries = board.alerts, assessment.entries
        wanted = {skill.skill_name for skill in board.skills}
        if compared.only:
            narrowed, _ = Assessment(home, db, compared).alerts
            raised = [alert for alert in raised if alert.kind is AlertKind.UNUSED]
            raised += [alert for alert in narrowed if alert.kind is not AlertKind.UNUSED]
            groups = [entry.group_id for entry in entries if entry.group_id]
            elsewhere = performance.groups_outside(db, groups, compared.only)
            entries = [entry for entry in entries if entry.group_id not in elsewhere]
        elif not owner:  # A routine can have a problem before it has a run.
            wanted.update(name for entry in entries for name in entry.evidence.affected_skills)
        wanted -= assessment.retired
        classified = pareto.classify(compared.skills, assessment.retired)
    gaps = gaps_by_skill(home, assessment.figures.names, as_of)
    return board, rank_advice(classified, raised, entries, gaps, wanted)
