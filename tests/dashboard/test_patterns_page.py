import json

import pytest

from signalbox.dashboard import cycles
from tests.support.pages import finish, open_page, press, register, words
from tests.support.signals import (
    DOCKER_DOWN,
    KEY_ROTATION,
    NEAR_MISS,
    at,
    execution,
    noting,
    scoring,
)
from tests.support.transcripts import ran, write_sessions


@pytest.fixture
def patterns(box, monkeypatch):
    return lambda **query: open_page(box, monkeypatch, "patterns", **query)


def titles(page):
    return [b.label.strip("* ›") for b in page.button if b.key and b.key.startswith("open-")]


def test_the_three_empty_states_differ(box, patterns):
    assert "No signals yet" in words(patterns())
    box.send([execution(1)])
    assert "Not analysed yet" in words(patterns())
    box.run(2)
    assert "All clear" in words(patterns())


def test_signals_older_than_the_first_window_are_not_all_clear(box, patterns):
    box.run(30, noting(1, KEY_ROTATION[:3]))
    page = patterns()
    assert "All clear" not in words(page)
    press(page, "Examine older signals")
    finish(cycles.JOB)
    assert len(titles(page.run())) == 1


def test_a_near_miss_that_would_be_the_first_pattern_is_not_all_clear(box, patterns):
    box.send(noting(1, [*KEY_ROTATION[:2], NEAR_MISS]))
    assert "groups suggestions" in box.cli("run", "--as-of", at(2)).stdout
    page = patterns()
    assert "All clear" not in words(page)
    press(page, "Same problem")
    assert len(titles(page)) == 1
    assert "groups suggestions" not in box.cli("run", "--as-of", at(2)).stdout


def test_active_entries_come_by_severity_and_filter_by_the_url(box, patterns):
    register(box, "Mild", skill="docs")
    register(box, "Grave", "HIGH")
    box.move("wont-fix", 4, register(box, "Closed", "CRITICAL"))
    assert titles(patterns()) == ["Grave", "Mild"]
    assert titles(patterns(status="all")) == ["Grave", "Mild", "Closed"]
    assert titles(patterns(skill="docs")) == titles(patterns(q="mILD")) == ["Mild"]


def test_a_button_submits_the_version_that_was_displayed(box, patterns):
    page = patterns(entry=register(box, "No docs").entry_id)
    box.move("acknowledge", 4)
    press(page, "Start")
    assert "changed after you saw it" in page.error[0].value
    assert box.entry().status == "acknowledged"
    press(press(page, "Start"), "Complete")
    assert box.entry().status == "verifying"


def test_wont_fix_needs_its_reason(box, patterns):
    page = press(patterns(entry=register(box, "No docs").entry_id), "Mark as wont-fix")
    assert "needs a reason" in page.error[0].value
    assert box.entry().status == "detected"


def test_an_entry_is_given_an_owner_and_merged(box, patterns):
    first, second = register(box, "No docs"), register(box, "Docs are missing")
    page = press(patterns(entry=first.entry_id), "Edit")
    next(field for field in page.text_input if field.label == "Owner").input("docs-team")
    press(page, "Save")
    page.selectbox[0].set_value(second.uid).run()
    press(page, "Merge")
    merged = box.entries()[0]
    assert (merged.owner, merged.resolution.resolution_type) == ("docs-team", "superseded")
    assert "resolved" not in words(page)
    assert second.uid not in str([link.proto for link in page.get("link_button")])
    assert titles(patterns(status="resolved")) == []
    assert titles(patterns(status="merged")) == ["No docs"]


def test_an_active_entry_is_offered_no_closed_one_to_merge_into(box, patterns):
    active, other = register(box, "No docs"), register(box, "Docs are missing")
    box.move("wont-fix", 4, register(box, "Given up"))
    offered = patterns(entry=active.entry_id).selectbox[0].options
    assert offered == [f"{other.entry_id} (detected): Docs are missing"]


def test_complete_warns_of_an_unmerged_fix_and_can_be_undone(box, patterns):
    box.run(2, noting(1, KEY_ROTATION[:3]))
    started = box.move("start", 3)
    file = box.path / "registry" / f"{started.entry_id}.yaml"
    before = file.read_text()
    page = patterns(entry=started.entry_id)
    assert "is unpublished" in page.warning[0].value
    press(page, "It is fixed: complete anyway")
    assert box.entry().status == "verifying"
    assert "draft to review" not in words(page)
    press(page, "Undo")
    assert (box.entry(), file.read_text()) == (started, before)
    assert "is unpublished" in box.cli("registry", "complete", started.entry_id).stderr


