import sys

import pytest

from signalbox.errors import InvalidInputError, NotAllowedError, StaleViewError
from signalbox.model.actor import Actor, Role
from signalbox.proposals.review import actions
from tests.support.box import TESTER
from tests.support.proposals import PATH, SKILL, announced, approve, draft_change, draft_issue, only
from tests.support.signals import KEY_ROTATION, at, noting


@pytest.fixture
def draft(box):
    box.write(PATH, SKILL)
    return draft_change(box)


@pytest.mark.parametrize("field", ["title", "body", "guidance"])
def test_approval_covers_exactly_the_text_shown(box, draft, field):
    actions.edit(box.home, draft.proposal_id, actor=TESTER, **{field: "Other words"})
    with pytest.raises(StaleViewError):
        approve(box, draft)
    with pytest.raises(StaleViewError):
        actions.edit(
            box.home, draft.proposal_id, actor=TESTER, body="x", seen_version=draft.version
        )
    assert only(box).state == "draft"


def test_only_a_reviewer_decides(box, draft):
    operator = Actor("olly", Role.OPERATOR)
    for action in (actions.approve, actions.edit, actions.retry, actions.complete):
        with pytest.raises(NotAllowedError):
            action(box.home, draft.proposal_id, actor=operator)
    with pytest.raises(NotAllowedError):
        actions.reject(box.home, draft.proposal_id, "No", actor=operator)


def test_a_rejection_needs_a_reason_and_is_final(box, draft):
    with pytest.raises(InvalidInputError, match="reason"):
        actions.reject(box.home, draft.proposal_id, " ", actor=TESTER)
    box.json("proposals", "reject", draft.proposal_id, "--reason", "In the wiki", "--at", at(3))
    box.run(4, noting(3.5, KEY_ROTATION[:3]))
    entry = box.entry()
    assert (only(box).state, entry.status, len(announced(box))) == ("rejected", "acknowledged", 2)
    assert entry.history[-1].reason == "In the wiki"
    assert "state: rejected" in (box.path / f"registry/{entry.entry_id}.yaml").read_text()
    assert "has ended" in box.cli("proposals", "approve", draft.proposal_id, "--yes").stderr


def test_the_terminal_shows_the_draft_and_asks(box, draft):
    for answer in ("", "n\n"):
        refused = box.cli("proposals", "approve", draft.proposal_id, "--json", stdin=answer)
        assert (refused.exit_code, refused.stdout, only(box).state) == (1, "", "draft")
        assert "+- Not documented yet" in refused.stderr
    approved = box.cli("proposals", "approve", draft.proposal_id, stdin="y\n")
    assert f"proposals complete {draft.proposal_id}" in approved.stdout
    assert box.cli("proposals", "patch", draft.proposal_id).stdout == draft.diff
    assert draft.proposal_id in box.cli("proposals", "list", "--state", "open").stdout


def test_editing_from_a_windows_file_or_in_an_editor(box, draft, monkeypatch):
    text = box.write("body.md", "Café\r\npassword=hunter2hunter2\r\n".encode("utf-16"))
    body = box.json("proposals", "edit", draft.proposal_id, "--body", text)["body"]
    assert body.startswith("Café\npassword=[secret]\n\nSignalbox proposal")
    editor = box.write("editor.py", "import sys; open(sys.argv[1], 'w').write('Ask the vault.')")
    monkeypatch.setenv("VISUAL", f"{sys.executable} {editor}")
    assert box.json("proposals", "edit", draft.proposal_id)["diff"].endswith("+- Ask the vault.\n")


@pytest.mark.parametrize("command", ["proposals", "registry"])
def test_a_download_is_completed_by_a_person(box, command):
    opened = approve(box, draft_issue(box))
    assert (box.path / opened.ref).read_text().startswith(f"# {opened.title}\n")
    name = opened.proposal_id if command == "proposals" else opened.entry_id
    box.json(command, "complete", name, "--at", at(4))
    box.run(5)
    resolution = box.entry().resolution
    assert (only(box).state, len(announced(box))) == ("done", 3)
    assert (resolution.action_completed_at, resolution.resolution_type) == (at(4), None)


def test_an_unknown_proposal_is_named(box):
    assert "No proposal is named prop-x" in box.cli("proposals", "show", "prop-x").stderr
