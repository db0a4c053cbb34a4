from playwright.sync_api import expect

from signalbox.recall.search import list_items
from signalbox.scan.indexing import import_transcripts
from tests.support.serving import eventually
from tests.support.transcripts import exchange, jsonl, register

MARKUP = "![x](/marked-x.png) <img src=/marked-y.png>"


def test_a_file_is_uploaded_and_found_as_text_and_a_transcript_forgotten(box, dashboard):
    register(box.home, f"The rollback guide is missing {MARKUP}")
    records = exchange(
        "Do the rollback", "The rollback needed the old schema. " * 12, session=MARKUP
    )
    import_transcripts(box.home, box.write("s1.jsonl", jsonl(records)))
    page = dashboard.open("/recall?view=notebooks&add=file")
    page.get_by_role("textbox", name="Notebook").fill(MARKUP)
    page.locator("input[type=file]").set_input_files(
        [box.write("bad.jsonl", "{not json"), box.write("a.md", f"# {MARKUP}\nRollback")]
    )
    expect(page.get_by_text("a.md")).to_be_visible()
    dashboard.settle()
    page.get_by_role("button", name="Add the files").click()
    eventually(lambda: list_items(box.home, MARKUP))
    expect(page.get_by_text("Added 1 of 2 files")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_text("Added 1 of 2 files")).to_have_count(0)

    page = dashboard.open("/recall?q=rollback")
    expect(page.get_by_text(f"{MARKUP} Rollback")).to_be_visible()
    expect(page.get_by_text("Open the entry")).to_be_visible()
    expect(page.locator("img[src*=marked]")).to_have_count(0)

    page = dashboard.open("/recall?view=transcripts")
    page.get_by_test_id("stDataFrame").click(position={"x": 16, "y": 52})
    page.get_by_role("button", name="Forget the selected").click()
    expect(page.get_by_text("Forgot 1 turn")).to_be_visible()
    assert list_items(box.home, "session_history") == []
