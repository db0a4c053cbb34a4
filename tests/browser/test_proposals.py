from playwright.sync_api import expect

from signalbox.proposals.review.actions import edit
from tests.support.box import TESTER
from tests.support.git_repository import Git
from tests.support.proposals import PATH, SKILL, draft_change, only

MARKUP = "![a](http://outside.test/a.png) <img src=http://outside.test/b> <!-- not hidden -->"
SECRET = "ghp_" + "a1B2" * 9


def press(dashboard, label):
    dashboard.click(dashboard.page.get_by_role("button", name=label).first)


def test_a_reviewer_answers_and_approves_and_a_stale_approval_is_refused(box, dashboard):
    git = Git.init(box.path, {PATH: SKILL})
    name = draft_change(box).proposal_id
    page = dashboard.open(f"/proposals?proposal={name}")
    expect(page.get_by_text("Fix a problem that AI agents keep hitting")).to_be_visible()

    page.get_by_label("Your answer").fill("Rotate keys with the vault.")
    press(dashboard, "Approve without an answer")
    expect(page.get_by_text("Your answer is not saved yet")).to_be_visible()
    press(dashboard, "Save the answer")
    expect(page.get_by_text("+- Rotate keys with the vault.")).to_be_visible()
    dashboard.settle()

    edit(box.home, name, actor=TESTER, body=MARKUP)
    press(dashboard, "Approve")
    expect(page.get_by_text("changed after you saw it")).to_be_visible()
    expect(page.get_by_text(MARKUP)).to_be_visible()
    assert (only(box).state, git.branches()) == ("draft", ["main"])

    press(dashboard, "Approve")
    expect(page.get_by_text(f"git merge signalbox/{name}")).to_be_visible()
    assert git("show", f"signalbox/{name}:{PATH}").endswith("Rotate keys with the vault.")


def test_typed_text_outlives_a_link_and_is_neither_masked_nor_saved_unseen(box, dashboard):
    box.write(PATH, SKILL)
    name = draft_change(box).proposal_id
    page = dashboard.open(f"/proposals?proposal={name}")
    press(dashboard, "Edit")
    field, mine = page.get_by_label("Text to add to the file"), f"Sign in with {SECRET} first."
    field.fill(mine)
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)

    dashboard.click(page.get_by_role("link", name="All evidence"))
    expect(page.get_by_role("heading", name="Patterns")).to_be_visible()
    page.go_back()
    expect(field).to_have_value(mine)
    expect(page.get_by_text("Sign in with [secret] first.")).to_be_visible()
    press(dashboard, "Save")
    expect(page.get_by_text("Not sent yet")).to_be_visible()

    edit(box.home, name, actor=TESTER, guidance="A colleague's words.")
    for refusal in ("changed after you saw it", "Choose which to keep"):
        press(dashboard, "Save")
        expect(page.get_by_text(refusal)).to_be_visible()
    assert only(box).guidance == "A colleague's words.\n"

    press(dashboard, "Replace it with mine")
    press(dashboard, "Save")
    expect(page.get_by_text("+- Sign in with [secret] first.")).to_be_visible()
