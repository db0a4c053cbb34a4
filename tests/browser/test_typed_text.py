"""Typed text and ticks stay with what they were meant for, whatever else changes on the page."""

from playwright.sync_api import expect

from signalbox.inbox import escalation_actions
from signalbox.inbox.escalation_queries import get_escalation
from signalbox.model.actor import Actor
from signalbox.proposals.review.actions import edit
from signalbox.proposals.review.queries import list_proposals
from tests.support.box import TESTER
from tests.support.judging import placed
from tests.support.pages import card_of, register, today
from tests.support.proposals import PATH, SKILL
from tests.support.signals import KEY_ROTATION, UNRELATED, escalation, execution, noting

COLLEAGUE = Actor("colleague")


def type_until(page, has_happened):
    """Press keys without a pause until something has happened, and return what was typed."""
    typed = ""
    while not has_happened():
        typed += (digit := str(len(typed) % 10))
        page.keyboard.type(digit, delay=60)
    return typed


def test_an_answer_is_typed_through_a_change_of_severity_and_a_newcomer_stays_out(box, dashboard):
    def call(run_id, severity):
        box.send([escalation(today(), run_id=run_id, severity=severity)])

    call("urgent", "critical")
    call("calm", "low")
    page = dashboard.open()
    card_of(page, "critical").get_by_role("textbox").click()
    page.keyboard.type("Yes ", delay=60)
    box.send([execution(today(), run_id="urgent") | {"subtype": "done"}])
    call("late", "high")
    typed = type_until(page, lambda: page.locator("[class*=st-key-edge-orange]").count())
    page.keyboard.type(" but only on staging")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Answered 1 escalation.")).to_be_visible()
    answers = [get_escalation(box.home, run_id).answer for run_id in ("urgent", "calm", "late")]
    assert answers == [None, f"Yes {typed} but only on staging", None]


def test_a_field_that_is_drawn_afresh_keeps_its_text_and_the_keyboard(box, dashboard):
    box.write(PATH, SKILL)
    box.run(2, noting(1, KEY_ROTATION[:3]))
    [draft] = list_proposals(box.home)
    page = dashboard.open(f"/proposals?proposal={draft.proposal_id}")
    field = page.get_by_placeholder("URL, branch or id")
    dashboard.click(page.get_by_role("button", name="Edit"))
    dashboard.click(page.get_by_role("button", name="Cancel"))
    field.click()
    page.keyboard.type("fix-")
    dashboard.settle()
    first = field.element_handle()

    # The answer removes the question above the field, and its panel gives way to another.
    edit(box.home, draft.proposal_id, actor=COLLEAGUE, guidance="Ask the vault.")
    page.get_by_role("button", name="Save the answer").dispatch_event("click")
    typed = type_until(page, lambda: first.evaluate("box => !box.closest('#root')"))
    page.keyboard.type("-keys")
    expect(field).to_have_value(f"fix-{typed}-keys")
    expect(field).to_be_focused()


def test_ticks_outlast_arrivals_and_an_answer_stays_with_those_it_was_typed_for(box, dashboard):
    def call(run_id, reason, severity):
        box.send([escalation(today(), run_id=run_id, reason=reason, severity=severity)])

    call("typo", "Fix a typo?", "high")
    call("link", "Fix a link?", "medium")
    call("drop", "Drop the table?", "low")
    page = dashboard.open("/inbox?several=1")
    dashboard.tick(0)
    card_of(page, "Fix a typo?").get_by_role("textbox").click()
    page.keyboard.type("Yes, go ahead")
    call("disk", "Wipe the disk?", "critical")
    dashboard.tick(1)
    card = card_of(page, "2 ticked")
    expect(card).to_contain_text("Fix a link?")
    expect(card).to_contain_text("Fix a typo?")
    expect(card.get_by_role("textbox")).to_have_value("Yes, go ahead")

    # The table now has the newcomer on top, and its ticks have moved down with their rows.
    dashboard.tick(2)
    expect(card_of(page, "Fix a link?")).to_have_count(0)
    escalation_actions.answer(box.home, ["typo"], "No", actor=COLLEAGUE)
    card_of(page, "Fix a typo?").get_by_role("textbox").press("Enter")
    unsent = card_of(page, "Your answer was not sent")
    expect(unsent).to_contain_text("answered by colleague")

    dashboard.tick(2)
    field = card_of(page, "Drop the table?").get_by_role("textbox")
    expect(field).to_have_value("")
    field.click()
    page.keyboard.type("Never")
    page.keyboard.press("Enter")
    expect(field).to_have_count(0)
    expect(unsent.get_by_role("textbox")).to_have_value("Yes, go ahead")
    answers = [get_escalation(box.home, run).answer for run in ("typo", "link", "drop", "disk")]
    assert answers == ["No", None, "Never", None]


