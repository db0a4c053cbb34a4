"""Each page run by itself, as Streamlit runs it when a deep link skips app.py."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
import streamlit as st

from signalbox.dashboard import sign_in
from signalbox.model.actor import Actor, Role
from signalbox.paths import bundled
from signalbox.proposals.review.queries import list_proposals
from signalbox.store.tables import all_tables
from tests.support.oidc import require_sign_in
from tests.support.pages import open_page, press, register, today, words
from tests.support.signals import KEY_ROTATION, escalation, noting

PAGES = sorted(path.stem for path in Path(bundled("pages")).glob("*.py"))


def test_no_page_shows_anything_before_sign_in(box, monkeypatch):
    require_sign_in(box)
    monkeypatch.setattr(st, "secrets", type(st.secrets)())
    register(box, "Confidential pattern")
    for name in PAGES:
        page = open_page(box, monkeypatch, name)
        assert [button.label for button in page.button] == ["Sign in"], name
        assert "Confidential" not in words(page)


@pytest.mark.parametrize(
    ("address", "headers"),
    [
        ("192.0.2.7", {"Host": "localhost:8501"}),
        (None, {"Host": "other.example:8501"}),
        (None, {"Host": "localhost:8501", "Origin": "http://localhost:3000"}),
    ],
)
def test_without_sign_in_a_bare_streamlit_shows_nothing_to_outsiders(
    box, monkeypatch, address, headers
):
    monkeypatch.setattr(st, "context", SimpleNamespace(ip_address=address, headers=headers))
    page = open_page(box, monkeypatch, "patterns")
    assert ("only on its own machine" in words(page), len(page.button)) == (True, 0)


def test_a_click_after_the_sign_in_has_expired_changes_nothing(box, monkeypatch):
    require_sign_in(box)
    claims = {"is_logged_in": True, "sub": "7", "groups": ["reviewers"], "iat": time.time()}
    monkeypatch.setattr(st, "user", SimpleNamespace(to_dict=lambda: claims, tokens={}))
    monkeypatch.setattr(st, "secrets", type(st.secrets)())
    page = open_page(box, monkeypatch, "patterns", entry=register(box, "No docs").entry_id)
    claims["iat"] -= 13 * 3600
    assert "has expired" in press(page, "Acknowledge").warning[0].value
    assert box.entry().status == "detected"


def test_no_button_lets_a_viewer_change_anything_even_if_it_is_enabled(box, monkeypatch):
    box.run(today(), [escalation(today() - 1), *noting(today() - 1, KEY_ROTATION[:3])])
    monkeypatch.setattr(sign_in, "current_actor", lambda _: Actor("viewer", Role.VIEWER))

    def enabled(draw):
        return lambda *args, **options: draw(*args, **options | {"disabled": False})

    for name in ("button", "form_submit_button"):
        monkeypatch.setattr(st, name, enabled(getattr(st, name)))

    def everything():
        with closing(sqlite3.connect(box.home.store.url.database)) as db:
            return {
                name: db.execute(f"SELECT * FROM {name}").fetchall() for name in all_tables().tables
            }

    [proposal] = list_proposals(box.home)
    details = [
        ("patterns", {"entry": proposal.entry_id}),
        ("proposals", {"proposal": proposal.proposal_id}),
    ]
    refused = set()
    for name, query in [*((name, {}) for name in PAGES), *details]:
        page = open_page(box, monkeypatch, name, **query)
        labels = [button.label for button in page.button]
        for label in dict.fromkeys(labels):
            if [button.label for button in page.button] != labels:
                page = open_page(box, monkeypatch, name, **query)
            before = everything()
            page.button[labels.index(label)].click().run()
            assert everything() == before, (name, label)
            if "has the viewer role" in words(page):
                refused.add(label)
    assert {"Acknowledge", "Approve", "Resolve"} <= refused
