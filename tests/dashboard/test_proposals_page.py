import time

import pytest
from streamlit.testing.v1 import AppTest

from signalbox.dashboard import jobs, links
from signalbox.proposals.review.actions import edit
from signalbox.proposals.review.queries import list_proposals
from tests.support.box import TESTER
from tests.support.git_repository import Git
from tests.support.github import TOKEN, FakeGitHub
from tests.support.pages import press
from tests.support.proposals import PATH, SKILL, approve, draft_issue, only
from tests.support.signals import UNRELATED, noting


@pytest.fixture
def open_page(box, monkeypatch):
    monkeypatch.setenv("SIGNALBOX_HOME", str(box.path))

    def open_page(**query):
        page = AppTest.from_file(str(links.file("proposals")), default_timeout=60)
        page.query_params.update(query)
        assert not page.run().exception
        return page

    return open_page


def test_an_empty_home_and_an_unknown_proposal_are_explained(open_page):
    assert "No signals yet" in open_page().subheader[0].value
    assert "No proposal is named" in open_page(proposal="nope").error[0].value


def test_a_rejection_shows_how_it_ended(box, open_page):
    name = draft_issue(box).proposal_id
    page = open_page(proposal=name)
    assert "cannot be empty" in press(page, "Reject it").error[0].value
    page.text_input(f"reason-{name}").set_value("Known outage")
    press(page, "Reject it")
    [row] = open_page(view="ended").dataframe[0].value.to_dict("records")
    assert (row["State"], row["Reason"]) == ("rejected", "Known outage")


def test_an_approved_issue_gives_its_path(box, open_page):
    opened = approve(box, draft_issue(box))
    assert opened.ref in [code.value for code in open_page(proposal=opened.proposal_id).code]


def test_several_drafts_are_approved_as_one_branch(box, open_page):
    git = Git.init(box.path, {PATH: SKILL})
    box.run(2, [signal for note in UNRELATED[:2] for signal in noting(1, [note] * 3)])
    names = [draft.proposal_id for draft in list_proposals(box.home)]
    for name in names:
        edit(box.home, name, actor=TESTER, guidance=f"Mind {name}.")
    page = open_page()
    press(page.multiselect("together-drafts").set_value(names).run(), "Approve these 2")
    [branch] = {proposal.ref for proposal in list_proposals(box.home)}
    assert git("show", f"{branch}:{PATH}").endswith("\n".join(f"- Mind {n}." for n in names))


def test_a_failure_on_github_is_shown_and_can_be_retried(box, open_page, tmp_path):
    def publish(label):
        press(open_page(proposal=name), label)
        while jobs.is_running(box.home, f"Publishing {name}"):
            time.sleep(0.02)

    with FakeGitHub(Git.init(tmp_path / "github", {PATH: SKILL})) as github:
        box.configure(github.toml())
        name = draft_issue(box).proposal_id
        github.token = "another"
        publish("Approve")
        assert "revoked" in open_page(view="open").error[0].value
        github.token = TOKEN
        publish("Retry")
    assert only(box).ref == github.repository.items[0]["html_url"]