def test_a_reason_for_ticked_entries_is_not_offered_for_others(box, dashboard):
    register(box, "First", "HIGH")
    register(box, "Second", "LOW")
    page = dashboard.open("/patterns?several=1")
    reason = page.get_by_label("Why not?")

    def switch_ticks_and_open_the_menu(*rows):
        for row in rows:
            dashboard.tick(row)
        dashboard.click(page.get_by_role("button", name="Won’t fix (1)"))

    def close_the_menu():
        page.keyboard.press("Escape")
        expect(reason).to_have_count(0)
        # Streamlit's table ignores the first click after a menu.
        page.get_by_test_id("stDataFrame").click(position={"x": 500, "y": 17})

    switch_ticks_and_open_the_menu(0)
    reason.press_sequentially("Too rare")
    close_the_menu()
    switch_ticks_and_open_the_menu(0, 1)
    expect(reason).to_have_value("")
    close_the_menu()
    switch_ticks_and_open_the_menu(1, 0)
    expect(reason).to_have_value("Too rare")
    reason.press("Enter")
    expect(page.get_by_text("is now wont-fix")).to_be_visible()
    assert [entry.status for entry in box.entries()] == ["wont-fix", "detected"]


def test_ticked_notes_and_chosen_drafts_outlast_a_refusal_and_a_new_name(box, dashboard):
    box.write(PATH, SKILL)
    notes = [*KEY_ROTATION[:4], *UNRELATED[:2] * 3]
    box.run(today(), noting(today() - 1, notes))
    group_id = placed(box)[KEY_ROTATION[0]].group_id
    page = dashboard.open(f"/clusters?group={group_id}")
    page.get_by_test_id("stCheckbox").get_by_text(KEY_ROTATION[3]).click()
    page.get_by_role("combobox", name="Move the ticked notes to").click()
    page.get_by_role("option").filter(has_text=UNRELATED[0]).click()
    dashboard.settle()
    for entry in box.entries():
        box.move("acknowledge", today(), entry)
    dashboard.click(page.get_by_role("button", name="Split off"))
    expect(page.get_by_text("changed after you saw it")).to_be_visible()
    dashboard.click(page.get_by_role("button", name="Split off"))
    expect(page.get_by_test_id("stCheckbox")).to_have_count(3)
    assert placed(box)[KEY_ROTATION[3]].group_id == placed(box)[UNRELATED[0]].group_id

    names = [draft.proposal_id for draft in list_proposals(box.home)]
    for name in names:
        edit(box.home, name, actor=TESTER, guidance=f"Do as {name} says.")
    page = dashboard.open("/proposals")
    page.get_by_text("Approve several").click()
    dashboard.settle()
    for name in names[:2]:
        page.get_by_role("combobox", name="Drafts, in order").click()
        page.keyboard.type(name)
        page.get_by_role("option").filter(has_text=name).first.click()
        page.keyboard.press("Escape")
        dashboard.settle()
    edit(box.home, names[0], actor=COLLEAGUE, title="A better title")
    dashboard.click(page.get_by_role("button", name="Approve these 2"))
    expect(page.get_by_text("changed after you saw it")).to_be_visible()
    dashboard.click(page.get_by_role("button", name="Approve these 2"))
    expect(page.get_by_text("Under way (2)")).to_be_visible()


def test_the_menu_of_drafts_keeps_its_height_when_a_click_takes_its_focus(box, dashboard):
    box.write(PATH, SKILL)
    box.run(today(), noting(today() - 1, UNRELATED[:2] * 3))
    for draft in list_proposals(box.home):
        edit(box.home, draft.proposal_id, actor=TESTER, guidance=f"See {draft.proposal_id}.")
    page = dashboard.open("/proposals")
    page.set_viewport_size({"width": 390, "height": 1000})  # Here each choice fills its row.
    page.get_by_text("Approve several").click()
    dashboard.settle()
    field = page.get_by_role("combobox", name="Drafts, in order")
    field.click()
    page.get_by_role("option").filter(has_text="prop-").first.click()
    page.keyboard.press("Escape")
    dashboard.settle()
    menu = page.get_by_test_id("stMultiSelect").filter(has=field)
    expect(field).to_be_focused()
    with_focus = menu.bounding_box()["height"]
    field.blur()
    assert menu.bounding_box()["height"] == with_focus
