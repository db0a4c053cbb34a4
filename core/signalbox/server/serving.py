"""Running the server until it is told to stop."""

import os
import signal
import threading
import webbrowser
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI

from signalbox.model.hosts import is_loopback
from signalbox.server.guards import BrowserGuard
from signalbox.server.listening import advertised, listen, refuse_open_access, url_of
from signalbox.server.pages import dashboard_app
from signalbox.workflows.home import Home


def serve(
    home: Home,
    *,
    paths: Sequence[str | os.PathLike[str]] = (),
    host: str | None = None,
    port: int | None = None,
    open_browser: bool = False,
    cycles: bool = True,
) -> None:
    """Block until Ctrl-C or SIGTERM. The host and port default to those in the settings."""
    settings = home.settings.server
    host = host or settings.host
    refuse_open_access(home, host)
    with listen(host, settings.port if port is None else port) as listener:
        url = url_of(listener)
        dashboard = dashboard_app(home)

        @asynccontextmanager
        async def lifespan(app: FastAPI) -> AsyncIterator[None]:
            async with dashboard.lifespan()(app):
                with advertised(home, url):
                    print(
                        f"Signalbox is at {settings.public_url or url} (Ctrl-C stops it)",
                        flush=True,
                    )
                    if open_browser:
                        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
                    yield

        app = FastAPI(lifespan=lifespan)
        app.get("/healthz")(lambda: {"status": "ok"})
        app.mount("/", dashboard)
        guarded = BrowserGuard(app, settings.public_url, check_host=is_loopback(host))
        config = uvicorn.Config(
            guarded, log_level="warning", access_log=False, timeout_graceful_shutdown=10
        )
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: None)
        uvicorn.Server(config).run([listener])
