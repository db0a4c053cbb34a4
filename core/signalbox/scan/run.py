"""`scan`: read, group, raise, verify and draft. It never publishes, notifies or prunes."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from signalbox.agent.write_signal import send_forwarded
from signalbox.home import Home
from signalbox.llm import connect
from signalbox.mining.requests import group_requests, requests_of
from signalbox.model import time
from signalbox.model.progress import Progress, silent
from signalbox.model.scan import ScanResult
from signalbox.proposals.drafting.due import draft_due
from signalbox.proposals.publishing.follow_up import read_back
from signalbox.recall.refresh import refresh_patterns
from signalbox.recall.search import workspace_of
from signalbox.registry.mirror import read_registry, sync_registry
from signalbox.registry.writes import UNREPORTED
from signalbox.scan.indexing import indexing_lock
from signalbox.scan.problems import ranked_problems
from signalbox.scan.reading import Indexed, index_files
from signalbox.scan.steps import raise_and_verify, regroup
from signalbox.store import entries, observations, observed_runs, outbox, pins, state
from signalbox.transcripts.files import Found
from signalbox.transcripts.gaps import described

_LAST_SCAN = "last_scan"


def scan(
    home: Home,
    found: Found,
    *,
    workspace: str | None = None,
    since: datetime | None = None,
    progress: Progress = silent,
    on_failures: Callable[[ScanResult], None] | None = None,
    workers: int = 1,
) -> ScanResult:
    """`on_failures` gets the result before people's requests are grouped, which takes longer.

    Several `workers` are processes, so the caller's script needs a `__main__` guard.
    """
    workspace = workspace_of(home, workspace)
    with indexing_lock(home):
        read = index_files(
            home, found.paths, workspace, progress, with_turns=False, since=since, workers=workers
        )
    with home.store.lock("cycle"):
        now = time.now()
        judge = _Judge(home, now, progress)
        progress("Looking for what recurs", 0, None)
        warnings = [*read_registry(home), *regroup(home), *read_back(home, now)]
        judge.ask_about_transcripts()
        warnings += _raise_and_draft(home, now, judge)
        result = _result(home, read, workspace, since).but(left_out=found.left_out)
        if on_failures:
            on_failures(result.but(warnings=tuple(dict.fromkeys(warnings))))
        warnings += group_requests(home, progress)
        if _has_decided_requests(home):
            warnings += regroup(home) + _raise_and_draft(home, now, judge)
            result = _result(home, read, workspace, since).but(left_out=found.left_out)
        warnings += judge.conclude() + sync_registry(home) + send_forwarded(home.path)
        refresh_patterns(home)
        _mark_told(home, now)
    with home.store.read() as db:
        requests = requests_of(home, db, workspace)
    return result.but(
        requests=tuple(one for one in requests if not since or one.last_seen >= since),
        warnings=tuple(dict.fromkeys(warnings)),
    )


class _Judge:
    """The configured model, if there is one, with one budget for the scan."""

    def __init__(self, home: Home, now: datetime, progress: Progress) -> None:
        self._asker = None
        if model := connect(home.settings):
            from signalbox.judge.asker import Asker

            self._asker = Asker(home, model, now, progress)

    def ask_about_transcripts(self) -> None:
        if self._asker:
            from signalbox.mining.questions import KIND

            self._asker.ask([KIND])

    def ask_about_drafts(self) -> None:
        if self._asker:
            from signalbox.proposals.drafting.model_rewrites import KIND

            self._asker.ask([KIND])

    def conclude(self) -> list[str]:
        return self._asker.conclude() if self._asker else []


def _raise_and_draft(home: Home, now: datetime, judge: _Judge) -> list[str]:
    raise_and_verify(home, now)
    warnings = draft_due(home, now)
    judge.ask_about_drafts()
    return warnings


def _has_decided_requests(home: Home) -> bool:
    """Whether the messages that were just grouped may add to an entry or to a decision."""
    with home.store.read() as db:
        has_changed = state.get(db, observed_runs.UNSETTLED)
        return bool(has_changed and (observations.confirmed_requests(db) or pins.any_arrived(db)))


def _result(home: Home, read: Indexed, workspace: str, since: datetime | None) -> ScanResult:
    with home.store.read() as db:
        tallies = observed_runs.tallies(db, workspace, read.run_ids)
        last = state.get(db, _LAST_SCAN)
        problems = ranked_problems(home, db, workspace, time.parse_time(last) if last else None)
    agents = Counter({tally.run_id: tally.agent for tally in tallies}.values())
    return ScanResult(
        transcripts=len(read.run_ids),
        new_transcripts=len(read.changed_runs),
        agents=dict(agents.most_common()),
        calls=sum(tally.calls for tally in tallies),
        failed_calls=sum(tally.failed for tally in tallies),
        unread=tuple(read.unread),
        not_understood=tuple(described(read.gaps)),
        patterns=tuple(one for one in problems if not since or one.last_seen >= since),
    )


def _mark_told(home: Home, now: datetime) -> None:
    """What this scan has shown is news neither to the next, nor to a cycle's report."""
    with home.store.write() as db:
        found = {entry.uid for entry in entries.everything(db) if entry.observed}
        untold = outbox.waiting(db, UNREPORTED)
        outbox.forget(db, [task.key for task in untold if task.payload["uid"] in found])
        state.put(db, _LAST_SCAN, now.isoformat())
