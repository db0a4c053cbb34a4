from signalbox.model.proposal import FileChange
from signalbox.proposals.wording.bodies import fix_by_renaming
from tests.support.git_repository import Git
from tests.support.proposals import approve, only

ROUTINE = "---\r\nname: triage\r\ntools: Read, mcp__github__get_issue\r\n---\r\nRead it.\r\n"
FILES = (".claude/agents/triage.md", ".claude/commands/triage.md")


def test_one_branch_renames_a_tool_in_every_routine(box):
    git = Git.init(box.path, dict.fromkeys(FILES, ROUTINE))
    box.cli("probe", box.path)
    draft = only(box)
    assert (draft.kind, draft.files, draft.guidance) == ("pr", FILES, None)
    branch = approve(box, draft).ref
    renamed = ROUTINE.replace("get_issue", "issue_read").encode()
    assert [git.raw("show", f"{branch}:{name}") for name in FILES] == [renamed, renamed]


def test_a_tool_without_a_successor_gets_an_issue(box):
    box.write(FILES[0], ROUTINE.replace("mcp__github__get_issue", "TeamDelete"))
    box.cli("probe", box.path)
    assert (only(box).kind, FILES[0] in only(box).body) == ("issue", True)


def test_a_renaming_that_forbids_more_says_so():
    before, after = (f"---\ndisallowedTools: {tool}\n---\n" for tool in ("MultiEdit", "Edit"))
    said = fix_by_renaming([FileChange(path="a.md", before=before, after=after)])
    assert "will now disallow `Edit`" in said
