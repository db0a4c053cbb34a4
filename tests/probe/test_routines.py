import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalbox.probe import routines


def names(text):
    return [mention.name for mention in routines.mentions(text)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "field",
    [
        "tools: Read, Bash, mcp__a__b",
        "tools: Read Bash(gh pr:*, git log #1) mcp__a__b",
        "allowed-tools: [Read, 'Bash(echo (x))', \"mcp__a__b\"]",
        "disallowed-tools:\n  - Read\n\n  - Bash  # not LS\n  - mcp__a__b",
        "disallowedTools:\n- Read\n- Bash\n- mcp__a__b",
        "tools: [\n  Read,\n  Bash, mcp__a__b\n]",
        "allowed_tools: >-\n  Read, Bash,\n  mcp__a__b",
        "tools:\n  Read: true\n  Bash: true\n  mcp__a__b: false",
    ],
)
def test_every_way_of_listing_tools_reads_the_same(field, newline):
    text = f"---\ndescription: Use when: tools: LS\n{field}\nmodel: small\n---\ntools: View\n"
    assert names(text.replace("\n", newline)) == ["Read", "Bash", "mcp__a__b"]


def test_names_in_the_body_end_where_the_prose_goes_on():
    text = (
        "Call `mcp__a__b`, then mcp__a__c. **mcp__a__d**, *mcp__a__e* or mcp__a__*. Not xmcp__y__z."
    )
    assert names(text) == ["mcp__a__b", "mcp__a__c", "mcp__a__d", "mcp__a__e", "mcp__a__*"]


def test_renaming_touches_the_name_alone():
    text = (
        "---\r\ntools: View, Viewer\r\n---\r\nView the file with mcp__a__get, not mcp__a__get_all."
    )
    renamed = routines.renamed(
        routines.renamed(text, "View", "Read"), "mcp__a__get", "mcp__a__read"
    )
    assert renamed == text.replace(" View,", " Read,").replace("__get,", "__read,")


PIECES = [
    "---\n",
    "tools:",
    "mcp__",
    "a",
    "__",
    "(",
    ")",
    "#",
    "*",
    "\n",
    "\r",
    " ",
    "-",
    "[",
    "\0",
]


@settings(max_examples=100)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_any_text_gives_names_that_stand_where_they_are_said_to(text):
    whole = f"---\ntools: {text}\n---\n{text}"
    for mention in routines.mentions(whole):
        assert mention.name
        assert whole[mention.start : mention.end] == mention.name


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Read, Edit, MultiEdit", "Read, Edit"),
        ("MultiEdit, Edit", "Edit"),
        ('["Edit", "MultiEdit", "Read"]', '["Edit", "Read"]'),
        ("\n  - MultiEdit\n  - Edit", "\n  - Edit"),
        ("Edit(docs/*), MultiEdit", "Edit(docs/*), Edit"),
    ],
)
def test_renaming_lists_no_tool_twice_and_reaches_the_body(before, after):
    routine = "---\ntools: {}\n---\nUse {} on MultiEdit.md.\n"
    renamed = routines.renamed(routine.format(before, "MultiEdit"), "MultiEdit", "Edit")
    assert renamed == routine.format(after, "Edit")


def test_a_name_that_is_also_a_word_is_renamed_only_where_it_means_the_tool():
    text = "Task one: use `Task`, the Task tool."
    assert routines.renamed(text, "Task", "Agent") == "Task one: use `Agent`, the Agent tool."
