"""Repeated, reordered, killed and concurrent cycles leave what one clean cycle leaves."""

import itertools
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from signalbox.cycle.run import run_cycle
from signalbox.store import Store
from tests.support.box import Box
from tests.support.signals import (
    DOCKER_DOWN,
    FIXED_SINCE,
    KEY_ROTATION,
    UNRELATED,
    at,
    noting,
    scoring,
)

SIGNALS = [
    *noting(1, KEY_ROTATION + UNRELATED),
    *noting(2, DOCKER_DOWN, "environment_blockers"),
    *scoring(3, [2] * 5, "migrate"),
]


class Killed(BaseException):
    pass


@pytest.fixture
def boxes(tmp_path):
    """Copies of one home. Each is closed when the next is asked for."""
    numbers, opened = itertools.count(), []

    def copy_of(original):
        while opened:
            opened.pop().close()
        original.close()
        opened.append(Box(shutil.copytree(original.path, tmp_path / f"copy-{next(numbers)}")))
        return opened[-1]

    yield copy_of
    for box in opened:
        box.close()


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    order=st.permutations(SIGNALS),
    repeats=st.lists(st.sampled_from(SIGNALS), max_size=5),
    cuts=st.sets(st.integers(0, len(SIGNALS)), max_size=4),
)
def test_order_repeats_and_extra_cycles_duplicate_nothing(box, boxes, order, repeats, cuts):
    box.entries()
    copy = boxes(box)
    edges = [0, *sorted(cuts), len(SIGNALS)]
    for number, (start, end) in enumerate(itertools.pairwise(edges)):
        copy.run(4 + number / 10, order[start:end] + order[:start][:2])
    copy.run(5, repeats)
    found = sorted((entry.dimension, entry.evidence.signal_count) for entry in copy.entries())
    assert found == [("environment_blockers", 3), ("skill_health", 5), ("tsg_gap", 6)]
    told = sorted(signal["registry_entry_id"] for signal in copy.partnership_signals())
    assert told == [entry.entry_id for entry in copy.entries()]


@pytest.mark.slow
def test_a_cycle_killed_after_any_transaction_and_run_again_equals_a_clean_one(
    box, boxes, monkeypatch
):
    box.run(-9, noting(-10, [FIXED_SINCE] * 3, "skill_gap"))
    box.move("start", -9)
    box.move("complete", -8)
    box.send(SIGNALS)
    clean = boxes(box)
    clean_report = clean.run(4)
    expected, write = clean.snapshot(), Store.write
    assert clean_report.verifying[0].outcome == "resolved"

    for survivors in itertools.count():
        copy, commits = boxes(box), itertools.count()

        @contextmanager
        def dying(store, commits=commits, survivors=survivors, **options):
            with write(store, **options) as db:
                yield db
            if next(commits) == survivors:
                raise Killed

        with monkeypatch.context() as patch:
            patch.setattr(Store, "write", dying)
            try:
                copy.run(4)
                break
            except Killed:
                pass
        was_reported = copy.json("report")["as_of"] == "2026-03-05T00:00:00Z"
        report = copy.run(4)
        assert copy.snapshot() == expected, f"killed after transaction {survivors}"
        if not was_reported:
            assert report.patterns == clean_report.patterns
            assert report.verifying == clean_report.verifying
    assert survivors > 10


def test_two_cycles_at_once_raise_each_pattern_once(any_box):
    any_box.send(SIGNALS)
    with ThreadPoolExecutor() as pool:
        reports = list(pool.map(lambda home: run_cycle(home, as_of=at(4)), [any_box.home] * 2))
    assert sorted(len(report.having("new")) for report in reports) == [0, 3]
    assert len(any_box.entries()) == len(any_box.partnership_signals()) == 3
