"""What the hook asks of servers. Each has a second, and the hook does without one that fails."""

import json
import os
import time
from contextlib import suppress
from typing import Any

from signalbox.agent import sessions, spool
from signalbox.agent.lookup.answers import OperatorAnswer

_SECONDS = 1


def relevant_ids(state: str, workspace: str, prompt: str) -> list[str]:
    """What the local server's full search finds relevant, if one runs."""
    if not os.path.exists(path := os.path.join(state, "server")):
        return []
    from urllib.parse import quote, urlsplit

    with suppress(OSError, KeyError, TypeError, ValueError):
        with open(path, encoding="utf-8") as file:
            url = file.read().strip()
        # A prompt never leaves the machine.
        if urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1"):
            route = f"{url}/api/v2/workspaces/{quote(workspace, safe='')}/search"
            hits = _fetch(route, body={"query": prompt, "limit": 20}, directly=True)["results"]
            return [str(hit["item_id"]) for hit in hits if hit["relevant"]]
    return []


def team_answers(state: str, session_id: str, url: str, token: str | None) -> list[OperatorAnswer]:
    """The answers that the team's server has to this session's escalations."""
    answers, deadline = [], time.monotonic() + _SECONDS
    askers = sessions.answered_through(state, session_id)
    for asker, (name, run_id) in [(a, run) for a in askers for run in spool.awaited(state, a)]:
        from urllib.parse import quote

        route = f"/v1/escalations/{quote(run_id, safe='')}?session_id={quote(asker, safe='')}"
        try:
            found = _fetch(url.rstrip("/") + route, token)
            told = _answers_in(found, session_id)
            unheard = [a for a in told if not spool.is_team_answer_claimed(state, a.signal_id)]
            answers += unheard
            if not unheard and found["state"] not in ("open", "snoozed"):
                spool.stop_awaiting(state, name)
        except (OSError, KeyError, TypeError, ValueError) as error:
            spool.log_failure(state, "answers", f"The team's server gave no answer: {error}")
        if time.monotonic() > deadline:
            break
    return answers


def _answers_in(found: Any, session_id: str) -> list[OperatorAnswer]:
    return [
        OperatorAnswer(str(row["signal_id"]), str(row["question"]), str(row["answer"]), session_id)
        for row in found["answers"]
        if row["answer"]
    ]


def _fetch(url: str, token: str | None = None, body: object = None, directly: bool = False) -> Any:
    from http.client import HTTPException
    from urllib.request import ProxyHandler, Request, build_opener

    if not url.startswith(("http://", "https://")):
        raise ValueError("its address must start with http:// or https://")
    data = json.dumps(body).encode() if body else None
    request = Request(url, data, {"Content-Type": "application/json"})
    if token:
        request.add_unredirected_header("Authorization", f"Bearer {token}")
    opener = build_opener(ProxyHandler({} if directly else None))
    try:
        with opener.open(request, timeout=_SECONDS) as reply:
            return json.load(reply)
    except HTTPException as error:
        raise OSError(repr(error)) from None
