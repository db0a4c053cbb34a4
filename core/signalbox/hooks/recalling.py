"""Gathering what the hook prints, from the database and from the local server if one runs."""

import json
import os
import time
from typing import Any

from signalbox import spool
from signalbox.lookup.items import default_workspace
from signalbox.lookup.reader import connect
from signalbox.paths import SETTINGS_FILE, STATE_FOLDER, make_state_folder
from signalbox.recall.briefing import compose
from signalbox.workflows import briefing
from signalbox.workflows.matching import LONGEST_QUERY

_SERVER_SECONDS = 1


def brief(home: str, session_id: str, prompt: str | None) -> str:
    """The text for a prompt, or with None for a session's start."""
    state, settings = os.path.join(home, STATE_FOLDER), _Settings(home)
    project = default_workspace(home, None, settings.get("project"))
    workspace = default_workspace(home, settings.get("workspace"), project)
    session = briefing.Session(session_id, workspace, project, time.time())
    is_wanted = (settings.get("recall", "inject") or "").lower() not in ("false", "0", "no", "off")
    with connect(state, settings.get("database_url")) as db:
        if db is None:
            return ""
        if prompt is None:
            lines = briefing.orphaned_answer_lines(db, session)
            lines += briefing.start_lines(db) if is_wanted else []
        elif is_wanted:
            lines = briefing.prompt_lines(
                db, session, prompt, _ask_server(state, workspace, prompt)
            )
        else:
            lines = []
        # Last, so that no failure can come between claiming an answer and printing it.
        answers = briefing.answer_lines(
            db, session, lambda signal_id: spool.claim_answer(make_state_folder(home), signal_id)
        )
    return compose(answers + lines)


class _Settings:
    """The few settings that the hook needs, without the time that validating them all takes."""

    def __init__(self, home: str) -> None:
        self._file: dict[str, Any] = {}
        if os.path.isfile(path := os.path.join(home, SETTINGS_FILE)):
            import tomllib

            from signalbox.textfiles import decode_text

            with open(path, "rb") as file:
                self._file = tomllib.loads(decode_text(file.read()))

    def get(self, *names: str) -> str | None:
        value: Any = self._file
        for name in names:
            value = value.get(name) if isinstance(value, dict) else None
        from_file = None if value is None else str(value)
        return os.environ.get("SIGNALBOX_" + "__".join(names).upper()) or from_file


def _ask_server(state: str, workspace: str, prompt: str) -> list[str]:
    """The ids of what it finds relevant. None if it is gone or slow: keywords still work."""
    if not os.path.exists(path := os.path.join(state, "server")):
        return []
    from contextlib import closing
    from http.client import HTTPConnection, HTTPException
    from urllib.parse import quote, urlsplit

    try:
        with open(path, encoding="utf-8") as file:
            url = urlsplit(file.read().strip())
        if url.hostname not in ("127.0.0.1", "localhost", "::1"):
            return []  # A prompt never leaves the machine.
        with closing(HTTPConnection(url.hostname, url.port, timeout=_SERVER_SECONDS)) as server:
            body = json.dumps({"query": prompt[:LONGEST_QUERY], "limit": 20})
            route = f"/api/v2/workspaces/{quote(workspace, safe='')}/search"
            server.request("POST", route, body, {"Content-Type": "application/json"})
            hits = json.load(server.getresponse())["results"]
        return [str(hit["item_id"]) for hit in hits if hit["relevant"]]
    except (OSError, HTTPException, KeyError, TypeError, ValueError):
        return []
