import json
import random
from concurrent.futures import ThreadPoolExecutor
from types import MappingProxyType

import pytest
from sqlalchemy import delete, select

from signalbox.signals import batches
from signalbox.signals.intake import store_own, take_in_bytes, take_in_paths, take_in_values
from signalbox.store import bulk, sources
from signalbox.store.tables.notes import notes, texts
from signalbox.store.tables.signals import escalations, runs, signals
from tests.support.intake import TABLES, contents, rows
from tests.support.signals import at, escalation, execution, outcome

SECRET = "ghp_" + "aB3dE6gH9" * 4
UNDATED = {"timestamp": None}
STORY = [
    execution(1, "Deploy", "r", 2, tsg_gap="No docs") | {"usage": {"tokens_in": 5}},
    escalation(2, None, "r", severity="high") | {"session_id": "s", "agent_name": "helper"},
    execution(3, None, "r", 5, tsg_gap="No docs", mood="Fine") | {"subtype": "done"},
    execution(3, None, "r", 4) | {"agent_name": None, "usage": {"tokens_in": 7, "tokens_out": 2}},
    outcome(2, "r", 4) | {"skill_used": "review", "patterns": {"tsg_gap": "A rater's note"}},
    outcome(0, "r", 0) | UNDATED | {"continuation": {"recovery_rating": "3"}},
    outcome(1, "other", 3),
    {"type": "learning", "message": "Pin it", "timestamp": at(1).isoformat()},
]


def test_a_run_adds_up_its_signals(any_box):
    assert any_box.send(STORY).accepted == len(STORY)
    other, run = rows(any_box.home, runs)
    assert (other.run_id, other.quality, other.last_at, other.agent) == ("other", 3, None, None)
    assert (run.first_at, run.last_at, run.done_at) == (at(1), at(3), at(3))
    assert (run.skill, run.agent, run.confidence) == ("deploy", "builder", 5)
    assert (run.quality, run.quality_at, run.recovery) == (0, at(3), 3)
    assert (run.tokens, run.session_id) == (9, "s")
    [text] = rows(any_box.home, texts)
    assert (text.text, text.first_seen, text.last_seen) == ("No docs", at(1), at(3))
    noted = {(note.skill, note.occurred_at, note.pending) for note in rows(any_box.home, notes)}
    assert noted == {("deploy", at(1), True), (None, at(3), True)}
    [raised] = rows(any_box.home, escalations)
    assert (raised.urgency, raised.cause) == ("high", "Two plans conflict")


def test_order_batches_and_repeats_change_nothing(any_box):
    any_box.send(STORY)
    expected = contents(any_box.home)
    for seed in range(6):
        with any_box.home.store.write() as db:
            for table in TABLES:
                db.execute(delete(table))
        shuffled = random.Random(seed).sample(STORY * 2, len(STORY) * 2)
        size = 1 + seed % 3
        sent = [any_box.send(shuffled[n : n + size]) for n in range(0, len(shuffled), size)]
        assert sum(r.accepted for r in sent) == sum(r.duplicate for r in sent) == len(STORY)
        assert contents(any_box.home) == expected


def test_concurrent_writers_store_each_signal_once(any_box, monkeypatch):
    monkeypatch.setattr(batches, "_SMALLEST_BATCH", 20)
    load = [execution(n / 99, run_id=f"r{n % 30}", tsg_gap=f"Gap {n % 7}") for n in range(90)]
    load += [outcome(0, f"r{n}", 3) | UNDATED for n in range(30)]
    home = any_box.home

    def send(seed):
        return take_in_values(home, random.Random(seed).sample(load, len(load)), "test").accepted

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(send, range(4))) == len(load)
    assert len(rows(home, notes)) == 90
    assert [run.quality_at for run in rows(home, runs)] == [run.last_at for run in rows(home, runs)]


def test_a_repeat_by_any_door_is_a_duplicate(box):
    signal = {"patterns": {"tsg_gap": "No docs"}}
    results = [
        take_in_paths(box.home, [box.write("desks/a/.signals/2026-03-02.json", signal)]),
        take_in_bytes(box.home, json.dumps(signal, indent=1).encode("utf-16"), "http"),
        take_in_values(box.home, [MappingProxyType(signal)], "mcp"),
    ]
    assert [(r.accepted, r.duplicate) for r in results] == [(1, 0), (0, 1), (0, 1)]


