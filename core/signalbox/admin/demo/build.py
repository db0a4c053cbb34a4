"""Builds the demo's home."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path

from signalbox.admin.demo import repository, samples, script, sessions
from signalbox.cycle.run import run_cycle
from signalbox.errors import InvalidInputError, SignalboxError
from signalbox.home import Home
from signalbox.model.progress import Progress, silent
from signalbox.model.time import now
from signalbox.scan.indexing import import_transcripts
from signalbox.skills.importing.action import import_log

SAMPLE_MARK = "sample"
_CYCLE_DAYS = (7, 10.5, 14, 21, 24.5, 28, 31.5, samples.DAYS)
_FOREIGN_VARIABLES = ("SIGNALBOX_", "GITHUB_", "GH_", "GIT_")
_KEPT_VARIABLES = ("SIGNALBOX_GROUPING__", "GIT_EXEC_PATH")


def build_demo(folder: Path, progress: Progress = silent) -> list[str]:
    """Fill a new or empty folder. Gives what went otherwise than the script expects."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InvalidInputError(f"{folder} is not empty. The demo needs a folder of its own.")
    end = now().replace(microsecond=0)
    with own_environment():
        samples.lay_out(folder)
        repository.create(folder, _moment(end, 0))
        with closing(Home.open(folder)) as home:
            (home.state_folder / SAMPLE_MARK).touch()
            return list(dict.fromkeys(_replay(home, end, progress)))


@contextmanager
def own_environment() -> Iterator[None]:
    """Hide the variables that would send sample data to a real database, repository or channel.

    Those that say where the embedding model is stay.
    """
    hidden = {
        name: os.environ.pop(name)
        for name in list(os.environ)
        if name.upper().startswith(_FOREIGN_VARIABLES)
        and not name.upper().startswith(_KEPT_VARIABLES)
    }
    try:
        yield
    finally:
        os.environ.update(hidden)


def _replay(home: Home, end: datetime, progress: Progress) -> Iterator[str]:
    shift, delivered = end - samples.LAST_MOMENT, None
    steps = list(script.STEPS)
    for day in _CYCLE_DAYS:
        progress("Replaying the sample days", int(day), samples.DAYS)
        while steps and steps[0][0] < day:
            step_day, step = steps.pop(0)
            try:
                step(home, _moment(end, step_day))
            except SignalboxError as error:
                yield f"A scripted decision was skipped. {error}"
        as_of = _moment(end, day)
        samples.deliver(home.path, shift, delivered, as_of)
        import_log(home, samples.write_performance_log(home.path, shift, as_of), actor=script.ACTOR)
        import_transcripts(home, sessions.deliver(home.path, _moment(end, 0), as_of))
        yield from run_cycle(home, as_of=as_of).warnings
        delivered = as_of


def _moment(end: datetime, day: float) -> datetime:
    return end - timedelta(days=samples.DAYS - day)
