"""What a person added or decided outlasts what they do next."""

import pytest
from playwright.sync_api import expect

from signalbox.proposals.review import actions
from signalbox.proposals.review.queries import get_proposal, list_proposals
from signalbox.recall.search import list_items
from signalbox.signals.rejections import list_rejections
from tests.support.box import TESTER
from tests.support.git_repository import Git
from tests.support.judging import placed
from tests.support.pages import today
from tests.support.proposals import PATH, SKILL
from tests.support.signals import KEY_ROTATION, UNRELATED, noting


def upload(dashboard, name, content, button):
    file = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    dashboard.page.locator("input[type=file]").set_input_files(file)
    expect(dashboard.page.get_by_text(name, exact=True)).to_be_visible()
    dashboard.click(dashboard.page.get_by_role("button", name=button))


def test_two_documents_with_one_file_name_are_both_kept(box, dashboard):
    for text in ("Deploys need two tokens.", "Billing closes on Fridays."):
        page = dashboard.open("/recall?view=notebooks&add=file")
        page.get_by_role("textbox", name="Notebook").press_sequentially("team")
        upload(dashboard, "README.md", text, "Add the files")
        expect(page.get_by_text("Added 1 of 1 file.")).to_be_visible()
        dashboard.click(page.get_by_role("button", name="Dismiss"))
    assert len(list_items(box.home, "team")) == 2


def test_an_uploads_rejections_outlast_another_of_its_name(box, dashboard):
    for number in (1, 2):
        page = dashboard.open("/inbox?view=upload")
        upload(dashboard, "signals.jsonl", f'{{"broken": {number}}}\n', "Take in")
        expect(page.get_by_text("Your last upload")).to_be_visible()
        dashboard.click(page.get_by_role("button", name="Dismiss"))
    assert list_rejections(box.home, 10)[1] == 2


@pytest.fixture
def drafts(box):
    """Two drafts for one file: on key rotation, and on another matter."""
    Git.init(box.path, {PATH: SKILL})
    box.run(today(), noting(today() - 1, [*KEY_ROTATION[:4], *UNRELATED[:1] * 3]))
    return sorted(list_proposals(box.home), key=lambda draft: -draft.runs)


def test_a_merge_keeps_the_answer_that_a_reviewer_typed(box, dashboard, drafts):
    keys, other = drafts
    page = dashboard.open(f"/proposals?proposal={other.proposal_id}")
    page.get_by_role("textbox").first.press_sequentially("Export as UTF-8.")
    dashboard.click(page.get_by_role("button", name="Save the answer"))
    expect(page.get_by_text("edited by")).to_be_visible()

    page = dashboard.open(f"/clusters?group={placed(box)[UNRELATED[0]].group_id}")
    dashboard.click(page.get_by_role("button", name="Merge with"))
    page.get_by_role("combobox").last.click()
    page.keyboard.type(keys.entry_id)
    page.keyboard.press("Enter")
    dashboard.click(page.get_by_role("button", name="Merge", exact=True))
    expect(page.get_by_text("Merged.")).to_be_visible()
    [waiting] = [draft for draft in list_proposals(box.home) if draft.state == "draft"]
    assert "Export as UTF-8." in waiting.diff
    assert "**Runs:** 7" in waiting.body


def test_an_edited_draft_gets_its_own_evidence_after_a_split(box, dashboard, drafts):
    actions.edit(box.home, drafts[0].proposal_id, actor=TESTER, guidance="Ask the vault.")
    leaving = next(note for note in KEY_ROTATION[:4] if f"> {note}" in drafts[0].body)
    page = dashboard.open(f"/clusters?group={placed(box)[leaving].group_id}")
    page.get_by_test_id("stCheckbox").get_by_text(leaving).click()
    dashboard.click(page.get_by_role("button", name="Split off"))
    expect(page.get_by_test_id("stCheckbox")).to_have_count(3)
    draft = get_proposal(box.home, drafts[0].proposal_id)
    assert "Ask the vault." in draft.diff
    assert "**Runs:** 3" in draft.body
    assert leaving not in draft.body


def test_wont_fix_takes_its_line_off_a_shared_branch(box, dashboard, drafts):
    for draft, line in zip(drafts, ("Ask the vault.", "Export as UTF-8."), strict=True):
        actions.edit(box.home, draft.proposal_id, actor=TESTER, guidance=line)
    names = dict.fromkeys(draft.proposal_id for draft in drafts)
    branch = actions.approve_together(box.home, names, actor=TESTER)[0].ref
    page = dashboard.open(f"/patterns?entry={drafts[0].entry_id}")
    dashboard.click(page.get_by_role("button", name="Won’t fix"))
    page.get_by_label("Why not?").press_sequentially("Too rare")
    page.keyboard.press("Enter")
    expect(page.get_by_text("is now wont-fix")).to_be_visible()
    on_branch = Git(box.path)("show", f"{branch}:{PATH}")
    assert ("Ask the vault." in on_branch, "Export as UTF-8." in on_branch) == (False, True)
    assert [get_proposal(box.home, name).state for name in names] == ["withdrawn", "open"]
