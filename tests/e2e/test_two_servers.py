"""Two servers on one PostgreSQL, while one is killed and the database crashes and comes back."""

import itertools
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from signalbox.cycle.queries import list_cycles
from signalbox.cycle.run import run_cycle
from signalbox.model.time import now
from signalbox.proposals.review.queries import list_proposals
from signalbox.signals.queries import list_signals
from tests.support.box import Box
from tests.support.postgres import Postgres
from tests.support.serving import Server, eventually
from tests.support.signals import DOCKER_DOWN, KEY_ROTATION, execution

SIGNALS = int(os.environ.get("TEST_LOAD_SIGNALS", "2000"))
PER_REQUEST, CLIENTS = 20, 8


def batch(number):
    notes = [{"tsg_gap": KEY_ROTATION[0]}, {"environment_blockers": DOCKER_DOWN[0]}, {}, {}]
    return [
        execution(0, run_id=f"load-{number}-{n}", **notes[n % 4]) | {"timestamp": now().isoformat()}
        for n in range(PER_REQUEST)
    ]


class Load:
    """Clients that try the servers in turn until a batch is acknowledged, and never after."""

    def __init__(self, urls):
        self.urls, self.acknowledged, self.outcomes = urls, [], []
        self.allowed, self.is_over = 0, False
        self._http = httpx2.Client(timeout=120, trust_env=False)

    def send(self, number):
        while number >= self.allowed and not self.is_over:
            time.sleep(0.05)
        signals = batch(number)
        for attempt in itertools.takewhile(lambda _: not self.is_over, itertools.count(number)):
            try:
                outcome = self._http.post(
                    f"{self.urls[attempt % 2]}/v1/signals", json=signals
                ).status_code
            except httpx2.TransportError:
                outcome = "unreachable"
            self.outcomes.append(outcome)
            if outcome == 202:
                self.acknowledged.extend(signal["run_id"] for signal in signals)
                return
            time.sleep(0.05)

    def reach(self, share, *, allowing):
        """Return while requests are still under way."""
        self.allowed = allowing * SIGNALS / PER_REQUEST
        eventually(lambda: len(self.acknowledged) >= share * SIGNALS, 90 + SIGNALS / 100)


@pytest.mark.postgres
@pytest.mark.timeout(300 + SIGNALS // 50)
def test_nothing_acknowledged_is_lost_and_nothing_is_doubled(tmp_path, record_property):
    with Postgres() as database:
        first, second = (Box(tmp_path / name, database.url) for name in ("first", "second"))
        for box in (first, second):
            box.configure('server.cycle_after = "2s"')
        with (
            Server(first.path) as doomed,
            Server(second.path) as survivor,
            ThreadPoolExecutor(CLIENTS) as pool,
        ):
            load = Load([doomed.url, survivor.url])
            sending = [pool.submit(load.send, n) for n in range(SIGNALS // PER_REQUEST)]
            try:
                load.reach(0.1, allowing=0.2)
                eventually(lambda: list_cycles(second.home), 200)
                load.reach(0.3, allowing=0.6)
                doomed.process.kill()
                load.reach(0.65, allowing=0.95)
                database.crash()
                load.allowed = SIGNALS
                eventually(lambda: 503 in load.outcomes)
                database.start()
                load.reach(1, allowing=1)
            finally:
                load.is_over = True
            assert [sent.result() for sent in sending]
            restarted = now()
            httpx2.post(f"{survivor.url}/v1/signals", json=execution(0)).raise_for_status()
            eventually(lambda: list_cycles(second.home)[0].as_of > restarted, 200)
        run_cycle(first.home)

        stored = [each.signal for each in list_signals(second.home, limit=None)]
        loaded = [signal.run_id for signal in stored if str(signal.run_id).startswith("load-")]
        assert sorted(loaded) == sorted(load.acknowledged)
        assert len(set(loaded)) == SIGNALS
        assert set(load.outcomes) == {202, 503, "unreachable"}
        entries = second.entries()
        assert sorted(entry.dimension for entry in entries) == ["environment_blockers", "tsg_gap"]
        assert Counter(p.entry_id for p in list_proposals(second.home)) == {
            e.entry_id: 1 for e in entries
        }
        assert [signal.signal_type for signal in stored].count("partnership") == 2
        assert "Traceback" not in doomed.log + survivor.log
        record_property("answers", dict(Counter(load.outcomes)))
        first.close()
        second.close()
