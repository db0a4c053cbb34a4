"""Learns who is calling the API or MCP, before a byte of the body is read."""

import math
import threading
import time

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from signalbox.access.tokens import valid_token
from signalbox.errors import StoreError
from signalbox.home import Home
from signalbox.model.access import LOCAL_AGENT, Grant
from signalbox.server.failures import answer_failure

OPEN_PATHS = frozenset({"/healthz", "/openapi.json"})


class RateLimiter:
    """A token bucket for each caller. Each server counts for itself."""

    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def take(self, caller: str, per_minute: int, clock: float) -> float:
        """Count one request. Gives 0 if it may go ahead, or else the seconds until one may."""
        per_second = per_minute / 60
        with self._lock:
            left, counted_at = self._buckets.get(caller, (per_minute, clock))
            left = min(per_minute, left + max(0, clock - counted_at) * per_second)
            if left < 1:
                return (1 - left) / per_second
            self._buckets[caller] = (left - 1, clock)
            return 0


class Gate:
    """Leaves the caller's grant in the request's state, and turns away whoever has none."""

    def __init__(self, app: ASGIApp, home: Home) -> None:
        self._app = app
        self._home = home
        self._limiter = RateLimiter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and scope["path"] not in OPEN_PATHS:
            try:
                grant = await self._admit(Headers(scope=scope).get("authorization"))
                scope.setdefault("state", {})["grant"] = grant
            except (HTTPException, StoreError) as error:
                app = await answer_failure(Request(scope), error)
        await app(scope, receive, send)

    async def _admit(self, authorization: str | None) -> Grant:
        if authorization is None and self._home.settings.sign_in is None:
            return LOCAL_AGENT
        scheme, _, secret = (authorization or "").partition(" ")
        if scheme.lower() != "bearer":
            raise _unauthorised("Send `Authorization: Bearer TOKEN`. `signalbox tokens` makes one.")
        token = await run_in_threadpool(valid_token, self._home, secret.strip())
        if token is None:
            raise _unauthorised("The token is unknown, expired or revoked.")
        if wait := self._limiter.take(token.token_id, token.per_minute, time.monotonic()):
            detail = f"The token {token.name} may make {token.per_minute} requests a minute."
            raise HTTPException(429, detail, {"Retry-After": str(math.ceil(wait))})
        return token


def _unauthorised(detail: str) -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
