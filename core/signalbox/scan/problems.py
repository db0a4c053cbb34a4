"""The problems in transcripts as people are shown them, in one order for every page and command."""

from datetime import datetime

from signalbox.home import Home
from signalbox.mining.problems import Problem, problems_of
from signalbox.model import time
from signalbox.model.entry import Entry, Move, Status
from signalbox.model.pattern import PatternState
from signalbox.model.proposal import Proposal, State
from signalbox.model.scan import Change, ScannedPattern
from signalbox.model.words import counted, listed
from signalbox.registry.ranking import rank_of
from signalbox.store import Connection, observations, proposals

_CHANGES = {
    Move.DETECT: Change.NEW,
    Move.RECUR: Change.CAME_BACK,
    Move.VERIFY: Change.FIX_HELD,
    Move.RELAPSE: Change.FIX_DID_NOT_HOLD,
}
_STATES: dict[Change | None, PatternState] = {
    Change.NEW: PatternState.NEW,
    Change.CAME_BACK: PatternState.REOPENED,
}


def ranked_problems(
    home: Home, db: Connection, workspace: str | None, changed_after: datetime | None
) -> list[ScannedPattern]:
    """Return each problem that has an entry, whether or not its transcripts still exist."""
    drafts = {draft.entry_uid: draft for draft in proposals.in_states(db, [State.DRAFT])}
    ranked = []
    for problem in problems_of(home, db, time.now()):
        if (entry := problem.entry) and workspace in (None, *problem.by_workspace):
            shown = _described(db, problem, entry, drafts.get(entry.uid), changed_after)
            ranked.append((rank_of(entry, shown.cost), shown))
    return [shown for _, shown in sorted(ranked, key=lambda pair: pair[0])]


def change_in(entry: Entry, after: datetime | None) -> Change | None:
    """Return the last thing that happened to it since then, short of people's own decisions."""
    later = (event for event in reversed(entry.history) if not after or event.at > after)
    return next((_CHANGES[event.move] for event in later if event.move in _CHANGES), None)


def _described(
    db: Connection, problem: Problem, entry: Entry, draft: Proposal | None, after: datetime | None
) -> ScannedPattern:
    found, change = observations.problem_of(db, problem.group.group_id), change_in(entry, after)
    assert found
    pattern = problem.as_pattern(_STATES.get(change, PatternState.KNOWN), problem.occurrences)
    return ScannedPattern(
        **dict(pattern)
        | {
            "entry_id": entry.entry_id,
            "summary": entry.pattern_summary,
            "action_taken": entry.action_taken,
            "skills": found.skills,
        },
        status=entry.status,
        change=change,
        stopped=entry.has_stopped,
        standing=_standing(entry),
        hits=found.hits,
        cost=found.cost,
        last_seen=found.last_seen,
        agents=found.agents,
        worked=found.worked,
        remedy=found.remedy,
        tip=found.tip,
        bypass=next(iter(found.bypasses), None),
        is_personal=found.facts.is_personal,
        proposal_id=draft and draft.proposal_id,
        draft=draft and _in_short(draft),
    )


def _standing(entry: Entry) -> str | None:
    commit, check = entry.resolution.commit, entry.verification
    if entry.status in (Status.VERIFYING, Status.RESOLVED) and check and check.counts:
        fixed = f"Fixed by {commit[:7]}" if commit else "Fixed"
        return f"{fixed}{', not yet proven' if check.missing else ''}: {check.counts}"
    last = entry.history[-1]
    return last.reason if last.move is Move.RELAPSE else entry.stopped


def _in_short(draft: Proposal) -> str:
    if not draft.changes:
        return "a question" if draft.needs_answer else "an issue"
    added = [
        line for change in draft.changes for line in change.lines_changed()[1] if line[0] != "#"
    ]
    return f"{counted(len(added), 'line')} in {listed([change.path for change in draft.changes])}"
