import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from signalbox.errors import ForbiddenMoveError, StaleViewError
from signalbox.model.time import now
from signalbox.proposals.destinations import github_session
from signalbox.proposals.publishing.follow_up import follow_up
from signalbox.proposals.publishing.publish import check_github, publish_due
from signalbox.proposals.review import actions
from signalbox.proposals.review.queries import list_proposals
from tests.support.box import TESTER
from tests.support.github import TOKEN, Call
from tests.support.github_openapi import Description
from tests.support.github_repository import FORMER_NAME, NAME, RefusedError
from tests.support.proposals import (
    PATH,
    SKILL,
    announced,
    approve,
    draft_change,
    draft_issue,
    lose_database,
    only,
)
from tests.support.signals import KEY_ROTATION, at, noting, scoring


def names(items, key):
    return [item[key] for item in items]


def sign_in_as_app(box, github, more=""):
    key = rsa.generate_private_key(65537, 2048)
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    box.write("app.pem", key.private_bytes(*form, serialization.NoEncryption()))
    github.app_key = key.public_key()
    box.configure(github.toml('app_id = 12\nprivate_key_file = "app.pem"') + more)


def test_the_whole_story_from_three_signals_to_a_recurrence(box, github):
    hosted = github.repository
    draft = draft_change(box)
    assert (draft.state, box.entry().status) == ("draft", "detected")
    assert {call.method for call in github.calls} == {"GET"}

    opened = approve(box, draft)
    [pull] = hosted.pulls
    assert (opened.state, opened.ref) == ("open", pull["html_url"])
    assert pull["title"] == f"[Agent Signal] tsg_gap: {box.entry().pattern_summary}"
    assert names(pull["labels"], "name") == [
        "agent-signal",
        "auto-generated",
        "tsg_gap",
        "docs-gap",
    ]
    assert names(pull["assignees"], "login") == ["kit"]
    assert pull["body"] == draft.body
    assert all(text in pull["body"] for text in (*KEY_ROTATION[:3], box.entry().entry_id))
    assert (
        hosted.git("show", f"{pull['head']['ref']}:{PATH}")
        == f"{SKILL}\n## Gotchas\n\n- {draft.guidance}".strip()
    )
    assert hosted.git("show", f"main:{PATH}") == SKILL.strip()
    assert (box.entry().status, box.entry().action_ref) == ("in-progress", opened.ref)

    hosted.merge(pull, at(4))
    box.run(3.5)
    assert box.entry().status == "in-progress"
    box.run(5)
    entry = box.entry()
    assert (entry.status, only(box).state) == ("verifying", "merged")
    assert entry.resolution.action_completed_at == at(4)
    assert (entry.resolution.resolution_type, entry.history[-1].actor) == (
        "pr_merged",
        "maintainer",
    )

    box.run(11.5, scoring(10, [5, 5, 5]))
    assert box.entry().status == "resolved"

    box.run(14, noting(13, KEY_ROTATION[:3]))
    first, second = list_proposals(box.home)
    assert (box.entry().status, first.state, second.state) == ("detected", "merged", "draft")
    assert "already say this" in second.body
    assert announced(box)[1:3] == ["Pull request opened", "Pull request merged"]
    assert len(announced(box)) == 4
    assert len(hosted.items) == 1


def test_every_call_agrees_with_githubs_own_description(box, github):
    description, hosted = Description.load(), github.repository
    sign_in_as_app(box, github, '[skills.deploy]\nowner = "acme/platform"\n')
    github.page_size, hosted.labels = 1, ["bug", "question"]
    box.run(2, [*noting(1, KEY_ROTATION[:3]), *noting(1, ["No GPU driver"] * 3, "skill_gap", "ml")])
    hosted.git.commit({"CODEOWNERS": "* @kit", "skills/ml/SKILL.md": "# ML"})
    box.run(2.5)
    for draft in list_proposals(box.home):
        approve(box, draft)
    for item in hosted.items:
        hosted.merge(item, at(4)) if "head" in item else hosted.close(item, at(4), "completed")
    box.run(5)

    assert {proposal.state for proposal in list_proposals(box.home)} == {"merged", "done"}
    assert [problem for call in github.calls for problem in description.problems(call)] == []


@pytest.mark.parametrize(
    ("call", "problem"),
    [
        (Call("POST", "/repos/a/b/pulls", {}, {"head": "x"}, 201, {}), "'base' is a required"),
        (
            Call("GET", "/repos/a/b/pulls", {"branch": "x"}, None, 200, []),
            "'branch' was unexpected",
        ),
        (Call("GET", "/repos/a/b/pulls/1", {}, None, 200, {"merged_on": 1}), "'merged_on'"),
        (Call("GET", "/repos/a/b/pulls/1", {}, None, 201, {}), "201 is not"),
        (Call("GET", "/repos/a/b/pullz", {}, None, 200, {}), "no operation"),
    ],
)
def test_the_description_catches_a_wrong_call(call, problem):
    assert problem in " ".join(Description.load().problems(call))


