"""What an agent is told at its start and at each prompt. The hook runs it: nothing heavy."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from signalbox.agent import brief_text, ranking, sessions
from signalbox.agent.keyword_search import match_keywords
from signalbox.agent.lookup import answers, items, problems
from signalbox.agent.lookup.answers import OperatorAnswer
from signalbox.agent.lookup.items import HISTORY, PATTERNS, SHARED, Item
from signalbox.agent.lookup.reader import Reader
from signalbox.agent.words import stems

DEPTH = 4_000
_PROBLEMS = 4
_ITEMS = 3
_ANSWERS_KEPT_SECONDS = 30 * 86400
_OTHERS_ANSWERS_SECONDS = 2 * 86400


class BriefedSession(NamedTuple):
    session_id: str
    workspace: str
    project: str
    worktree: str
    state: str
    """The home's state folder, which records the other sessions."""
    now: float


def answers_for(db: Reader, session: BriefedSession) -> list[OperatorAnswer]:
    waiting = answers.undelivered(db, session.now - _ANSWERS_KEPT_SECONDS)
    return [answer for answer in waiting if _is_for(answer, session)]


def deliver(
    waiting: Sequence[OperatorAnswer], claim: Callable[[str], bool], lines: list[str]
) -> list[str]:
    """The lines, then the answers that fit. `claim` marks one delivered, unless it already is."""
    for answer in waiting:
        line = brief_text.answer_line(answer, is_own=True)
        if brief_text.fits(brief_text.compose(lines), line) and claim(answer.signal_id):
            lines = [*lines, line]
    return lines


def orphaned_answer_lines(db: Reader, session: BriefedSession) -> list[str]:
    """A new session may carry on for one that ended here. If that resumes, it is told too."""
    return [
        brief_text.answer_line(answer, is_own=False)
        for answer in answers.undelivered(db, session.now - _OTHERS_ANSWERS_SECONDS)
        if answer.session_id
        and not _is_for(answer, session)
        and sessions.has_ended_in(session.state, answer.session_id, session.worktree)
    ][-2:]


def start_lines(db: Reader) -> list[str]:
    severest = brief_text.by_severity(problems.still_open(db))[: 3 * _PROBLEMS]
    ranked = brief_text.by_severity(problems.with_findings(db, problem) for problem in severest)
    return [brief_text.problem_line(problem) for problem in ranked[:_PROBLEMS]]


def prompt_lines(
    db: Reader, session: BriefedSession, prompt: str, from_server: Sequence[str] = ()
) -> list[str]:
    """`from_server` are the ids of what a running server's full search found relevant."""
    # Patterns are searched apart, so that no amount of history can crowd them out.
    found = relevant_items(db, SHARED, prompt) | relevant_items(db, session.workspace, prompt)
    for item in items.by_id(db, from_server):
        found[item] = found.get(item, 0) + 1 / (1 + from_server.index(item.item_id))
    relevance = {i.item_id: score for i, score in found.items() if i.notebook_id == PATTERNS}
    closest = sorted(relevance, key=relevance.__getitem__, reverse=True)[: 3 * _PROBLEMS]
    unsolved = [p for p in problems.by_uid(db, closest) if p.is_worth_telling]
    known = [problems.with_findings(db, problem) for problem in unsolved]
    ranked = brief_text.by_relevance(known, relevance, session.now)[:_PROBLEMS]

    def weight(item: Item) -> tuple[bool, float]:
        age = session.now - item.at_micros / 1e6
        return item.notebook_id != HISTORY, found[item] * brief_text.recency(age)

    others = [i for i in found if i.notebook_id != PATTERNS and not _is_from(i, session)]
    distinct = {item.text: item for item in sorted(others, key=weight)}.values()
    asked = stems(prompt)
    return [brief_text.problem_line(problem) for problem in ranked] + [
        brief_text.item_line(item, asked)
        for item in sorted(distinct, key=weight)[: -_ITEMS - 1 : -1]
    ]


def relevant_items(db: Reader, workspace: str, prompt: str) -> dict[Item, float]:
    matches = match_keywords(db, [workspace], prompt, depth=DEPTH)
    scores = ranking.add_context(ranking.fuse(matches.scores, {}), matches.items)
    return {item: scores[item.number] for item in matches.items if item.number in matches.relevant}


def _is_for(answer: OperatorAnswer, session: BriefedSession) -> bool:
    if answer.session_id:
        return sessions.heir(session.state, answer.session_id) == session.session_id
    # A signal from a worktree's own home names the worktree as its project.
    is_ours = answer.project in (None, session.project, session.worktree)
    return is_ours and answer.worktree in (None, session.worktree)


def _is_from(item: Item, session: BriefedSession) -> bool:
    """The agent already has its own session in front of it."""
    return item.notebook_id == HISTORY and item.source == f"session {session.session_id}"
