"""Gathering what the hook prints, from the database and from the servers that there are."""

import os
import time
from functools import partial

from signalbox.agent import brief as briefing
from signalbox.agent import spool
from signalbox.agent.brief import BriefedSession
from signalbox.agent.brief_text import compose
from signalbox.agent.keyword_search import LONGEST_QUERY
from signalbox.agent.lookup import items
from signalbox.agent.lookup.reader import Reader, connect
from signalbox.agent.raw_settings import RawSettings
from signalbox.hooks import server_requests
from signalbox.paths import STATE_FOLDER, first_folder

_SERVER_ITEMS = 20_000  # Past this, a scan of SQLite's vectors would hold up every prompt.


def brief(home: str, session_id: str, worktree: str, prompt: str | None, *, is_new: bool) -> str:
    """The text for a prompt, or with None for a session's start. An empty prompt gets answers."""
    state, settings = os.path.join(home, STATE_FOLDER), RawSettings(home)
    project = items.default_workspace(home, None, settings.get("project"))
    workspace = items.default_workspace(
        first_folder(home), settings.get("workspace"), settings.get("project")
    )
    session = BriefedSession(session_id, workspace, project, worktree, state, time.time())
    is_wanted = (settings.get("recall", "inject") or "").lower() not in ("false", "0", "no", "off")
    recalled, waiting = [], []
    with connect(state, settings.get("database_url")) as db:
        if db:
            waiting = briefing.answers_for(db, session)
            recalled = briefing.orphaned_answer_lines(db, session) if is_new else []
            recalled += _recall(db, state, session, prompt) if is_wanted else []
    url = settings.get("remote", "url")
    remote = (
        server_requests.team_answers(state, session_id, url, settings.get("remote", "token"))
        if url
        else []
    )
    # Last, so that no failure can come between claiming an answer and printing it.
    lines = briefing.deliver(waiting, partial(spool.claim_answer, state), [])
    lines = briefing.deliver(remote, partial(spool.claim_team_answer, state), lines)
    return compose(lines + recalled)


def _recall(db: Reader, state: str, session: BriefedSession, prompt: str | None) -> list[str]:
    if prompt is None:
        return briefing.start_lines(db)
    if not prompt:
        return []
    prompt = prompt[:LONGEST_QUERY]
    is_quick = db.is_postgres or items.count(db, session.workspace) <= _SERVER_ITEMS
    from_server = server_requests.relevant_ids(state, session.workspace, prompt) if is_quick else []
    return briefing.prompt_lines(db, session, prompt, from_server)
