"""What every request and WebSocket passes first, so that a foreign web page can do nothing."""

from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from signalbox.model.hosts import is_own_host, is_own_origin

_POLICY_VIOLATION = 1008
_HEADERS = {
    # Should a signal's text ever reach Markdown, the browser still fetches no image that it names.
    "Content-Security-Policy": "img-src 'self' data: blob:; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


@dataclass
class BrowserGuard:
    app: ASGIApp
    public_url: str | None
    check_host: bool
    """Off beyond loopback, where credentials are needed and load balancers call by address."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self.app
        if scope["type"] != "lifespan" and (refusal := self._refusal(Headers(scope=scope))):
            is_http = scope["type"] == "http"
            app = (
                JSONResponse({"detail": refusal}, 403)
                if is_http
                else WebSocketClose(_POLICY_VIOLATION)
            )
        await app(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "")
        if self.check_host and not is_own_host(host, self.public_url):
            return "The Host header does not name this server. Use localhost or server.public_url."
        if not is_own_origin(headers.get("origin"), host, self.public_url):
            return "Requests from other web pages are refused."
        return None
