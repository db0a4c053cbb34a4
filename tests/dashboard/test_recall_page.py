import pytest
from streamlit.testing.v1 import AppTest

from signalbox.dashboard import links
from signalbox.recall.search import list_notebooks
from signalbox.scan.indexing import import_transcripts
from tests.support.pages import press
from tests.support.transcripts import exchange, jsonl

MARKUP = "Logo: ![x](http://example.com/x.png)"


@pytest.fixture
def open_page(box, monkeypatch):
    monkeypatch.setenv("SIGNALBOX_HOME", str(box.path))

    def run(**query):
        page = AppTest.from_file(str(links.file("recall")), default_timeout=60)
        page.query_params.update(query)
        assert not page.run().exception
        return page

    return run


def test_an_empty_workspace_says_how_to_fill_it(open_page):
    assert "Nothing to recall yet" in open_page().subheader[0].value


def test_a_note_is_added_found_as_text_and_removed(box, open_page):
    page = open_page(view="notebooks")
    page.text_area("recall-note").set_value(MARKUP)
    press(page, "Add the note")
    assert "name takes" in page.error[0].value
    page.text_input("recall-name").set_value("brand")
    press(page, "Add the note")
    assert [shown.value for shown in open_page(q="logo").text] == [MARKUP]
    press(open_page(view="notebooks", notebook="brand"), "Remove it with its 1 item")
    assert len(list_notebooks(box.home)) == 2


def test_transcripts_are_listed_with_their_turns(box, open_page):
    import_transcripts(box.home, box.write("s1.jsonl", jsonl(exchange("Why?", "Because."))))
    assert list(open_page(view="transcripts").dataframe[0].value["Turns"]) == [1]
