"""Signing in through a real OpenID Connect exchange, under both ways to start the dashboard."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from signalbox.paths import bundled
from tests.support.oidc import CLIENT_SECRET, COOKIE_SECRET, Provider, require_sign_in
from tests.support.pages import register, today
from tests.support.serving import Server, free_port
from tests.support.signals import escalation
from tests.support.transcripts import WISHES, told, write_sessions

PEOPLE = {
    "viewer": {"email": "viewer@example.com", "email_verified": True},
    "reviewer": {"email": "reviewer@example.com", "email_verified": True, "groups": ["reviewers"]},
    "thin": {"email": "thin@example.com"},
    "stranger": {"email": "stranger@example.com", "email_verified": True, "groups": ["sales"]},
}
PAGES = sorted(path.stem for path in Path(bundled("pages")).glob("*.py"))


class Visit:
    def __init__(self, browser, url, is_bare):
        self.is_bare = is_bare
        self.page, self.url, self.received = browser.new_context().new_page(), url, b""
        self.page.set_default_timeout(90_000)
        self.page.on("websocket", lambda socket: socket.on("framereceived", self._keep))

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def open(self, path):
        self.page.goto(f"{self.url}/{path}")

    def sign_in(self, person):
        self.button("Sign in").click()
        self.page.get_by_role("link", name=person, exact=True).click()
        self.button("Sign out").wait_for()

    def sign_out(self):
        self.button("Sign out").click()
        self.button("Sign in").wait_for()

    def _keep(self, frame):
        self.received += frame


@pytest.fixture(params=["signalbox serve", "streamlit run"])
def visit(request, box, browser, monkeypatch):
    port, command = free_port(), None
    if request.param == "streamlit run":
        monkeypatch.setenv("SIGNALBOX_HOME", str(box.path))
        command = [sys.executable, "-m", "streamlit", "run", bundled("app.py")]
        command += ["--server.port", port, "--server.headless", "true"]
    with Provider(PEOPLE) as provider:
        provider.userinfo["thin"] = {"email_verified": True, "groups": ["reviewers"]}
        require_sign_in(box, f"http://127.0.0.1:{port}", provider.url)
        box.send([escalation(today(), reason="Confidential question")])
        register(box, "Confidential pattern")
        with Server(box.path, "--no-cycles", port=port, command=command) as server:
            visit = Visit(browser, server.url, is_bare=command is not None)
            yield visit
            visit.page.context.close()
    for secret in (CLIENT_SECRET, COOKIE_SECRET):
        assert secret not in server.log
        assert secret.encode() not in visit.received


def test_each_person_gets_what_their_role_allows(box, visit):
    entry_page = f"patterns?entry={box.entry().entry_id}"
    # The first request that this server sees is a deep link. Overview is the page with no name.
    for path in (entry_page, *(name.replace("overview", "") for name in PAGES)):
        visit.open(path)
        visit.button("Sign in").wait_for()
    visit.sign_in("stranger")
    visit.open(entry_page)
    expect(visit.page.get_by_text("This account has no access")).to_be_visible()
    assert b"This account has no access" in visit.received
    assert b"Confidential" not in visit.received
    visit.sign_out()

    visit.sign_in("viewer")
    expect(visit.page.get_by_text("Confidential question").first).to_be_visible()
    expect(visit.button("Answer").first).to_be_disabled()
    visit.open(entry_page)
    expect(visit.button("Acknowledge").first).to_be_disabled()
    visit.sign_out()

    visit.open(entry_page)
    visit.sign_in("reviewer")
    if visit.is_bare:  # Only `signalbox serve` comes back to the link that was followed.
        visit.open(entry_page)
    visit.button("Acknowledge").first.click()
    expect(visit.page.get_by_text("is now acknowledged")).to_be_visible()
    assert box.entry().history[-1].actor == "reviewer@example.com"


@pytest.mark.parametrize("visit", ["signalbox serve"], indirect=True)
def test_signing_out_ends_every_tab(box, visit):
    entry_page = f"{visit.url}/patterns?entry={box.entry().entry_id}"
    visit.page.goto(entry_page)
    visit.button("Sign in").click()
    visit.page.get_by_role("link", name="Cancel").click()
    expect(visit.page.get_by_text("The sign-in was cancelled")).to_be_visible()
    visit.sign_in("thin")
    expect(visit.page).to_have_url(entry_page)

    idle, asleep = visit.page.context.new_page(), visit.page.context.new_page()
    asleep.add_init_script("window.setInterval = () => 0")  # As a browser treats a hidden tab.
    for tab in (idle, asleep):
        tab.goto(entry_page)
        expect(tab.get_by_role("button", name="Acknowledge").first).to_be_enabled()
    visit.sign_out()
    asleep.get_by_role("button", name="Acknowledge").first.click()
    for tab in (idle, asleep):
        expect(tab.get_by_role("button", name="Sign in")).to_be_visible()
        expect(tab.get_by_text("Confidential")).to_have_count(0)
    assert box.entry().status == "detected"


@pytest.mark.parametrize("visit", ["signalbox serve"], indirect=True)
def test_a_viewer_reads_a_session_and_can_neither_rate_it_nor_confirm_a_request(box, visit):
    box.json("scan", write_sessions(box, *map(told, WISHES)))
    visit.open(f"sessions?session={box.json('sessions', 'list')[0]['session_id']}")
    visit.button("Sign in").wait_for()
    assert b"pnpm" not in visit.received
    visit.sign_in("viewer")
    expect(visit.page.locator(".timeline")).to_contain_text("pnpm", timeout=60_000)
    visit.page.get_by_text("Rate this session").click()
    expect(visit.button("5").first).to_be_disabled()
    visit.open("clusters?view=requests")
    expect(visit.button("Confirm and draft").first).to_be_disabled(timeout=60_000)
