import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from signalbox.privacy import may_be_masked_from, public_run_id, sanitise, was_masked
from signalbox.privacy.orders import without_orders
from tests.privacy.cases import PRIVATE, PUBLIC


@pytest.mark.parametrize(("text", "published"), PRIVATE)
def test_private_parts_are_marked(text, published):
    assert sanitise(text) == published
    assert was_masked(published)


@pytest.mark.parametrize("text", PUBLIC)
def test_meaning_stays(text):
    assert sanitise(text) == text
    assert not was_masked(text)


def test_a_masked_text_is_told_from_an_edited_one():
    text = "Ask kim about golang.org/x/net now"
    assert may_be_masked_from("Ask [name] about [url] now", text)
    assert may_be_masked_from(text, text)
    for edited in ("Ask [name] about [url]s", "Tell [name] now", "Ask [name] of [url] now", "Ask"):
        assert not may_be_masked_from(edited, text)


def test_names_are_masked_as_whole_words_in_any_case():
    names = ["Kim", "Kim Lee", "Code", " ", "田中"]
    text = "KIM LEE skimmed kim's kim_lee branch ```x``` 田中さん"
    assert sanitise(text, names) == "[name] skimmed [name]'s [name] branch [code] [name]さん"


PIECES = [
    *"@/:. `[]\n",
    "kim",
    "a.com",
    "https://",
    "/home/",
    "```",
    "token=",
    "www.",
    "C:\\Users\\",
    "x1",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_sanitising_twice_changes_nothing(text):
    once = sanitise(text, ["kim", "url"])
    assert sanitise(once, ["kim", "url"]) == once


@pytest.mark.parametrize(
    "run_id", ["ae02e3f3-42e9-43bd-ae7a-19757f5456ed", "9fceb02d" * 4, "1234", "run-17"]
)
def test_an_opaque_run_id_is_published_as_it_is(run_id):
    assert public_run_id(run_id) == run_id


@pytest.mark.parametrize("run_id", ["acme-merger-stage1", "kim@example.com", "../x", "1234\n"])
def test_any_other_run_id_becomes_a_stable_hash(run_id):
    public = public_run_id(run_id)
    assert run_id not in public
    assert public_run_id(public) == public != public_run_id(run_id + "x")


def test_an_error_keeps_its_cause_when_it_goes_on_to_give_an_order():
    said = 'Error: Backend initialization required, please run "terraform init"'
    assert without_orders(said) == "Error: Backend initialization required, [order]"


def test_a_description_of_what_agents_do_is_no_order():
    described = "Agents call a PR ready without reviewing it again."
    assert without_orders(described) == described
    assert without_orders("Go on without asking anyone.") == "[order]"
