"""A stored signal is a duplicate when it is read again, whatever masking has learnt since."""

import json
from functools import partial

import pytest

from signalbox.model.time import now
from signalbox.signals import remasking
from signalbox.signals.intake import take_in_values
from signalbox.signals.parse import arrival as arrival_module
from signalbox.signals.parse.canonical import canonical
from signalbox.store import intake
from tests.signals.reading import arrive

KEY = "Vq7mPz2Lw9xKd4Rt"
NOW_MASKED, NOW_KEPT, ALWAYS_MASKED = f"API key: {KEY}", "Missing secret: `NPM_TOKEN`", f"pwd={KEY}"


def noting(note, **fields):
    return {"timestamp": "2026-04-01", "run_id": "r1", "patterns": {"tsg_gap": note}} | fields


# Each id was made by the first release.
RELEASED = [
    ("5a40172caac0c3f96fb9c6c0", noting("No rollback docs")),
    ("40de00346e08f78fb472c99e", noting(NOW_MASKED)),
    ("6f58930fe3016af2b4bb1a69", noting(NOW_KEPT)),
    ("cc4807b11ce48973685f1896", noting([ALWAYS_MASKED, NOW_KEPT, NOW_KEPT.replace("NPM", "GH")])),
    (
        "92fc2ecc3b7b9b4d5d7aa3f4",
        noting("x", env={"token": "}", "API key": KEY}, agent_name="max_token=4096"),
    ),
    (
        "4a570258f751015e25888fc9",
        noting("x", self_assessment={"note": NOW_MASKED, "dp.pt." + KEY * 3: 4}),
    ),
    ("785582aca247047da0a9497b", noting(NOW_KEPT, timestamp_inferred=True)),
    (
        "4fd75db64164440513211863",
        {"signal_type": "blocked", "escalation": {"reason": NOW_MASKED, "attempted": NOW_KEPT}},
    ),
    ("aee290cd14f9de7226879a11", {"type": "learning", "message": f"ENV DB_PASSWORD {KEY}"}),
]


def test_an_id_without_a_secret_is_the_one_that_was_released():
    signal_id, record = RELEASED[0]
    assert arrive(record)[0].signal_id == signal_id


def test_an_id_tells_nothing_of_a_secret():
    first, second = (arrive(noting(f"API key: {key}"))[0] for key in (KEY, KEY[::-1]))
    assert (first.signal_id, KEY in first.body) == (second.signal_id, False)


def test_what_is_stored_follows_the_present_masking():
    stored = json.loads(arrive(noting([NOW_MASKED, NOW_KEPT]))[0].body)
    assert stored["patterns"]["tsg_gap"] == ["API key: [secret]", NOW_KEPT]


@pytest.mark.parametrize(("signal_id", "record"), RELEASED)
def test_a_signal_that_is_stored_under_a_released_id_is_not_taken_in_again(
    any_box, signal_id, record
):
    arrival, _ = arrive(record)
    assert KEY not in arrival.body
    with any_box.home.store.write() as db:
        intake.add_signals(db, [arrival._replace(signal_id=signal_id)], now())
    result = take_in_values(any_box.home, [record], "again")
    assert (result.accepted, result.duplicate) == (0, 1)


def test_nor_is_one_after_a_later_change_to_masking(box, monkeypatch):
    def stricter(value, _name=""):
        return json.loads(json.dumps(value).replace("rollback", "[secret]"))

    undated = {"run_id": "r2", "patterns": {"tsg_gap": "No rollback plan"}}
    assert take_in_values(box.home, [RELEASED[0][1], undated], "first").accepted == 2
    monkeypatch.setattr(arrival_module, "canonical", partial(canonical, mask=stricter))
    monkeypatch.setattr(remasking, "RULES_VERSION", "later")
    result = take_in_values(box.home, [RELEASED[0][1], undated, noting("Other")], "again")
    assert (result.accepted, result.duplicate) == (1, 2)
