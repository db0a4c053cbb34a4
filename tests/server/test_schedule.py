import logging
import threading
from datetime import timedelta

import pytest

from signalbox.cycle.queries import list_cycles
from signalbox.cycle.run import run_cycle
from signalbox.cycle.schedule import read_schedule, run_scheduled_cycle
from signalbox.grouping.place_notes import stored_vectors
from signalbox.model.time import now
from signalbox.server.log import ProblemLog
from signalbox.server.metrics import ServerMetrics
from signalbox.server.scheduler import Scheduler
from signalbox.store import known_groups
from tests.support.serving import eventually
from tests.support.signals import KEY_ROTATION, at, execution, noting


def is_due_in(home, **delay):
    return read_schedule(home).is_due(home.settings.server, now() + timedelta(**delay))


def test_cycles_start_with_the_first_signal_then_come_hourly_and_soon_after_new_ones(any_box):
    home = any_box.home
    assert not is_due_in(home, days=1)
    any_box.send([execution(1)])
    assert is_due_in(home, seconds=0)
    run_scheduled_cycle(home)
    run_scheduled_cycle(home)
    assert len(list_cycles(home)) == 1
    assert (is_due_in(home, minutes=58), is_due_in(home, minutes=60)) == (False, True)
    assert is_due_in(home, hours=-2), "a clock that was set back must not stop cycles"
    any_box.send([execution(2)])
    assert (is_due_in(home, seconds=0), is_due_in(home, seconds=30)) == (False, True)


def test_a_look_at_an_earlier_day_stays_on_show_until_an_agent_sends_more(box):
    box.run(2, noting(1, KEY_ROTATION[:3]), window="30d")
    box.move("acknowledge", 3)
    assert read_schedule(box.home).held_at == at(2)
    assert not is_due_in(box.home, days=9)
    box.send([execution(4)])
    assert is_due_in(box.home, seconds=30)


@pytest.mark.postgres
def test_a_server_that_finds_a_cycle_running_embeds_for_it(box, postgres_url):
    box.configure(f'database_url = "{postgres_url}"')
    box.send(noting(1, KEY_ROTATION))
    with box.home.store.lock("cycle"):
        assert run_scheduled_cycle(box.home) == []
    with box.home.store.read() as db:
        assert known_groups.pending_counts(db) == {"tsg_gap": 6}
    assert (list_cycles(box.home), len(stored_vectors(box.home, KEY_ROTATION)[0])) == ([], 6)


@pytest.mark.slow
def test_a_failed_cycle_is_logged_counted_and_tried_again(box, caplog):
    box.configure('server.cycle_after = "1s"')
    home, stop = box.home, threading.Event()
    run_cycle(home)
    box.send([execution(1)])
    box.write("signalbox.toml", "windw = 1")
    metrics = ServerMetrics(home)
    thread = threading.Thread(target=Scheduler(home, [], metrics, stop).run)
    thread.start()
    try:
        eventually(lambda: "Did you mean `window`" in caplog.text)
        box.write("signalbox.toml", "")
        eventually(lambda: len(list_cycles(home)) == 2)
    finally:
        stop.set()
        thread.join()
    assert metrics.registry.get_sample_value("signalbox_cycle_failures_total") >= 1


def test_a_lasting_problem_is_logged_once_and_ends_nothing(caplog):
    problems = ProblemLog()
    for failure in ("disk full", "disk full", None, "disk full"):
        with problems.of("Saving"):
            if failure:
                raise OSError(failure)
    assert caplog.record_tuples == [("signalbox.server", logging.WARNING, "Saving: disk full")] * 2
