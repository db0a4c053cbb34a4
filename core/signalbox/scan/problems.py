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
from signalbox.proposals.drafting.undrafted import why_no_draft
from signalbox.registry.lifecycle import OWN_FIX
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


def change_in(entry: Entry, after: datetime | None, until: datetime | None = None) -> Change | None:
    """Return the last thing that happened to it since then, short of people's own decisions."""
    known = (event for event in reversed(entry.history) if not until or event.at <= until)
    later = (event for event in known if not after or event.at > after)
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
        line=draft and _line_of(draft, found.remedy),
        why_no_draft=why_no_draft(db, entry),
    )


def _standing(entry: Entry) -> str | None:
    commit, check = entry.resolution.commit, entry.verification
    if entry.status in (Status.VERIFYING, Status.RESOLVED) and check and check.counts:
        fixed = f"Fixed by {commit[:7]}" if commit else "Fixed"
        return f"{fixed}{', not yet proven' if check.missing else ''}: {check.counts}"
    last = entry.history[-1]
    if last.move is not Move.RELAPSE:
        return entry.stopped
    fix = entry.history[-2].reason or ""
    return f"{fix}. {last.reason}" if fix.startswith(OWN_FIX) else last.reason


def _in_short(draft: Proposal) -> str:
    if draft.already_said:
        return f"an issue to enforce what {draft.already_said[0].path} already says"
    if not draft.changes and (line := next(iter(draft.contradicted), None)):
        return f"a question, since line {line.number} of {line.path} says otherwise"
    if not draft.changes:
        return "a question" if draft.needs_answer else "an issue"
    lines = f"{counted(len(_added(draft)), 'line')} in {listed([c.path for c in draft.changes])}"
    return f"corrects {lines}" if draft.rewrite and not draft.rewrite.model else lines


def _line_of(draft: Proposal, remedy: str | None) -> str | None:
    if draft.changes:
        return " ".join(line.lstrip("-*+ ") for line in _added(draft))
    return None if draft.needs_answer or draft.already_said else remedy


def _added(draft: Proposal) -> list[str]:
    lines = (line for change in draft.changes for line in change.lines_changed()[1])
    return list(dict.fromkeys(line for line in lines if not line.startswith("#")))
