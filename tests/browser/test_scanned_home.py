"""The dashboard of a team that has only transcripts."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from signalbox.paths import bundled
from tests.support.git_repository import Git
from tests.support.pages import HOSTILE, today
from tests.support.signals import escalation
from tests.support.transcripts import (
    STUMBLES,
    WISHES,
    assistant,
    human,
    ran,
    told,
    typed,
    write_sessions,
)

SECRET = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
REVIEW = [typed("review"), assistant("Looking.", tokens=(5, 50, 900, 40_000))]


@pytest.fixture
def scanned(box):
    Git.init(box.path, {"AGENTS.md": "# Shop\n"})
    filler = [ran(f"echo {n}") for n in range(200)]
    sessions = ([REVIEW, *filler, *STUMBLES, *told(wish)] for wish in WISHES)
    return box.json("scan", write_sessions(box, *sessions))


def test_every_page_and_view_opens(box, scanned, dashboard):
    [pattern], [request] = scanned["patterns"], scanned["requests"]
    pages = [path.stem for path in Path(bundled("pages")).glob("*.py")]
    details = [
        f"patterns?entry={pattern['entry_id']}",
        f"proposals?proposal={pattern['proposal_id']}",
        *(f"clusters?group={each['group_id']}" for each in (pattern, request)),
        f"sessions?session={pattern['run_ids'][0]}",
        "skills?skill=review",
    ]
    views = 0
    for path in (*pages, *details):
        page = dashboard.open(f"/{path}")
        switch = page.get_by_test_id("stButtonGroup").first.get_by_role("radio")
        for place in range(1, switch.count()):
            dashboard.click(switch.nth(place))
            dashboard.settle()
            views += 1
        expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
    assert views > 10
    expect(dashboard.open("/clusters").get_by_test_id("stPlotlyChart")).to_be_visible()
    expect(dashboard.open("/calibration").get_by_text("signalbox init")).to_be_visible()
    expect(dashboard.open("/skills").get_by_text("This is not quality")).to_be_visible()


def test_two_clicks_lead_from_a_problem_to_its_moment(scanned, dashboard):
    page = dashboard.open("/")
    dashboard.click(page.get_by_role("link", name="There is no"))
    dashboard.click(page.get_by_role("link", name="Open this moment").first)
    moment = page.locator(".timeline .linked")
    expect(moment).to_contain_text("Missing script")
    expect(moment).to_be_in_viewport()
    dashboard.click(page.get_by_role("button", name="earlier steps"))
    expect(page.locator(".timeline .calls").first).to_contain_text("echo 100")


def test_a_request_is_confirmed_and_approved_without_the_terminal(box, scanned, dashboard):
    page = dashboard.open("/")
    dashboard.click(page.get_by_role("link", name="keep asking for"))
    dashboard.click(page.get_by_role("button", name="Confirm and draft"))
    expect(page.get_by_text("Write what agents should do")).to_be_visible()
    other = dashboard.second_tab("/clusters?view=requests")
    page.get_by_label("What should agents do?").click()
    page.keyboard.type("Use pnpm, ")
    box.json("scan", write_sessions(box, told("Never npm, always pnpm."), day=1))
    page.keyboard.type("never npm.\n")
    dashboard.click(page.get_by_role("link", name="Review and approve it"))
    expect(page.locator(".proposal-diff")).to_contain_text("+- Use pnpm, never npm.")
    dashboard.settle()
    page.get_by_role("button", name="Approve").first.dblclick()
    expect(page.get_by_text("signalbox/").first).to_be_visible()
    dashboard.click(other.get_by_role("button", name="Dismiss"))
    expect(other.get_by_text("Mark that wont-fix instead")).to_be_visible()
    assert sorted(p["state"] for p in box.json("proposals", "list")) == ["draft", "open"]


def test_a_skill_run_is_rated_on_its_session(box, scanned, dashboard):
    page = dashboard.open("/sessions")
    dashboard.tick(0)
    dashboard.click(page.get_by_text("Rate this session"))
    dashboard.settle()
    page.get_by_role("button", name="4", exact=True).last.dblclick()
    expect(page.get_by_text("Rated 4 of 5").first).to_be_visible()
    [skill] = box.json("skills", "list")["skills"]
    assert (skill["rated_uses"], skill["avg_quality"]) == (1, 0.8)


def test_a_sessions_text_stays_text_and_a_deleted_one_shows_what_was_stored(box, dashboard):
    said = f"{HOSTILE} <script>document.title = 'run'</script> {SECRET}"
    calls = [[human(said), assistant(said)], ran(said, said), ran(said, said, True), *STUMBLES]
    folder = write_sessions(box, calls)
    box.json("scan", folder)
    [path] = folder.iterdir()
    page = dashboard.open(f"/sessions?session={path.stem}")
    timeline = page.locator(".timeline")
    expect(timeline).to_contain_text("<img src=http://localhost:1/b.png>")
    expect(timeline.locator("img, a, script")).to_have_count(0)
    assert (SECRET in page.content(), page.title()) == (False, "Sessions · Signalbox")
    path.unlink()
    page = dashboard.open(f"/sessions?session={path.stem}")
    expect(page.get_by_text("Its transcript has been deleted or moved")).to_be_visible()
    expect(page.locator(".timeline")).to_contain_text("npm run lint")


def test_a_waiting_escalation_comes_before_the_overview_once(box, dashboard):
    box.send([escalation(today(), reason="Which key?")])
    page = dashboard.open("/")
    expect(page.get_by_text("Which key?").first).to_be_visible()
    dashboard.click(page.get_by_role("link", name="Overview"))
    expect(page.get_by_role("link", name="Answer 1 escalation")).to_be_visible()
