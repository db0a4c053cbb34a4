import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from signalbox.privacy import sanitise
from signalbox.proposals.files import diffs
from signalbox.proposals.files.owners import code_owner, owner_of
from signalbox.proposals.files.rebasing import carried_over
from signalbox.proposals.wording.safe_text import file_text, quotable
from signalbox.repository.trees import FolderTree
from signalbox.settings.proposals import GitHub
from tests.support.git_repository import Git

TEXT = "---\nname: x\n---\nCafé\f\n"
LINES = "".join(f"line {number}\n" for number in range(20))


@pytest.mark.parametrize(
    ("before", "added"),
    [
        (TEXT.encode(), "\n## ✓\n".encode()),
        (TEXT.encode("utf-8-sig").replace(b"\n", b"\r\n"), "\r\n## ✓\r\n".encode()),
        (TEXT.encode("cp1252"), b"\n## &#10003;\n"),
        (b"\xff\xfe" + TEXT.encode("utf-16-le"), "\n## ✓\n".encode("utf-16-le")),
        (b"No newline", "\n\n## ✓\n".encode()),
        (b"", "## ✓\n".encode()),
        (None, "## ✓\n".encode()),
    ],
)
def test_a_patch_applies_and_keeps_every_byte(tmp_path, before, added):
    name = "my skill/SKILL.md"
    git = Git.init(tmp_path, {"other": "x"} | ({} if before is None else {name: before}))
    change = (
        diffs.created(name, "## ✓")
        if before is None
        else diffs.with_instruction(name, before, "## ✓", "")
    )
    git("apply", data=diffs.patch([change]))
    assert (tmp_path / name).read_bytes() == (before or b"") + added


def test_a_change_is_carried_over_only_while_its_context_stands():
    change = diffs.rewritten("a.md", LINES.encode(), LINES.replace("line 10", "ten"))
    moved = carried_over(change, f"New top\n{LINES}New end\n".encode())
    assert moved.after == f"New top\n{change.after}New end\n"
    for current in (LINES.replace("line 9", "nine").encode(), None):
        assert carried_over(change, current) is None


@pytest.mark.parametrize(
    ("theirs", "merged"),
    [
        ("- b\n", "- b\n- ours\n"),
        ("\n## Next\n\nText.\n", "- ours\n\n## Next\n\nText.\n"),
        ("- ours\n", None),
    ],
)
def test_lines_added_at_the_same_place_are_kept_in_their_sections(theirs, merged):
    change = diffs.rewritten("a.md", b"## Tips\n\n- a\n", "## Tips\n\n- a\n- ours\n")
    moved = carried_over(change, (change.before + theirs).encode())
    assert (moved and moved.after.removeprefix(change.before)) == merged


def test_a_change_to_a_crlf_checkout_fits_the_lf_file_in_git():
    change = diffs.rewritten("a.md", b"one\r\ntwo\r\n", "one\n2\n")
    assert (change.after, carried_over(change, b"one\ntwo\n").after) == (
        "one\r\n2\r\n",
        "one\n2\n",
    )


@pytest.mark.parametrize(
    ("rules", "owner"),
    [
        ("* @all\r\n/skills/ @acme/skills # the team\r\n*.py @py", "acme/skills"),
        ("* @all\nskills/* @shallow", "all"),
        ("* @all\nskills/*/* @deep", "deep"),
        ("* @all\n/skills/deploy", None),
        ("**/deploy\tkim@example.com @kit", "kit"),
        ("# * @nobody\n\n/deploy/ @root", None),
    ],
)
def test_codeowners(rules, owner):
    assert code_owner(rules, "skills/deploy/SKILL.md") == owner


@pytest.mark.parametrize(
    ("text", "owner"),
    [
        ("\ufeff---\r\nowner: [kit, lee]\r\n---\r\n", "kit"),
        ("---\ndescription: Use when: releasing\nowner: @kit # lead\n---\n", "kit"),
        ("---\nmetadata:\n  owner: @acme/ops\n---\n", "acme/ops"),
        ("---\nowner: kim@example.com\n---\n", None),
        ("# Skill\n\nowner: kit\n", None),
    ],
)
def test_an_owner_in_front_matter_as_people_type_it(tmp_path, text, owner):
    (tmp_path / "SKILL.md").write_bytes(text.encode())
    assert owner_of(FolderTree(tmp_path), "SKILL.md") == owner


@given(
    st.lists(st.sampled_from([*"`*_<>![]()#@&\\ -a1.", "<!--", "`b`", "\n", "\u200b"])).map("".join)
)
def test_a_note_in_a_skill_is_text_and_code(note):
    blocks = MarkdownIt().parse(f"Note {file_text(quotable(note, sanitise))}")
    assert {token.type for token in blocks[1].children} <= {"text", "code_inline"}
    assert len(blocks) == 3
    assert "!`" not in blocks[1].content


@pytest.mark.parametrize(
    "given", ["acme/a.b", "https://github.com/acme/a.b/", "git@github.com:acme/a.b.git"]
)
def test_a_repository_can_be_pasted(given):
    assert GitHub(repository=given).repository == "acme/a.b"
