import getpass
import re

import pytest
from sqlalchemy import Engine, event

from signalbox.admin.show_settings import HIDDEN, settings_in_force
from signalbox.agent import spool
from signalbox.dashboard.text import with_code
from signalbox.model.actor import Actor, Role
from signalbox.signals.intake import take_in_bytes
from tests.support.pages import HOSTILE, finish, open_page, press, today, words
from tests.support.signals import DOCKER_DOWN, KEY_ROTATION, escalation, execution, noting, scoring

VIEWS = ["report", "cycles", "forecasts", "record", "replay", "input", "settings", "model"]


@pytest.fixture
def busy(box):
    day = today() - 1
    notes = [*noting(day, KEY_ROTATION[:3]), *noting(day, DOCKER_DOWN[:2], "environment_blockers")]
    box.run(day + 0.5, [*notes, escalation(day, reason=HOSTILE)])
    return box


def table(page, nth=0):
    return page.dataframe[nth].value.to_dict("records")


@pytest.mark.parametrize("view", VIEWS[:5])
def test_an_empty_home_says_what_to_do(box, monkeypatch, view):
    assert "No signals yet" in words(open_page(box, monkeypatch, "loop", view=view))


def test_the_button_runs_the_first_cycle(box, monkeypatch):
    box.send(scoring(today() - 1, [2] * 5))
    page = open_page(box, monkeypatch, "loop")
    assert "No cycle has run yet" in words(page)
    press(page, "Run a cycle")
    finish("cycle")
    assert f"(./patterns?entry={box.entry().entry_id})" in words(page.run())


def test_each_view_shows_the_last_cycle(busy, monkeypatch):
    pages = {view: open_page(busy, monkeypatch, "loop", view=view) for view in VIEWS[:4]}
    assert "New patterns" in words(pages["report"])
    assert "![x](" not in words(pages["report"])
    assert [b.proto.label for b in pages["report"].get("download_button")] == [
        "Markdown",
        "HTML",
        "JSON",
    ]
    assert table(pages["cycles"])[0]["New"] == 1
    assert table(pages["forecasts"])[0]["Forecast"].startswith("Crosses around")
    assert table(pages["record"])[0]["Entries"] == 1


def test_no_view_reads_a_table_that_grows_with_the_signals(busy, monkeypatch):
    read = set()

    def note(connection, cursor, statement, *_):
        read.update(re.findall(r"(?:FROM|JOIN) (\w+)", statement))

    event.listen(Engine, "before_cursor_execute", note)
    try:
        for view in VIEWS:
            open_page(busy, monkeypatch, "loop", view=view)
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    assert "cycles" in read
    assert not read & {"signals", "runs", "notes", "texts", "placements", "escalations"}


def test_a_digest_is_made_beside_the_page(busy, monkeypatch):
    page = press(open_page(busy, monkeypatch, "loop", report="week"), "Make the weekly digest")
    finish("digest-week")
    assert "New patterns" in words(page.run())


def test_replay_shows_the_difference_and_changes_nothing(busy, monkeypatch):
    before = busy.snapshot()
    page = open_page(busy, monkeypatch, "loop", view="replay")
    page.number_input("replay-tsg_gap").set_value(4)
    page.number_input("replay-environment_blockers").set_value(2)
    press(page, "Replay")
    finish(f"replay-{getpass.getuser()}")
    assert [(row["Raised"], row["Dimension"]) for row in table(page.run())] == [
        ("Only by the trial", "environment_blockers"),
        ("No longer raised", "tsg_gap"),
    ]
    assert page.code[0].value == "[thresholds]\ntsg_gap = 4\nenvironment_blockers = 2"
    assert busy.snapshot() == before

    page.text_input("replay-window").set_value("soon")
    assert "not a duration" in words(press(page, "Replay"))


def test_rejected_input_and_hook_errors_are_listed(box, monkeypatch):
    assert "All clear" in words(open_page(box, monkeypatch, "loop", view="input"))
    box.send([["no", "signal"]])
    spool.log_failure(str(box.home.state_folder), "Stop", HOSTILE)
    page = open_page(box, monkeypatch, "loop", view="input")
    assert table(page, 0)[0]["Source"] == "test:1"
    assert table(page, 1)[0]["Error"] == HOSTILE


def test_settings_show_no_credential(any_box, monkeypatch):
    any_box.configure(
        'window = "3d"\n[judge]\ncommand = "ask --key plum"\napi_key = "plum"\n'
        '[github]\ntoken = "plum"\napi_url = "https://git.example.com/api?key=plum"\n'
        '[remote]\nurl = "https://kim:plum@team.example.com"\n'
        '[notifications]\nurls = ["json://127.0.0.1/plum"]'
    )
    rows = table(open_page(any_box, monkeypatch, "loop", view="settings"))
    shown = {row["Setting"]: (row["Value"], row["From"]) for row in rows}
    assert shown["window"] == ("3d", "set here")
    assert shown["thresholds.tsg_gap"] == ("3", "default")
    assert shown["remote.url"][0] == "https://team.example.com"
    assert "plum" not in str(rows)
    assert "@" not in shown["database_url"][0]


def test_only_an_admin_sees_peoples_names(box):
    box.configure('[privacy]\nnames = ["Kim"]')
    for role, value in ((Role.ADMIN, "Kim"), (Role.REVIEWER, HIDDEN)):
        assert ("privacy.names", value, False) in settings_in_force(box.home, Actor("a", role))


def test_advice_keeps_its_code_and_nothing_else():
    assert with_code("Set `a_b = 1` under [x].") == r"Set `a_b = 1` under \[x\]."
    assert with_code("``![x](y)``") == r"\`\`!\[x\](y)\`\`"


def test_a_cycle_counts_signals_that_came_by_other_doors(box, monkeypatch):
    box.run(2, [execution(1), execution(1)])
    box.run(3, [execution(2)])
    page = open_page(box, monkeypatch, "loop", view="cycles")
    assert list(page.dataframe[0].value["Signals read"]) == [1, 2]


def test_a_rejected_upload_can_be_dismissed(box, monkeypatch):
    take_in_bytes(box.home, b"{cut", "cut.json")
    page = open_page(box, monkeypatch, "loop", view="input")
    assert "All clear" in words(press(page, "Dismiss the 1 from uploads and requests"))
