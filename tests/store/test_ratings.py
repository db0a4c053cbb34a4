"""An outcome rates the work before it, and not what its run id is used for later."""

from datetime import timedelta
from itertools import permutations

from signalbox.inbox.review_actions import rate_run, unrate
from signalbox.model.time import now
from signalbox.skills.calibration import calibration
from signalbox.store import runs
from tests.support.box import TESTER
from tests.support.signals import at, execution, outcome
from tests.support.skills import query


def ratings(box):
    return [(r["quality"], r["recovery"]) for r in query(box.home, "SELECT * FROM runs")]


def rated(day, run_id, rating):
    return outcome(day, run_id, rating) | {"continuation": {"recovery_rating": rating}}


def checkpoint(day, run_id):
    return execution(day, run_id=run_id) | {"subtype": "checkpoint"}


def test_a_reused_id_is_unrated_in_any_order_of_arrival(any_box):
    for n, order in enumerate(permutations(range(3))):
        told = [
            execution(1, run_id=f"r{n}"),
            rated(1.1, f"r{n}", 5),
            execution(1.2, run_id=f"r{n}"),
        ]
        for index in order:
            any_box.send([told[index]])
    assert ratings(any_box) == [(None, None)] * 6
    assert calibration(any_box.home).pairs == []
    any_box.send([rated(2, f"r{n}", 2) for n in range(6)] + [rated(1.15, "r0", 4)])
    assert ratings(any_box) == [(2, 2)] * 6


def test_a_rating_just_before_its_run_reports_done_stands_for_a_day(any_box):
    any_box.send([checkpoint(1, "a"), rated(1.1, "a", 3), execution(1.2, run_id="a")])
    assert ratings(any_box) == [(3, 3)]
    any_box.send([execution(3, run_id="a")])
    assert ratings(any_box) == [(None, None)]


def test_an_earlier_window_still_sees_the_rating_of_its_time(any_box):
    any_box.send([execution(1, run_id="a"), outcome(2, "a", 1)])
    any_box.send([execution(8, run_id="a"), execution(15, run_id="a")])
    with any_box.home.store.read() as db:
        windows = [runs.in_window(db, at(end - 7), at(end)) for end in (7, 14)]
    assert [run.quality for [run] in windows] == [1, None]


def test_a_person_can_rate_the_new_work_and_undo_does_not_bring_the_old_rating_back(box):
    box.send([execution(1, run_id="a"), outcome(2, "a", 1), execution(8, run_id="a")])
    rating = rate_run(box.home, "a", 5, actor=TESTER)
    assert ratings(box) == [(5, None)]
    unrate(box.home, rating, actor=TESTER)
    assert ratings(box) == [(None, None)]


def test_an_undated_outcome_does_not_follow_work_done_after_it_arrived(any_box):
    any_box.send([execution(1, run_id="a"), outcome(1, "a", 1) | {"timestamp": None}])
    assert ratings(any_box) == [(1, None)]
    later = (now() + timedelta(minutes=1)).isoformat()
    any_box.send([execution(1, run_id="a") | {"timestamp": later}])
    assert ratings(any_box) == [(None, None)]


def test_an_outcome_without_an_id_does_not_pair_with_later_work(box):
    box.write("desks/a/.signals/1.json", execution(1, run_id="a"))
    box.write("desks/a/.signals/2.json", outcome(1.01, None, 1))
    box.json("ingest", box.path / "desks")
    assert len(calibration(box.home).pairs) == 1
    box.send([execution(8, run_id="a")])
    assert calibration(box.home).pairs == []