def test_undo_is_refused_once_a_colleague_has_gone_on(box, patterns):
    page = press(patterns(entry=register(box, "No docs").entry_id), "Acknowledge")
    box.move("start", 4)
    assert "Nothing was undone" in press(page, "Undo").error[0].value
    assert box.entry().status == "in-progress"


def test_a_health_entry_charts_its_skills_scores(box, patterns):
    box.run(4, scoring(1, [3, 2, 2, 1]) + scoring(3, [1, 2]) + scoring(3, [5], skill="other"))
    [chart] = patterns(entry=box.entry().entry_id).get("plotly_chart")
    assert json.loads(chart.proto.spec)["data"][0]["y"] == [2, 1.5]
    assert "confidence 1.8 lately" in words(patterns())


def test_a_long_lived_entry_charts_its_latest_days_and_says_so(box, patterns):
    box.run(2, noting(1, KEY_ROTATION[:3]))
    assert "not drawn" not in words(patterns(entry=box.entry().entry_id))
    box.run(121, noting(120, KEY_ROTATION[:2]))
    page = patterns(entry=box.entry().entry_id)
    assert json.loads(page.get("plotly_chart")[0].proto.spec)["data"][0]["y"] == [2]
    assert "not drawn" in words(page)


def test_a_gone_tool_is_counted_in_routines(box, patterns):
    entry = register(box, "A tool is gone", dimension="tool_drift")
    assert "named in 3 routines" in words(patterns())
    assert patterns(entry=entry.entry_id).metric[0].label == "Routines"


def test_an_unknown_entry_is_a_message(patterns):
    assert "No entry is named pat-0" in patterns(entry="pat-0").error[0].value


def test_a_fix_shows_its_check_and_a_monitored_group_can_be_registered(box, patterns):
    box.run(2, noting(1, KEY_ROTATION[:3]))
    box.move("start", 3)
    entry = box.move("complete", 3)
    box.run(5, noting(4, DOCKER_DOWN[:2], "environment_blockers"))
    page = patterns(entry=entry.entry_id)
    assert "2 of 3 runs" in words(page)
    assert '"fix"' in page.get("plotly_chart")[0].proto.spec

    page = press(patterns(view="monitoring"), "Register")
    assert [entry.dimension for entry in box.entries()] == ["tsg_gap", "environment_blockers"]
    assert "No group is close" in words(page)


def test_observed_entries_rank_by_cost_and_show_the_failing_call_beside_what_worked(box, patterns):
    def quick():
        return [ran("jq . a.json", "sh: 1: jq: not found", failed=True), ran("cat a.json")]

    def slow():
        missing = 'npm error Missing script: "typecheck"'
        failures = [ran("npm run typecheck", missing, failed=True) for _ in range(3)]
        return [*failures, ran("npx tsc --noEmit")]

    sessions = [calls() for calls in (quick, quick, quick, quick, slow, slow, slow)]
    box.json("scan", write_sessions(box, *sessions))
    page = patterns()
    assert ["jq" in title for title in titles(page)] == [False, True]
    assert "4 runs in 6 days, 0 before" in words(page)

    costly = next(entry for entry in box.entries() if "jq" not in entry.pattern_summary)
    page = patterns(entry=costly.entry_id)
    assert {"npm run typecheck", "npx tsc --noEmit"} <= {code.value for code in page.code}
    assert "Hit by Claude Code" in words(page)
    assert "Calls lost" in [metric.label for metric in page.metric]


def test_a_fix_that_held_shows_what_it_saved(box, patterns, monkeypatch):
    box.run(2, noting(1, KEY_ROTATION[:1] * 10))
    box.move("start", 3)
    entry = box.move("complete", 3)
    box.run(40, [execution(day) for day in range(4, 40)])
    assert "runs spared" in words(patterns(entry=entry.entry_id))
    assert "runs spared" in words(open_page(box, monkeypatch, "loop", view="savings"))


def test_a_finding_without_a_draft_says_why_until_someone_asks_for_one(box, patterns):
    too_large = ran("/tmp/a.log", "File content exceeds maximum allowed tokens", True, "Read")
    box.json("scan", write_sessions(box, *[[too_large]] * 3))
    page = patterns(entry=box.entry().entry_id)
    assert "It is about the agent's own tools" in words(page)
    press(page, "Ask for a draft")
    assert "own tools" not in words(page.run())
