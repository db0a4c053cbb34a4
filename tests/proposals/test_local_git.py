import json
from importlib import import_module

import pytest
from sqlalchemy import text

from signalbox.errors import StaleViewError
from signalbox.proposals.review import actions
from signalbox.store import proposals
from signalbox.triage.group_actions import merge_entries
from tests.support.box import TESTER, Box
from tests.support.git_repository import Git
from tests.support.proposals import (
    PATH,
    SKILL,
    announced,
    approve,
    draft_change,
    lose_database,
    only,
)
from tests.support.signals import UNRELATED, at, noting


def test_approval_touches_neither_the_working_tree_nor_the_index(box, git):
    box.write("staged.txt", "Mine")
    git("add", "staged.txt")
    git("switch", "-c", "feature")
    box.write(PATH, SKILL + "Unfinished thought\n")
    draft = draft_change(box)
    index = (box.path / ".git/index").read_bytes()

    branch = approve(box, draft).ref
    assert (box.path / ".git/index").read_bytes() == index
    assert (box.path / PATH).read_text() == SKILL + "Unfinished thought\n"
    assert git("diff", "--name-only", "main", branch) == PATH
    assert git("show", f"{branch}:{PATH}") == f"{SKILL}\n## Gotchas\n\n- {draft.guidance}".strip()
    assert git("log", "-1", "--format=%an %cn %s", branch) == f"Signalbox Signalbox {draft.title}"
    assert git("branch", "--show-current") == "feature"


def merge_commit(git, branch):
    git("merge", "--no-ff", "-m", "Merge", branch, at=at(5))


def fast_forward(git, branch):
    git("merge", "--ff-only", branch, at=at(5))


def cherry_pick(git, branch):
    git.commit({"other.txt": "x"}, at(4))
    git("cherry-pick", branch, at=at(5))


def squash_and_delete(git, branch):
    git.squash(branch, at(5))
    git("branch", "-D", branch)
    git.commit({PATH: "# Rewritten later\n"}, at(5.5))


def reword_and_squash(git, branch):
    git("switch", branch)
    git.commit({PATH: SKILL + "\n## Keys\n\nRotate them with the vault.\n"})
    git("switch", "main")
    git.squash(branch, at(5))


@pytest.mark.parametrize(
    "land", [merge_commit, fast_forward, cherry_pick, squash_and_delete, reword_and_squash]
)
def test_verification_starts_when_the_change_reached_the_default_branch(box, git, land):
    branch = approve(box, draft_change(box)).ref
    land(git, branch)
    box.run(6)
    assert (only(box).state, box.entry().status) == ("merged", "verifying")
    assert box.entry().resolution.action_completed_at == at(5)


def test_other_changes_to_the_file_and_merges_elsewhere_are_no_fix(box, git):
    branch = approve(box, draft_change(box)).ref
    git.commit({PATH: SKILL + "\n## Gotchas\n\n- Something else.\n"}, at(4))
    git("branch", "release", branch)
    box.run(6)
    assert (only(box).state, box.entry().status) == ("open", "in-progress")


def test_a_deleted_branch_waits_for_a_person(box, git):
    opened = approve(box, draft_change(box))
    git("branch", "-D", opened.ref)
    assert any("is gone" in warning for warning in box.run(4).warnings)
    actions.reject(box.home, opened.proposal_id, "Not wanted", actor=TESTER, at=at(5))
    assert (only(box).state, box.entry().status) == ("closed", "acknowledged")


def test_a_change_elsewhere_in_the_file_is_kept(box, git):
    draft = draft_change(box)
    newer = SKILL.replace("Release a service.", "Release any service.")
    git.commit({PATH: newer})
    assert (
        git("show", f"{approve(box, draft).ref}:{PATH}")
        == f"{newer}\n## Gotchas\n\n- {draft.guidance}".strip()
    )


def test_a_draft_that_no_longer_applies_is_shown_again_with_its_edits(box, git):
    name = draft_change(box).proposal_id
    edited = actions.edit(box.home, name, actor=TESTER, guidance="## Keys\n\nAsk the vault.")
    git.commit({PATH: SKILL.replace("Watch the rollout", "Then announce it")})
    with pytest.raises(StaleViewError, match="not published"):
        approve(box, edited)
    assert (git.branches(), box.entry().action_taken) == (["main"], edited.standing)
    branch = approve(box, only(box)).ref
    assert git("show", f"{branch}:{PATH}").endswith("announce it.\n\n## Keys\n\nAsk the vault.")