@pytest.mark.parametrize("make_draft", [draft_change, draft_issue])
@pytest.mark.slow
def test_a_failure_after_any_call_leaves_one_of_everything(box, github, make_draft, tmp_path):
    hosted = github.repository
    draft = make_draft(box)
    box.close()
    shutil.copytree(box.path, tmp_path / "drafted")

    def approve_afresh(fail_after):
        box.close()
        shutil.rmtree(box.path)
        shutil.copytree(tmp_path / "drafted", box.path)
        hosted.git("update-ref", "-d", f"refs/heads/signalbox/{draft.proposal_id}")
        hosted.items, hosted.labels, github.calls, github.fail_after = [], [], [], fail_after
        return approve(box, draft)

    def outcome():
        items = [item | {"updated_at": None} for item in hosted.items]
        return items, hosted.git.branches(), box.entry(), only(box)

    approve_afresh(None)
    calls, undisturbed = len(github.calls), outcome()
    assert (len(hosted.items), len(undisturbed[1])) == (1, 2 if draft.diff else 1)
    for number in range(1, calls + 1):
        failed = approve_afresh(number)
        assert (failed.state, box.entry().status) == ("approved", "detected")
        assert "GitHub" in failed.error
        assert publish_due(box.home, at(3)) == []
        assert outcome() == undisturbed, f"after call {number}"


def test_a_double_click_opens_one_pull_request(box, github):
    draft = draft_change(box)
    with ThreadPoolExecutor() as pool:
        refs = {done.ref for done in pool.map(lambda _: approve(box, draft), range(3))}
    assert refs == {pull["html_url"] for pull in github.repository.pulls}
    assert len(refs) == 1
    assert len(announced(box)) == 2


def test_an_issue_and_its_labels_are_found_beyond_the_first_page(box, github):
    hosted, github.page_size = github.repository, 2
    hosted.labels = ["bug", "question", "wontfix", "Agent-Signal"]
    for number in range(5):
        hosted.create_issue({"title": f"Unrelated {number}"})
    draft = draft_issue(box)
    github.refuse = lambda method, path: path.endswith("/labels") and RefusedError(500, "Oops")
    assert approve(box, draft).state == "approved"
    github.refuse = lambda method, path: None
    retried = actions.retry(box.home, draft.proposal_id, actor=TESTER)
    assert (retried.ref, retried.notes, len(hosted.items)) == (hosted.items[5]["html_url"], (), 6)
    assert "infra-blocker" in names(hosted.items[5]["labels"], "name")


@pytest.mark.parametrize(
    ("make_draft", "reason", "state", "status"),
    [
        (draft_change, None, "closed", "acknowledged"),
        (draft_issue, "completed", "done", "verifying"),
        (draft_issue, None, "done", "verifying"),
        (draft_issue, "not_planned", "closed", "acknowledged"),
    ],
)
def test_a_closure_is_read_back(box, github, make_draft, reason, state, status):
    opened = approve(box, make_draft(box))
    with pytest.raises(ForbiddenMoveError, match="Merge or close it at"):
        actions.reject(box.home, opened.proposal_id, "No", actor=TESTER)
    github.repository.close(github.repository.items[0], at(4), reason)
    box.run(5)
    box.run(6)
    assert (only(box).state, box.entry().status, len(announced(box))) == (state, status, 3)


@pytest.mark.parametrize(
    ("owner", "teams", "note"),
    [
        ("@acme/platform", ["platform"], ""),
        ("acme/strangers", [], "could not be asked to review"),
        ("stranger", [], "stranger cannot be assigned"),
    ],
)
def test_a_team_is_asked_to_review_and_a_stranger_holds_nothing_back(
    box, github, owner, teams, note
):
    box.configure(github.toml() + f'[skills.deploy]\nowner = "{owner}"\n')
    opened = approve(box, draft_change(box))
    [pull] = github.repository.pulls
    assert (opened.state, names(pull["requested_teams"], "slug")) == ("open", teams)
    assert (pull["assignees"], bool(opened.notes)) == ([], bool(note))
    assert note in " ".join(opened.notes)


