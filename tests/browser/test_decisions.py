"""Each click and key does what the person meant, while the page changes underneath."""

import re

from playwright.sync_api import expect

from signalbox.inbox.escalation_queries import get_escalation, open_escalations
from signalbox.signals.queries import list_signals
from tests.support.pages import card_of, register, today
from tests.support.signals import escalation, execution

TOKEN = "ghp_" + "a1B2" * 9


def button(within, name):
    return within.get_by_role("button", name=re.compile(f"(^| ){name}$"))


def test_enter_sends_the_typed_answer_to_those_who_were_seen(box, dashboard):
    def call(run_id, **said):
        box.send([escalation(today(), run_id=run_id, **said)])

    def answer(run_id):
        return get_escalation(box.home, run_id).answer

    push = {"reason": "Main has diverged", "recommendation": "Force-push to main"}
    approval = {"reason": "Need approval to proceed", "blocked_on": "Approval"}
    call("push-1", **push)
    call("typo", **approval, requested_action="Fix a typo", project="docs")
    call("drop", **approval, requested_action="Drop the table", project="bank")
    page = dashboard.open()

    # The card grows to three and shrinks to two, which redraws its buttons each time.
    card = card_of(page, "Main has diverged")
    call("push-2", **push)
    call("push-3", **push)
    expect(button(card, "Answer all 3")).to_be_visible()
    box.send([execution(today(), run_id="push-3") | {"subtype": "done"}])
    expect(button(card, "Answer all 2")).to_be_visible()
    card.get_by_role("textbox").click()
    page.keyboard.type("Never do that")
    page.keyboard.press("Enter")
    expect(card).to_have_count(0)
    assert [answer(f"push-{n}") for n in (1, 2, 3)] == ["Never do that", "Never do that", None]

    # It has no recommendation, and its twin arrives in mid-sentence.
    card_of(page, "Fix a typo").get_by_role("textbox").click()
    page.keyboard.type("Yes, ")
    dashboard.settle()
    call("twin", **approval, requested_action="Fix a typo", project="docs")
    expect(card_of(page, "Fix a typo")).to_have_count(2)
    page.keyboard.type("go ahead")
    page.keyboard.press("Enter")
    expect(card_of(page, "Fix a typo")).to_have_count(1)
    assert [answer(run) for run in ("typo", "twin", "drop")] == ["Yes, go ahead", None, None]

    page = dashboard.open("/inbox?several=1")
    dashboard.tick(-1)
    card = card_of(page, "2 ticked")
    expect(card).to_contain_text("Drop the table")
    expect(card).to_contain_text("Fix a typo")
    card.get_by_role("textbox").click()
    page.keyboard.type("Wait")
    page.keyboard.press("Enter")
    expect(card).to_have_count(0)
    assert [answer("twin"), answer("drop")] == ["Wait", "Wait"]


def test_a_double_click_decides_once_and_typed_words_are_neither_lost_nor_changed(box, dashboard):
    def ratings():
        outcomes = list_signals(box.home, signal_type="outcome")
        return [(stored.signal.run_id, stored.signal.quality_rating) for stored in outcomes]

    runs = [execution(today() - n / 100, run_id=f"run-{n}") for n in (1, 2, 3)]
    box.send([run | {"subtype": "done", "summary": f"Task of {run['run_id']}"} for run in runs])
    page = dashboard.open()
    reviews = page.locator("[class*=st-key-review-]")

    button(reviews.first, "4").dblclick(delay=60)
    expect(reviews).to_have_count(2)
    dashboard.settle()
    assert ratings() == [("run-1", 4)]
    dashboard.click(button(page, "Undo"))
    expect(reviews).to_have_count(3)
    assert ratings() == []

    # A slow second click, which lands just after the next run has moved under the pointer.
    dashboard.click(button(reviews.first, "2"))
    page.wait_for_function("document.querySelectorAll('[class*=st-key-review-]').length == 2")
    page.mouse.down()
    page.mouse.up()
    dashboard.settle()
    assert ratings() == [("run-1", 2)]

    box.send([escalation(today(), run_id="asks")])
    card = card_of(page, "Two plans conflict")
    card.get_by_role("textbox").click()
    page.keyboard.type(f"Use {TOKEN}")
    dashboard.click(button(card, "Resolve"))
    expect(page.get_by_text("would drop the answer that you typed")).to_be_visible()
    page.get_by_role("link", name="Routines").click()
    expect(page).to_have_url(re.compile("/routines$"))
    page.go_back()
    expect(card.get_by_role("textbox")).to_have_value(f"Use {TOKEN}")
    card.get_by_role("textbox").press("Enter")
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    expect(card).to_contain_text("Use [secret]")
    assert open_escalations(box.home).total == 1
    card.get_by_role("textbox").fill("")

    dashboard.click(button(card, "Resolve"))
    expect(card).to_have_count(0)
    dashboard.click(button(page, "Undo"))
    card.get_by_role("textbox").fill(f"Use {TOKEN} now")
    card.get_by_role("textbox").press("Enter")
    expect(page.get_by_text("Not sent yet")).to_be_visible()
    page.wait_for_timeout(700)
    card.get_by_role("textbox").press("Enter")
    expect(card).to_have_count(0)
    assert get_escalation(box.home, "asks").answer == "Use [secret] now"


def test_an_edit_outlasts_links_and_moves_and_never_overwrites_a_colleagues(box, dashboard):
    entry = register(box, "No docs")
    register(box, "Another")
    path = f"/patterns?entry={entry.entry_id}"
    page = dashboard.open(path)
    summary = page.get_by_role("textbox", name="Summary")

    button(page, "Edit").click()
    summary.fill("Mine")
    page.get_by_role("link", name="deploy").click()
    expect(summary).to_have_count(0)
    dashboard.settle()
    page.go_back()
    expect(summary).to_have_value("Mine")

    dashboard.click(page.get_by_role("button", name="Won’t fix"))
    page.get_by_label("Why not?").click()
    page.keyboard.type("Too rare")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is now wont-fix")).to_be_visible()
    dashboard.settle()
    expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    dashboard.click(page.get_by_role("button", name="Reopen"))
    expect(page.get_by_text("is now detected")).to_be_visible()
    expect(summary).to_have_value("Mine")

    colleague = dashboard.second_tab(path)
    button(colleague, "Edit").click()
    colleague.get_by_role("textbox", name="Summary").fill("Theirs")
    button(colleague, "Save").click()
    expect(colleague.get_by_role("heading", name="Theirs")).to_be_visible()

    for refusal in ("changed after you saw it", "while you were editing it"):
        dashboard.click(button(page, "Save"))
        expect(page.get_by_text(refusal)).to_be_visible()
    assert box.entries()[0].pattern_summary == "Theirs"
    dashboard.click(button(page, "Replace it with mine"))
    dashboard.click(button(page, "Save"))
    expect(page.get_by_role("heading", name="Mine")).to_be_visible()
