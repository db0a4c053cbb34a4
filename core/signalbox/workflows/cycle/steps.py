"""What the other features do in a cycle. Each step gives warnings, and none stops detection."""

import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from signalbox.model.intake import IntakeResult
from signalbox.model.progress import Progress
from signalbox.workflows.actions.escalations import close_finished
from signalbox.workflows.corrections import apply_restored
from signalbox.workflows.drafting import draft_due
from signalbox.workflows.grouping import group_pending
from signalbox.workflows.home import Home
from signalbox.workflows.indexing import finish_indexing
from signalbox.workflows.intake import take_in_paths
from signalbox.workflows.judging import consult_judge
from signalbox.workflows.mirror import sync_registry
from signalbox.workflows.notebooks import refresh_notebooks
from signalbox.workflows.probing import probe_configured
from signalbox.workflows.publishing import follow_up, publish_due
from signalbox.workflows.signalling import send_forwarded
from signalbox.workflows.tallying import refresh_tallies


def take_in(
    home: Home, paths: Sequence[str | os.PathLike[str]], as_of: datetime | None, progress: Progress
) -> tuple[IntakeResult, list[str]]:
    """Bring the store up to date with the world. Even a preview needs this."""
    sources = home.sources
    warnings = [f"The source {path} does not exist." for path in sources if not path.exists()]
    warnings += finish_indexing(home, progress)
    taken = take_in_paths(home, [*map(Path, paths), *filter(Path.exists, sources)], progress)
    warnings += sync_registry(home, as_of)
    warnings += apply_restored(home)
    warnings += group_pending(home, progress)
    return taken, warnings


def before_detection(home: Home, as_of: datetime, progress: Progress) -> list[str]:
    return [
        *consult_judge(home, as_of, progress),
        *close_finished(home, as_of),
        *refresh_tallies(home, as_of),
        *follow_up(home, as_of),
        *probe_configured(home, as_of),
    ]


def after_detection(home: Home, as_of: datetime, progress: Progress) -> list[str]:
    progress("Drafting fixes", 0, None)
    return [*draft_due(home, as_of), *publish_due(home, as_of), *refresh_notebooks(home, as_of)]


def after_report(home: Home, as_of: datetime) -> list[str]:
    return send_forwarded(home.path)
