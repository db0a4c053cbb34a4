"""Streamlit ends every sign-in on the first page. This ends it at the link that was followed."""

from dataclasses import dataclass
from urllib.parse import quote, unquote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_COOKIE = "signalbox_return_to"
_CALLBACK = "/oauth2callback"
_LONGEST_LINK = 1000


@dataclass
class ReturnTo:
    app: ASGIApp
    public_url: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_redirected(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 302:
                self._redirect(HTTPConnection(scope), MutableHeaders(scope=message))
            await send(message)

        await self.app(scope, receive, send_redirected)

    def _redirect(self, request: HTTPConnection, answer: MutableHeaders) -> None:
        if request.scope["path"] == "/auth/login":
            link = quote(self._own(request.headers.get("referer", "")), safe="")
            flags = f"Max-Age=900; Path={_CALLBACK}; HttpOnly; SameSite=Lax"
            answer.append("Set-Cookie", f"{_COOKIE}={link}; {flags}")
        elif request.scope["path"] == _CALLBACK:
            answer["Location"] = self._own(unquote(request.cookies.get(_COOKIE, "")))

    def _own(self, link: str) -> str:
        start = f"{self.public_url}/"
        is_plain = link.isascii() and link.isprintable() and len(link) <= _LONGEST_LINK
        return link if is_plain and link.startswith(start) else start
