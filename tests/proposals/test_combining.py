"""Drafts for one file, and fixes that were made elsewhere."""

import pytest

from signalbox.errors import InvalidInputError, StaleViewError
from signalbox.proposals.review import actions
from signalbox.proposals.review.attach import attach
from signalbox.proposals.review.queries import list_proposals
from tests.support.box import TESTER
from tests.support.git_repository import Git
from tests.support.proposals import PATH, SKILL, approve, draft_change, lose_database, only
from tests.support.signals import UNRELATED, at, noting


def three_drafts(box):
    box.run(2, [signal for note in UNRELATED[:3] for signal in noting(1, [note] * 3)])
    drafts = list_proposals(box.home)
    assert len(drafts) == 3
    return drafts


def skill_with(*drafts):
    return f"{SKILL}\n## Gotchas\n\n" + "".join(f"- {draft.guidance}" for draft in drafts)


def states(box):
    return [proposal.state for proposal in list_proposals(box.home)]


def test_branches_for_one_place_merge_in_the_order_of_approval(box, git):
    drafts = three_drafts(box)[::-1]
    opened = [approve(box, draft) for draft in drafts]
    assert [each.builds_on for each in opened] == [None, *(d.proposal_id for d in drafts[:2])]
    for each in opened:
        git("merge", "--no-ff", "--no-edit", each.ref, at=at(4))
    box.run(5)
    assert ((box.path / PATH).read_text(), states(box)) == (skill_with(*drafts), ["merged"] * 3)


def test_patches_for_one_place_apply_in_the_order_of_approval(box):
    git = Git.init(box.path, {"README.md": "Hello"})
    box.write(PATH, SKILL)
    drafts = three_drafts(box)
    for ref in [approve(box, draft).ref for draft in drafts]:
        git("apply", ref)
    assert (box.path / PATH).read_text() == skill_with(*drafts)


def test_a_draft_still_applies_after_its_neighbour_was_merged(box, git):
    first, second, _ = three_drafts(box)
    git.squash(approve(box, first).ref, at(4))
    git.squash(approve(box, second, day=4).ref, at(4))
    assert (box.path / PATH).read_text() == skill_with(first, second)


def test_a_branch_sheds_a_change_that_was_turned_down(box, git):
    first, second, third = (approve(box, draft) for draft in three_drafts(box))
    actions.reject(box.home, first.proposal_id, "Wrong", actor=TESTER, at=at(4))
    git.squash(second.ref, at(4))
    box.run(5)
    git.squash(third.ref, at(5))
    assert (box.path / PATH).read_text() == skill_with(second, third)


def test_a_branch_that_a_person_took_up_is_left_alone(box, git):
    first, second = (approve(box, draft) for draft in three_drafts(box)[:2])
    git("switch", second.ref)
    git.commit({"mine.txt": "Mine"})
    git("switch", "main")
    actions.reject(box.home, first.proposal_id, "Wrong", actor=TESTER, at=at(4))
    assert git("show", f"{second.ref}:mine.txt") == "Mine"
    assert "still holds" in box.json("proposals", "show", second.proposal_id)["notes"][0]


def test_pull_requests_for_one_place_can_be_squashed_in_turn(box, github):
    drafts = [approve(box, draft) for draft in three_drafts(box)[:2]]
    for day, pull in enumerate(github.repository.pulls, 4):
        github.repository.merge(pull, at(day))
        box.run(day + 0.5)
    assert github.repository.git("show", f"main:{PATH}") == skill_with(*drafts).strip()


def test_several_drafts_become_one_pull_request(box, github):
    drafts = three_drafts(box)
    first, second, third = (draft.proposal_id for draft in drafts)
    with pytest.raises(StaleViewError):
        actions.approve_together(box.home, {first: None, second: "old"}, actor=TESTER)
    assert states(box) == ["draft"] * 3
    box.json("proposals", "approve", first, "--with", second, "--with", third, "-y", "--at", at(3))
    [pull] = github.repository.pulls
    assert all(draft.body in pull["body"] for draft in drafts)
    lose_database(box)
    github.repository.merge(pull, at(4))
    box.run(5)
    assert github.repository.git("show", f"main:{PATH}") == skill_with(*drafts).strip()
    assert {entry.status for entry in box.entries()} == {"verifying"}


def test_related_entries_share_one_fix(box, git):
    first, second, _ = three_drafts(box)
    with pytest.raises(InvalidInputError, match="Only an open proposal"):
        attach(box.home, second.entry_id, first.proposal_id, actor=TESTER)
    branch = approve(box, first).ref
    attach(box.home, second.entry_id, first.proposal_id, actor=TESTER, at=at(3))
    git.squash(branch, at(4))
    box.run(5)
    status = {entry.entry_id: entry.status for entry in box.entries()}
    assert (status[first.entry_id], status[second.entry_id]) == ("verifying", "verifying")


@pytest.mark.parametrize("afterwards", ["delete the branch", "lose the database"])
def test_an_attached_branch_is_followed(box, git, afterwards):
    entry_id = draft_change(box).entry_id
    git("switch", "-c", "add-script")
    for ref, cause in [("add-script", "has no commit"), ("main~1", "no branch called")]:
        assert cause in box.cli("proposals", "attach", entry_id, ref).stderr
    git.commit({"rotate.sh": "vault rotate\n"})
    git("switch", "main")
    for _ in range(2):
        box.json("proposals", "attach", entry_id, "add-script", "--at", at(3))
    assert (states(box), box.entry().status) == (["withdrawn", "open"], "in-progress")
    git.squash("add-script", at(4))
    git("branch", "-D", "add-script") if afterwards == "delete the branch" else lose_database(box)
    box.run(5)
    assert box.entry().resolution.action_completed_at == at(4)


def test_an_attached_pull_request_is_followed(box, github):
    hosted, entry_id = github.repository, draft_change(box).entry_id
    hosted.git("switch", "-c", "fix")
    hosted.git.commit({"rotate.sh": "vault rotate\n"})
    hosted.git("switch", "main")
    url = hosted.create_pull({"title": "Add a script", "head": "fix", "base": "main"})["html_url"]
    with pytest.raises(InvalidInputError, match="not the URL of a pull request"):
        attach(box.home, entry_id, "https://other.example/acme/agents/pull/1", actor=TESTER)
    assert attach(box.home, entry_id, f"{url}/files", actor=TESTER, at=at(3)).ref == url
    hosted.merge(hosted.pulls[0], at(4))
    box.run(5)
    assert box.entry().status == "verifying"


@pytest.mark.parametrize("place", ["git", "github"])
def test_a_branch_called_signalbox_is_worked_around(box, request, place):
    host = request.getfixturevalue(place)
    git = host.repository.git if place == "github" else host
    git("branch", "signalbox")
    name = approve(box, draft_change(box)).proposal_id
    assert (only(box).state, f"signalbox-{name}" in git.branches()) == ("open", True)
    host.repository.merge(host.repository.pulls[0], at(4)) if place == "github" else git.squash(
        only(box).ref, at(4)
    )
    box.run(5)
    assert only(box).state == "merged"