def test_an_edit_outlives_its_file(box, git):
    name = draft_change(box).proposal_id
    actions.edit(box.home, name, actor=TESTER, guidance="Ask the vault.")
    git("rm", PATH)
    git("commit", "-m", "Retire the skill")
    box.run(3)
    assert (only(box).kind, "Ask the vault." in only(box).body) == ("issue", True)


def test_a_skill_that_git_does_not_have_gets_a_patch(box):
    git = Git.init(box.path, {"README.md": "Hello"})
    box.write(PATH, SKILL)
    ref = approve(box, draft_change(box)).ref
    git("apply", ref)
    assert (git.branches(), "signing key" in (box.path / PATH).read_text()) == (["main"], True)


def test_a_home_deep_in_a_repository_with_an_unusual_default_branch(tmp_path):
    git = Git.init(tmp_path / "mono", {f"équipe/{PATH}": SKILL}, branch="develop")
    box = Box(tmp_path / "mono/équipe")
    opened = approve(box, draft_change(box))
    git.squash(opened.ref, at(4))
    box.run(5)
    assert (opened.files, only(box).state) == ((f"équipe/{PATH}",), "merged")
    box.close()


def test_a_skill_can_live_in_another_local_repository(box, tmp_path):
    other = Git.init(tmp_path / "shared", {"skills/Deploy/SKILL.md": SKILL})
    box.configure('[skills.deploy]\nrepository = "../shared"\n')
    branch = approve(box, draft_change(box)).ref
    lose_database(box)
    other.squash(branch, at(4))
    box.run(5)
    assert box.entry().status == "verifying"


def test_a_lost_draft_is_offered_again_and_a_rejected_one_is_not(box, git):
    draft = draft_change(box)
    lose_database(box)
    box.run(3)
    again = only(box)
    assert (again.proposal_id, again.state, again.files) == (draft.proposal_id, "draft", (PATH,))
    actions.reject(box.home, again.proposal_id, "Covered elsewhere", actor=TESTER, at=at(3))
    lose_database(box)
    box.run(4)
    assert (only(box).state, announced(box)) == ("rejected", [])


def test_completing_the_entry_by_hand_ends_its_branch(box, git):
    approve(box, draft_change(box))
    box.move("complete", 4)
    box.run(5)
    assert (only(box).state, box.entry().status) == ("done", "verifying")


def test_a_fix_follows_its_entry_into_another(box, git):
    opened = approve(box, draft_change(box))
    box.run(3.5, noting(3, UNRELATED[:1] * 3))
    survivor = box.entries()[1]
    merge_entries(box.home, opened.entry_id, survivor.entry_id, actor=TESTER, at=at(4))
    box.run(4.5)
    git.squash(opened.ref, at(5))
    box.run(6)
    assert [entry.status for entry in box.entries()] == ["resolved", "verifying"]


def test_a_section_that_the_first_release_stored_is_published_as_its_reviewer_left_it(box, git):
    section = "## Known issue: keys\n\nAsk the vault.\n"
    name = draft_change(box).proposal_id
    with box.home.store.write() as db:
        kept = {"proposal_id", "entry_uid", "kind", "title", "body", "destination", "drafted_at"}
        stored = proposals.get(db, name).model_dump(mode="json", include=kept) | {
            "guidance": section,
            "changes": [{"path": PATH, "before": SKILL, "after": f"{SKILL}\n{section}"}],
            "advice": {"model": "m", "heading": "Keys", "text": "Ask.", "steps": []},
            "edited_by": "kit",
        }
        db.execute(text("UPDATE proposals SET body = :body"), {"body": json.dumps(stored)})
        import_module(
            "signalbox.store.migrations.versions.0017_findings"
        )._convert_written_sections(db)
    assert [step.actor for step in only(box).history] == ["m"]
    box.run(2.5)
    git.squash(approve(box, only(box)).ref, at(4))
    box.run(5)
    assert ((box.path / PATH).read_text(), only(box).state) == (f"{SKILL}\n{section}", "merged")
