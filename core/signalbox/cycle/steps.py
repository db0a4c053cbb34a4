"""What the other features do in a cycle. Each step gives its warnings."""

import os
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

from signalbox.agent.write_signal import send_forwarded
from signalbox.cycle.notify import send_notifications
from signalbox.cycle.questions import Consultation
from signalbox.cycle.retention import apply_retention
from signalbox.errors import SignalboxError, StoreError
from signalbox.grouping.place_notes import group_pending
from signalbox.home import Home
from signalbox.inbox.escalation_actions import close_finished
from signalbox.judge.corrections import apply_restored
from signalbox.mining.requests import group_requests
from signalbox.model import time
from signalbox.model.intake import IntakeResult
from signalbox.model.progress import Progress
from signalbox.otlp.mine_runs import mine_steps
from signalbox.probe.run import probe_configured
from signalbox.proposals.drafting.due import draft_due
from signalbox.proposals.publishing.follow_up import follow_up
from signalbox.proposals.publishing.publish import publish_due
from signalbox.recall.refresh import refresh_notebooks
from signalbox.registry.mirror import read_registry
from signalbox.scan.indexing import read_what_waits
from signalbox.scan.steps import regroup
from signalbox.signals.intake import take_in_paths, take_in_worktree_desks
from signalbox.skills.daily_totals import refresh_tallies
from signalbox.store import cycles

Step = Callable[[Home, datetime], list[str]]


def take_in(
    home: Home,
    paths: Sequence[str | os.PathLike[str]],
    as_of: datetime | None,
    progress: Progress,
) -> tuple[IntakeResult, list[str]]:
    """Bring the store up to date with the world. Even a preview needs this."""
    sources = home.sources
    warnings = [f"The source {path} does not exist." for path in sources if not path.exists()]
    take_in_worktree_desks(home)
    warnings += read_what_waits(home, progress)
    taken = take_in_paths(home, [*map(Path, paths), *filter(Path.exists, sources)], progress)
    with home.store.read() as db:
        examined = cycles.examined(db)
    # A preview takes in no edits, but a new database must first learn what the files know.
    if not examined or examined.last <= (as_of or time.now()) <= time.now():
        warnings += read_registry(home, as_of and min(as_of, time.now()))
    warnings += apply_restored(home)
    mine_steps(home)
    warnings += group_requests(home, progress) + regroup(home)
    warnings += group_pending(home, progress)
    return taken, warnings


def before_detection(home: Home, as_of: datetime, judge: Consultation) -> list[str]:
    steps = (judge.before_detection, close_finished, refresh_tallies, follow_up, probe_configured)
    return _each(home, as_of, *steps)


def after_detection(
    home: Home, as_of: datetime, judge: Consultation, progress: Progress
) -> list[str]:
    progress("Drafting fixes", 0, None)
    warnings = _each(home, as_of, draft_due, judge.after_detection, publish_due)
    return warnings + _each(home, as_of, refresh_notebooks)


def after_report(home: Home, as_of: datetime) -> list[str]:
    return [*send_forwarded(home.path), *_each(home, as_of, send_notifications, apply_retention)]


def _each(home: Home, as_of: datetime, *steps: Step) -> list[str]:
    """A step that fails is a warning: its work stays queued, and the others still run."""
    warnings = []
    for step in steps:
        try:
            warnings += step(home, as_of)
        except StoreError:
            raise
        except (SignalboxError, OSError) as error:
            warnings.append(str(error))
    return warnings
