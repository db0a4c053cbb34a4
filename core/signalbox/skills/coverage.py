"""Whether cycles have examined a skill's latest runs. Until they have, nothing shows it healthy."""

from collections.abc import Mapping
from datetime import timedelta

from signalbox.model.time import parse_duration
from signalbox.settings.loop import SkillSettings
from signalbox.skills.figures import SkillFigures
from signalbox.store import Connection, cycles

# A skill in use always has runs that the next cycle has yet to see.
_CYCLE_LAG = timedelta(days=7)
_UNEXAMINED = "No cycle has examined its latest runs."


def unexamined_skills(
    db: Connection, figures: SkillFigures, settings: Mapping[str, SkillSettings]
) -> dict[str, str]:
    """Return a sentence for each skill whose latest runs no cycle has examined."""
    if (examined := cycles.examined(db)) is None:
        return dict.fromkeys(figures.skills, _UNEXAMINED)
    overdue = figures.as_of - _CYCLE_LAG
    late = set(map(figures.names.full, cycles.skills_arrived_since_last(db, dated_by=overdue)))
    # A home that was restored from its registry has no cycle to give the window.
    window = next((parse_duration(cycle.window) for cycle in cycles.latest(db, 1)), timedelta())
    found = {}
    for name, skill in figures.skills.items():
        own = (settings[form].window for form in figures.names.forms(name) if form in settings)
        if skill.last_used <= examined.first - next(filter(None, own), window):
            since = f"{skill.last_used - window:%Y-%m-%d}"
            found[name] = f"{_UNEXAMINED} `signalbox run --since {since}` does."
        elif name in late or examined.last < max(skill.first_used, min(skill.last_used, overdue)):
            found[name] = _UNEXAMINED
    return found
