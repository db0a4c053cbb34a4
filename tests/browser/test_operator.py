import csv
import re

import yaml
from playwright.sync_api import expect

from signalbox.inbox.escalation_queries import get_escalation
from tests.support.pages import HOSTILE, card_of, register, today
from tests.support.signals import escalation, execution, outcome


def test_an_operator_answers_while_signals_arrive_then_decides_on_an_entry(box, dashboard):
    box.send([escalation(today() - 1, run_id="first", severity="low")])
    entry = register(box, "Signing key rotation is undocumented")
    page = dashboard.open()

    page.get_by_placeholder("Your answer to the agent").click()
    page.keyboard.type("Take the ")
    # More than a screenful, all more urgent: the card being typed in moves down the page.
    box.send([escalation(today(), reason=f"Disk {n} is full", severity="high") for n in range(6)])
    expect(page.get_by_text("Disk 4 is full")).to_be_visible()
    dashboard.settle()
    page.keyboard.type("second plan")
    card = card_of(page, "Two plans conflict")
    expect(card.get_by_role("textbox")).to_have_value("Take the second plan")
    assert card.bounding_box()["y"] > page.get_by_text("Disk 4 is full").bounding_box()["y"]
    page.keyboard.press("Enter")
    expect(card).to_have_count(0)
    assert get_escalation(box.home, "first").answer == "Take the second plan"

    def mirrored():
        return yaml.safe_load((box.path / "registry" / f"{entry.entry_id}.yaml").read_text())

    page.get_by_role("link", name="Patterns").click()
    page.get_by_role("button", name=entry.pattern_summary).click()
    expect(page).to_have_url(re.compile(f"/patterns\\?entry={entry.entry_id}$"))
    expect(page.get_by_text("4 Mar 2026, 09:00 JST").first).to_be_visible()
    dashboard.settle()

    dashboard.click(page.get_by_role("button", name="Acknowledge"))
    expect(page.get_by_text("is now acknowledged")).to_be_visible()
    assert mirrored()["status"] == "acknowledged"
    dashboard.settle()

    page.get_by_role("button", name="Won’t fix").click()
    page.get_by_label("Why not?").fill("The keys rotate themselves now")
    page.get_by_role("button", name="Mark as wont-fix").click()
    expect(page.get_by_text("is now wont-fix")).to_be_visible()
    assert mirrored()["status"] == "wont-fix"
    assert mirrored()["history"][-1]["reason"] == "The keys rotate themselves now"
    dashboard.settle()

    dashboard.click(page.get_by_role("button", name="Reopen"))
    expect(page.get_by_text("is now detected")).to_be_visible()
    assert mirrored()["status"] == "detected"


def test_hostile_text_stays_text_on_screen_and_in_exports(box, dashboard):
    named = dict.fromkeys(("agent_name", "skill_used", "project", "recommendation"), HOSTILE)
    asked = dict.fromkeys(("reason", "blocked_on", "attempted", "requested_action"), HOSTILE)
    day = today() - 0.1
    box.send(
        [
            escalation(day, run_id=HOSTILE) | named | asked,
            escalation(day, run_id="other") | named | asked | {"subtype": HOSTILE},
            outcome(day, "rated", 1) | {"issues_found": [HOSTILE]} | named,
            execution(day + 0.05, **{HOSTILE: HOSTILE}) | named | {"self_assessment": {HOSTILE: 3}},
        ]
    )
    entry = register(box, HOSTILE, skill=HOSTILE)
    box.move("wont-fix", 4, reason=HOSTILE)

    def assert_inert(page):
        main = page.get_by_test_id("stMain")
        expect(main).to_contain_text("<img src=http")
        assert main.locator("img, .katex, a[href^='http://localhost']").count() == 0

    for path in ("/", "/patterns?status=all", f"/patterns?entry={entry.entry_id}"):
        assert_inert(dashboard.open(path))

    page = dashboard.open("/inbox?view=signals")
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})
    expect(page.get_by_text("As stored")).to_be_visible()
    assert_inert(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        assert {row["Desk"] for row in csv.DictReader(file)} == {f"'{HOSTILE}", "signalbox"}
