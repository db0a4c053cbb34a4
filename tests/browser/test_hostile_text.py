"""Markup in every field, followed through a real cycle onto the pages beyond the Inbox."""

from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.pages import HOSTILE, today
from tests.support.signals import execution, outcome

# Links that masking leaves alone, so that they reach drafts and reports too.
RELATIVE = "![x](/loud.png) [click](/loud) <img src=/loud.png>"


def test_no_page_renders_it_or_fetches_anything(box, dashboard):
    day, note = today() - 0.1, f"The signing key runbook is missing {RELATIVE} {HOSTILE}"
    named = dict.fromkeys(("agent_name", "project", "task_type"), HOSTILE)
    used = {"usage": {"tokens_in": 900, "model": HOSTILE}}
    skill = RELATIVE
    for number in range(6):
        run = execution(day, skill, f"{number}{HOSTILE}", 5, tsg_gap=note, what_worked=note)
        rated = outcome(day, run["run_id"], 1) | {"issues_found": [note], "project": HOSTILE}
        lesson = {"type": "learning", "message": f"{note} {number}", "timestamp": run["timestamp"]}
        box.send([run | named | used, rated, lesson])
    box.write("in/![x](loud.png).json", HOSTILE)
    box.write(".claude/agents/![x](loud.png).md", "---\ntools: LS, mcp__away__tool\n---\n")
    box.configure('sources = ["in"]\n[probe]\npaths = ["."]')
    box.run(today())
    box.json("notebooks", "note", "notes", note)
    drafts = [f"/proposals?proposal={p['proposal_id']}" for p in box.json("proposals", "list")]
    assert len(drafts) >= 3

    fetched = []
    dashboard.page.on("request", lambda request: fetched.append(request.url))
    pages = ["/proposals", *drafts[:3], "/clusters", "/calibration", "/calibration?view=worst"]
    pages += ["/skills", f"/skills?skill={quote(skill)}", "/recall?q=signing", "/routines"]
    for path in [*pages, "/loop", "/loop?view=input"]:
        main = dashboard.open(path).get_by_test_id("stMain")
        markup = main.locator("img, .katex, a[href*='localhost'], a[href^='/loud']")
        expect(markup, path).to_have_count(0, timeout=1000)
    expect(dashboard.open("/loop").get_by_test_id("stMain")).to_contain_text("<img src=/loud.png>")
    assert [url for url in fetched if url.endswith("loud.png")] == []
