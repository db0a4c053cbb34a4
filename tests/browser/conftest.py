"""A real `signalbox serve`, seen through a real Chromium."""

import itertools
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.support.shared_server import SharedServer

PATIENCE_SECONDS = 15
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
NO_EXPANDER_SLIDES = """() =>
    [...document.querySelectorAll("details")].every((each) => !each.getAnimations().length)"""
# Playwright's own routing would do this too, but it turns the cache off, which slows every page.
LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


def pytest_itemcollected(item):
    """A real browser is slow by nature, so `make test-slow` runs this folder."""
    item.add_marker(pytest.mark.slow)


class Dashboard:
    """Shows the box's home from the first `open`, and notes what the pages should never do.

    To use a server of its own, a test sets `url` first.
    """

    def __init__(self, box, browser, server):
        self.outside_requests = []
        self.url = None
        self._box, self._server = box, server
        self._unanswered = {}  # The socket of each tab that has asked for a run.
        self._click_offsets = itertools.cycle((5, 11, 17))
        # The server's content policy would hide a request that bad escaping had asked for.
        self._context = browser.new_context(
            viewport={"width": 1360, "height": 1000}, timezone_id="Asia/Tokyo", bypass_csp=True
        )
        self._context.set_default_timeout(PATIENCE_SECONDS * 1000)
        self._context.on("request", self._note_request)
        self.page = self._new_tab()

    def open(self, path="/inbox"):
        return self._go(self.page, path)

    def second_tab(self, path="/inbox"):
        return self._go(self._new_tab(), path)

    def settle(self, page=None):
        """Wait until the page is drawn, and fail if it shows a traceback."""
        page = page or self.page
        # Timers fire in order, so after this one the page has sent the last key, click or tick.
        page.evaluate("new Promise((done) => setTimeout(done, 150))")
        while socket := self._unanswered.get(page):
            socket.wait_for_event("framereceived")
        page.locator("[data-test-script-state=notRunning]").wait_for()
        expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
        page.wait_for_function(NO_EXPANDER_SLIDES)  # A click would miss what still moves.
        assert page.get_by_test_id("stException").all_inner_texts() == []

    def click(self, button):
        """Click beside the last click, since a quick second one on the same spot is dropped."""
        self.settle(button.page)
        button.click(position={"x": next(self._click_offsets), "y": 8})

    def tick(self, row, page=None):
        """Tick or untick a row of the page's only table, counting from 0. The heading is -1."""
        page = page or self.page
        self.settle(page)
        page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52 + 35 * row})
        self.settle(page)

    def close(self):
        self._context.close()

    def _go(self, page, path):
        self.url = self.url or self._server.show(self._box.path)
        page.goto(self.url + path)
        page.get_by_role("heading", level=1).first.wait_for()
        self.settle(page)
        return page

    def _new_tab(self):
        page = self._context.new_page()
        page.on("websocket", lambda socket: self._follow_runs(page, socket))
        return page

    def _follow_runs(self, page, socket):
        def sent(frame):
            if BackMsg.FromString(frame).HasField("rerun_script"):
                self._unanswered[page] = socket

        def received(frame):
            message = ForwardMsg.FromString(frame)
            is_cut_short = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if message.HasField("script_finished") and not is_cut_short:
                self._unanswered.pop(page, None)

        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def _note_request(self, request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            self.outside_requests.append(request.url)


# Playwright keeps an event loop running, which other folders' tests must not find.
@pytest.fixture(scope="package")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("No Chromium is on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=LOOPBACK_ONLY)


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    server = SharedServer(tmp_path_factory.mktemp("server"))
    yield server
    server.close()


@pytest.fixture
def dashboard(box, browser, shared_server):
    dashboard = Dashboard(box, browser, shared_server)
    yield dashboard
    try:
        assert dashboard.page.get_by_test_id("stException").all_inner_texts() == []
        assert dashboard.outside_requests == []
    finally:
        dashboard.close()
