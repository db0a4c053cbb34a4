"""Settings that do not seem to fit the signals. Signalbox says so, and changes none."""

from collections.abc import Iterator

from signalbox.cycle.survey import Survey
from signalbox.detection.scope import weekly_volume
from signalbox.detection.windows import BUSIEST_WEEK, suggested_window
from signalbox.home import Home
from signalbox.model.entry import HealthRule
from signalbox.model.time import format_duration, format_time
from signalbox.model.words import counted
from signalbox.store import Connection, runs

_FEWEST_SKILLS = 3
_ADVISED_SHARE = 0.3


def advise(home: Home, db: Connection, found: Survey) -> Iterator[str]:
    scope = found.scope
    first, last = runs.first_worked(db), runs.last_worked(db)
    volume = weekly_volume(db, scope.as_of)
    suggested = suggested_window(volume)
    if first and last and last <= scope.span.first - scope.windows.longest:
        yield (
            f"Every stored run is older than the {scope.window} window: the latest is from "
            f"{format_time(last)}. Add `--since {first:%Y-%m-%d}` to examine them."
        )
    elif volume and suggested != scope.windows.default:
        seen = "Over 500 signals" if volume == BUSIEST_WEEK else counted(volume, "signal")
        yield (
            f"{seen} came in the last week, which suits a window of {format_duration(suggested)}. "
            'Set `window` in signalbox.toml, or `window = "auto"` to follow the volume.'
        )
    skills = sum(skill is not None for skill in found.health.latest)
    struggling = sum(
        s.pattern.rule is HealthRule.STRUGGLING and s.pattern.crossed for s in found.sightings
    )
    if (
        skills >= _FEWEST_SKILLS
        and 2 * struggling > skills
        and home.settings.health.min_low_share < _ADVISED_SHARE
    ):
        yield (
            f"`struggling` fires on {struggling} of {skills} skills. If such scores are usual "
            f"for your agents, consider `min_low_share = {_ADVISED_SHARE}` under [health]."
        )
