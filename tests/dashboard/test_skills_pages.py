import random
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import combinations

import pytest

from signalbox.dashboard import charts
from signalbox.dashboard.skills import labels
from signalbox.model.time import now
from signalbox.registry.writes import update
from signalbox.skills.calibration import calibration
from signalbox.skills.queries import all_alerts
from tests.support import pages
from tests.support.pages import press, register, today
from tests.support.signals import execution, outcome
from tests.support.skills import log, uses


@pytest.fixture
def open_page(box, monkeypatch):
    return partial(pages.open_page, box, monkeypatch)


def words(page):
    return " ".join(e.value for e in (*page.markdown, *page.info, *page.subheader, *page.caption))


def test_empty_pages_say_what_is_missing(box, open_page):
    assert "No signals yet" in words(open_page("skills"))
    assert "how sure it is" in words(open_page("calibration"))
    box.send([execution(1, skill=None)])
    assert "No signal names a skill" in words(open_page("skills"))
    assert "No run has both" in words(open_page("calibration"))
    assert "No handoff" in words(open_page("calibration", view="handoffs"))


def test_calibration_claims_nothing_about_runs_that_it_does_not_have(box, open_page):
    box.send([execution(1)])
    log(box.home, uses("logged", 1))
    for view in ("gap", "worst", "unrated", "handoffs"):
        [said] = open_page("calibration", view=view, skill="logged").info
        assert said.value.startswith("No run here has reported on itself")
    assert "No run has both" in words(open_page("calibration", view="worst"))


def test_long_names_are_shortened_so_that_they_still_differ():
    ends = ["engineering-toolkit:workflows:review", "engineering-toolkit:workflows:release"]
    middles = [f"engineering-{team}-toolkit:workflows:deploy" for team in ("web", "ops")]
    short = labels.short_names(["docs", *ends, *middles], 24)
    assert len(set(short.values())) == 5
    assert [short["docs"], short[ends[0]]] == ["docs", "engineer…orkflows:review"]


def test_a_skill_with_nothing_known_but_its_name(box, open_page):
    log(box.home, uses("bare", 1))
    assert "No skill has both a rating and a token cost" in words(open_page("skills"))
    assert "Its quality is unknown" in words(open_page("skills", skill="bare"))


def test_filtering_and_naming_the_skill_that_beats_another(box, open_page):
    log(
        box.home,
        uses("best", 3, 1, 10),
        uses("good", 3, 0.8, 50, task_type="docs"),
        uses("poor", 3, 0.6, 90, task_type="docs"),
    )
    table = open_page("skills", task_type="docs").dataframe[0].value
    assert list(zip(table["Skill"], table["Beaten by"], strict=True)) == [
        ("good", "none"),
        ("poor", "good"),
    ]
    assert "**best** beats it. For docs, **good** beats it" in words(
        open_page("skills", skill="poor")
    )


def test_deciding_on_an_alert(box, open_page):
    log(box.home, uses("old", 1))
    [alert], [] = all_alerts(box.home, now())
    page = open_page("skills")
    page.text_input(f"reason-{alert.alert_id}").set_value("Seasonal")
    press(page, "Kept it as it is")
    [], [closed] = all_alerts(box.home, now())
    assert (closed.decision.verdict, closed.decision.reason) == ("kept", "Seasonal")
    assert "No alert is open" in words(page)


def test_rating_a_run_and_reading_the_worst_pair(box, open_page):
    box.send([execution(1, run_id="a", confidence=5, what_was_hard="The schema")])
    box.send([execution(1, run_id="b"), outcome(2, "b", 3)])
    press(open_page("calibration", view="unrated"), "0")
    assert sorted(pair.gap for pair in calibration(box.home).pairs) == [1, 5]
    assert "The schema" in [shown.value for shown in open_page("calibration", view="worst").text]
    assert open_page("calibration", by="agent").metric[0].value == "+3.0"


def test_the_overview_and_a_skills_page_give_one_health(box, open_page):
    log(box.home, uses("fallen", 40, 1, day=today() - 3), uses("fallen", 12, 0, day=today() - 1))
    assert list(open_page("skills").dataframe[0].value["Health"]) == ["unhealthy"]
    page = press(open_page("skills", skill="fallen"), "Kept it as it is")
    assert "No alert is open" in words(page)
    assert ":red-badge[:material/error: unhealthy]" in words(page)
    assert "green-badge" not in words(page)


def test_a_skill_that_is_beaten_is_not_called_optimal(box, open_page):
    log(box.home, uses("best", 3, 1, 10), uses("next", 3, 0.9, 20), uses("poor", 3, 0.1, 900))
    assert "Pareto" in words(open_page("skills", skill="best"))
    assert "Pareto" not in words(open_page("skills", skill="next"))


def test_an_owner_sees_a_pattern_that_their_skill_shares(box, open_page):
    box.configure('[skills.second]\nowner = "docs-team"')
    log(box.home, uses("first", 1), uses("second", 1))
    entry = register(box, "The runbook is missing", skill="first")
    shared = entry.evidence.but(affected_skills=("first", "second"))
    with box.home.store.write() as db:
        update(db, entry.but(evidence=shared))
    assert "The runbook is missing" in words(open_page("skills", owner="docs-team"))


def test_a_filter_that_matches_nothing_shows_nothing(box, open_page):
    box.send([execution(1, "Deploy", "a"), execution(1, "lint", "b")])
    box.send([outcome(2, "a", 1), outcome(2, "b", 5)])
    assert open_page("calibration", skill="DEPLOY").metric[2].value == "1"
    assert "No run here" in words(open_page("calibration", skill="misspelt"))
    assert "No skill matches" in words(open_page("skills", task_type="misspelt"))


def test_labels_stay_inside_the_chart_and_cover_nothing():
    rng = random.Random(0)
    points = {f"skill-{n}": (rng.uniform(0, 640), rng.uniform(0, 320)) for n in range(60)}
    boxes = list(labels.place(points, dict.fromkeys(points, 14), 640, 320).values())
    assert 20 < len(boxes) < 60
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert not any(
        b.left < x < b.right and b.bottom < y < b.top for b in boxes for x, y in points.values()
    )
    assert all(b.left >= 0 and b.right <= 640 and b.bottom >= 0 and b.top <= 320 for b in boxes)


def test_the_last_label_fits_even_when_the_chart_is_drawn_on_a_phone():
    [box] = labels.place({"last": (520, 100)}, {"last": 12}, 640, 320).values()
    assert box.right < 520


@pytest.mark.parametrize("hours", [0, 30, 100, 300])
def test_a_short_history_ticks_whole_days(hours):
    chart, start = charts.figure(), datetime(2026, 3, 2, 9, tzinfo=UTC)
    charts.date_axis(chart, [start, start + timedelta(hours=hours)])
    axis = chart.layout.xaxis
    assert axis.range[0] <= start.replace(hour=0)
    assert axis.dtick >= 86_400_000