def test_an_agent_is_a_skill_only_by_the_setting(box):
    box.send([execution(1, None, "a")])
    assert [run.skill for run in rows(box.home, runs)] == [None]
    box.configure('skill_from = "agent_name"')
    box.send([execution(1, None, "b") | {"agent_name": "Packer"}, execution(1, "deploy", "c")])
    assert [run.skill for run in rows(box.home, runs)] == ["builder", "packer", "deploy"]


def test_an_own_signal_is_stored_once_and_makes_no_run(any_home):
    signal = {"signal_type": "partnership", "run_id": "p", "timestamp": at(1)}
    with any_home.store.write() as db:
        assert [store_own(db, signal), store_own(db, signal)] == [True, False]
        assert db.scalars(select(signals.c.own)).all() == [True]
    assert rows(any_home, runs) == []


def test_odd_values_are_stored_on_any_database(any_box):
    long = random.Random(0).randbytes(5000).hex()
    odd = {"run_id": long, "session_id": long, "big": 10**30, "usage": {"tokens_in": 10**12}}
    result = any_box.send([execution(1, tsg_gap="a\0b\ud800") | odd, execution(1, confidence=3.5)])
    assert result.accepted == 2
    assert [text.text for text in rows(any_box.home, texts)] == ["a�b�"]


def test_a_value_that_is_not_json_stops_no_other(box):
    circular = {}
    circular["self"] = circular
    result = box.send([circular, execution(1)])
    assert (result.accepted, [r.source for r in result.rejected]) == (1, ["test:1"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_no_secret_reaches_the_disk(box, encoding):
    lines = [
        json.dumps(execution(1, tsg_gap=f"Used {SECRET}") | {"env": {"password": "hunter"}}),
        json.dumps({"type": "learning", "message": SECRET}),
        '{"password": "hunter", "cut": "' + "x " * 125 + SECRET,
        json.dumps({"not_a_signal": SECRET.replace("ghp", "GHP")}).replace("GHP", "\\u0067hp"),
    ]
    result = take_in_bytes(box.home, "\n".join(lines).encode(encoding), f"{SECRET}.jsonl")
    assert (result.accepted, len(result.rejected)) == (2, 2)
    stored = b"".join(file.read_bytes() for file in box.path.rglob("*") if file.is_file())
    assert b"Used [secret]" in stored
    assert SECRET[4:12].encode() not in stored
    assert b"hunter" not in stored


def test_a_later_upload_of_the_same_name_hides_no_rejection(any_home):
    good = json.dumps(execution(1)).encode()
    for source in ("http", "mine.json"):
        assert take_in_bytes(any_home, good[:-1], source).newly_rejected == 1
        take_in_bytes(any_home, good, source)
    with any_home.store.read() as db:
        assert [r.source for r in sources.rejections(db)] == ["mine.json:1", "http:1"]


def test_a_flood_of_bad_records_is_counted_and_not_stored(any_home, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_LISTED", 2)
    monkeypatch.setattr(sources, "_KEPT_WITHOUT_A_FILE", 4)
    for source in ("first", "second"):
        result = take_in_values(any_home, [{}] * 7 + [execution(1, confidence=9)] * 5, source)
    assert result.rejected[2].reason.startswith("5 more records")
    assert result.warnings[2].message.startswith("3 more warnings")
    with any_home.store.read() as db:
        assert sources.count_rejections(db) == 4


@pytest.mark.parametrize(("projects", "stored"), [(["a"], ["a", "a"]), (["a", "b"], ["a"])])
def test_a_sender_can_be_held_to_its_projects(home, projects, stored):
    values = [execution(1) | {"Project": name} for name in ("a", "other", None)]
    result = take_in_values(home, values, "http", projects=projects)
    assert [run.project for run in rows(home, runs)] == stored
    assert len(result.rejected) == 3 - len(stored)
    with home.store.read() as db:
        assert sources.rejections(db) == []


def test_a_large_batch_gives_back_the_cache_that_it_borrowed(home):
    with home.store.write() as db:

        def cache_kib():
            return -db.exec_driver_sql("PRAGMA cache_size").scalar_one()

        usual = cache_kib()
        with bulk.room_for(db, 50_000):
            assert cache_kib() > usual
        assert cache_kib() == usual
