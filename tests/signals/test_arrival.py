import json

import pytest

from signalbox.model.signal import Signal, run_key
from tests.signals.reading import NOW, arrive

SIGNAL = {
    "signal_type": "execution",
    "run_id": "7",
    "timestamp": "2026-04-02T00:00:00Z",
    "skill_used": "deploy",
    "self_assessment": {"confidence": 3, "accuracy": 4},
    "patterns": {"tsg_gap": "No docs"},
    "extra": {"a": 1, "b": 2},
}


def identity(record, **origin):
    return arrive(record, **origin)[0].signal_id


def test_identity_is_fixed_since_stores_hold_it():
    assert identity(SIGNAL) == "45fa52c88ff09ff986be2ed4"


def test_another_spelling_is_the_same_signal():
    respelled = {
        "extra": {"b": 2.0, "a": 1},
        "Patterns": {"tsgGap": ["No docs "], "skill_gap": "none"},
        "selfAssessment": {"accuracy": "4/5", "confidence": 3.0},
        "skill": "Deploy",
        "emitted_at": 1775088000,
        "runId": 7,
        "reason": None,
    }
    assert identity(respelled) == identity(SIGNAL)


@pytest.mark.parametrize(
    "change",
    [{"subtype": "done"}, {"run_id": "8"}, {"extra": {}}, {"intent": 9}, {"timestamp": None}],
    ids=str,
)
def test_anything_else_that_it_says_makes_another_signal(change):
    assert identity(SIGNAL | change) != identity(SIGNAL)


def test_what_is_inferred_fills_gaps_and_stays_out_of_identity():
    bare, earlier = {"patterns": {"tsg_gap": "No docs"}}, NOW.replace(month=5)
    here, there = arrive(bare)[0], arrive(bare, time=earlier, desk="billing")[0]
    assert (here.signal_id, here.run_key) == (there.signal_id, there.run_key)
    signal = Signal.model_validate_json(there.body)
    assert (signal.run_id, signal.agent_name) == (None, "billing")
    assert (signal.timestamp, signal.timestamp_inferred) == (earlier, True)


@pytest.mark.parametrize(
    "record", [SIGNAL | {"usage": {"tokens_in": 1}}, {"patterns": {}, "intent": 9}]
)
def test_an_exported_signal_is_the_same_signal(record):
    exported = Signal.model_validate_json(arrive(record)[0].body).model_dump_json()
    assert identity(json.loads(exported)) == identity(record)


def test_only_an_id_that_may_be_reused_is_scoped_to_its_project():
    made_up = arrive({"patterns": {}})[0].run_id
    for unique in ("ae02e3f3-42e9-43bd-ae7a-19757f5456ed", "01JQ8ZK5V3N7X2M4R6T9W0YBCD", made_up):
        assert run_key(unique, "shop") == run_key(unique) == unique
    for slug in ("stage1", "17", "release-2026-04-02-internationalisation", "x" * 5000):
        assert len({run_key(slug, "shop"), run_key(slug, "blog"), run_key(slug)}) == 3
        assert len(run_key(slug, "shop")) <= 200