def test_a_token_that_cannot_see_teams_is_named_as_the_cause(box, github):
    box.configure(github.toml() + '[skills.deploy]\nowner = "acme/platform"\n')
    unseen = RefusedError(422, "Could not resolve to a node with the global id of 'T_1'.")
    github.refuse = lambda method, path: path.endswith("/requested_reviewers") and unseen
    opened = approve(box, draft_change(box))
    assert (opened.state, "a workflow's own token" in opened.notes[0]) == ("open", True)
    assert "For @acme/platform." in github.repository.pulls[0]["body"]


@pytest.mark.parametrize("make_draft", [draft_change, draft_issue])
def test_a_renamed_repository_gets_its_proposal(box, github, make_draft):
    box.configure(github.toml().replace(NAME, FORMER_NAME))
    opened = approve(box, make_draft(box))
    [item] = github.repository.items
    assert (opened.state, opened.ref) == ("open", item["html_url"])
    github.repository.close(item, at(4), "not_planned")
    box.run(5)
    assert only(box).state == "closed"


def test_an_issue_names_its_team(box, github):
    box.configure(github.toml() + '[proposals]\nplatform_team = "acme/platform"\n')
    approve(box, draft_issue(box))
    assert "For @acme/platform." in github.repository.items[0]["body"]


@pytest.mark.parametrize(
    ("status", "message", "headers", "wait"),
    [
        (403, "API rate limit exceeded", {"X-RateLimit-Remaining": "0"}, 900),
        (429, "Slow down", {"Retry-After": "300"}, 300),
        (403, "You have exceeded a secondary rate limit", {}, 60),
    ],
)
def test_a_rate_limit_is_waited_out(box, github, monkeypatch, status, message, headers, wait):
    draft = draft_issue(box)
    limit = RefusedError(status, message, headers | {"X-RateLimit-Reset": int(time.time()) + 900})
    github.refuse = lambda method, path: path.endswith("/labels") and limit
    assert "rate limit" in approve(box, draft).error
    github.refuse, asked = (lambda method, path: None), len(github.calls)

    monkeypatch.setattr(github_session, "now", lambda: now() + timedelta(seconds=wait / 2))
    assert "rate limit" in publish_due(box.home, at(4))[0]
    assert len(github.calls) == asked
    monkeypatch.setattr(github_session, "now", lambda: now() + timedelta(seconds=wait + 2))
    publish_due(box.home, at(4))
    assert (only(box).state, len(github.repository.items)) == ("open", 1)


def test_a_revoked_token_is_named_and_nothing_is_lost(box, github):
    github.token = "another"
    report = box.run(2, noting(1, KEY_ROTATION[:3]))
    assert any("revoked" in warning for warning in report.warnings)
    github.token = TOKEN
    box.run(2.5)

    github.token = "another"
    refused = box.cli("proposals", "approve", only(box).proposal_id, "--yes", "--at", at(3))
    assert (refused.exit_code, "revoked" in refused.stderr, TOKEN in refused.stderr) == (
        1,
        True,
        False,
    )
    github.token = TOKEN
    box.run(4)
    assert (only(box).state, only(box).error) == ("open", None)

    github.token = "another"
    assert "revoked" in follow_up(box.home, at(5))[0]
    assert (only(box).state, box.entry().status) == ("open", "in-progress")


def test_an_app_finds_its_installation(box, github):
    sign_in_as_app(box, github)
    assert "target main" in check_github(box.home)
    assert approve(box, draft_issue(box)).state == "open"


def test_a_file_rewritten_on_github_is_shown_again(box, github):
    draft = draft_change(box)
    github.repository.git.commit({PATH: "# Deploy\n\nAll new.\n"})
    with pytest.raises(StaleViewError):
        approve(box, draft)
    assert (github.repository.items, only(box).state) == ([], "draft")
    assert " All new." in only(box).diff
    assert approve(box, only(box)).state == "open"


def test_a_skill_can_live_in_a_repository_of_its_own(box, github):
    settings = github.toml().replace('repository = "acme/agents"\n', "")
    box.configure(
        settings + '[skills.deploy]\nrepository = "acme/agents"\npath = "ops/release.md"\n'
    )
    github.repository.git.commit({"ops/release.md": "# Release\n"})
    opened = approve(box, draft_change(box))
    assert (opened.files, len(github.repository.pulls)) == (("ops/release.md",), 1)


def test_automatic_publishing_needs_no_approval_and_survives_a_lost_database(box, github):
    box.configure('publish = "automatic"\n' + github.toml())
    assert draft_change(box).state == "open"
    lose_database(box)
    box.run(3)
    assert (only(box).state, announced(box)) == ("open", [])
    [pull] = github.repository.pulls
    github.repository.merge(pull, at(4))
    box.run(5)
    assert (box.entry().status, announced(box)) == ("verifying", ["Pull request merged"])
