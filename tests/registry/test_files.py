import pytest
from hypothesis import given
from hypothesis import strategies as st

from signalbox.errors import InvalidInputError
from signalbox.registry import files
from signalbox.registry.reconcile import is_renamed
from tests.support.entries import new_entry

TEXT = files.write_entry(new_entry(examples=("No docs: key rotation", "It's missing")))


@given(st.text(min_size=1))
def test_any_words_come_back_as_they_were_written(text):
    entry = new_entry(pattern_summary=text, owner=text)
    assert files.read_entry(files.write_entry(entry)).entry == entry


def test_a_masked_quote_is_marked():
    text = files.write_entry(new_entry(examples=("Asked pat@example.com",)))
    assert "Asked [email] (sanitised)" in text
    assert files.read_entry(text).entry.examples == ("Asked [email]",)


@pytest.mark.parametrize("typed", ["wont-fix", "Wont-Fix", "won't fix", "wont_fix", '"WONTFIX"'])
def test_a_status_is_read_as_people_type_it(typed):
    filed = files.read_entry(TEXT.replace("\nstatus: detected", f"\nstatus: {typed}"))
    assert (filed.status, filed.entry.status) == ("wont-fix", "detected")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "mapping"),
        ("a: [", "not valid YAML"),
        (f"<<<<<<< HEAD\n{TEXT}=======\n>>>>>>> other\n", "merge-conflict"),
        (TEXT + "status: acknowledged\n", "`status` is given twice"),
        (TEXT + "onwer: ana\n", "onwer"),
        (TEXT.replace("\nstatus: detected", "\nstatus: done"), "must be one of"),
        (TEXT.replace("format: 1", "format: 2"), "format 2"),
        (TEXT.replace("move: detect", "move: verify"), "lifecycle"),
        (TEXT.replace("pat-2026-03-02-001", "../elsewhere"), "entry_id"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(InvalidInputError, match=cause):
        files.read_entry(text)


def test_the_subject_and_examples_can_be_told_from_a_damaged_file():
    salvaged = files.salvage(TEXT.replace("\nstatus:", "\nstatus: twice\nstatus:"))
    assert salvaged[:2] == ("group:abc", "tsg_gap")
    assert salvaged.examples == ["No docs: key rotation", "It's missing"]


def test_a_long_note_is_shortened_and_that_is_no_edit():
    note = "Ask pat@example.com. " + "The log goes on. " * 500
    entry = new_entry(pattern_summary=note, examples=(note,))
    text = files.write_entry(entry)
    assert len(text) < 3500
    assert not is_renamed(entry, files.read_entry(text).entry)
    assert is_renamed(entry, files.read_entry(text.replace("Ask", "Tell")).entry)


def test_a_reviewer_is_named_unless_listed_as_private():
    assert files.public_actor("kim@example.com", ["Kim"]) == "kim@example.com"
    assert files.public_actor("kim@example.com", ["KIM@example.com"]) == "[name]"
