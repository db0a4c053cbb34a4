import pytest

from signalbox import Signalbox, SignalboxError
from tests.support.signals import KEY_ROTATION, noting


def test_the_loop_from_python(tmp_path):
    with Signalbox(tmp_path, actor="ana") as box:
        assert box.add(noting(1, KEY_ROTATION[:3])).accepted == 3
        [pattern] = box.run(as_of="2026-03-03").patterns
        moved = box.move(pattern.entry_id, "acknowledge")
        assert box.entries() == [box.entry(pattern.entry_id)] == [moved]
        assert (moved.status, moved.history[-1].actor) == ("acknowledged", "ana")
        assert box.known("how do I rotate the signing key")[0].entry_id == pattern.entry_id
        assert box.recall("signing key")[0].notebook_id == "patterns"
        assert box.digest("day", as_of="2026-03-03").patterns[0].state == "new"
        for move in ("verify", "finish"):
            with pytest.raises(SignalboxError):
                box.move(pattern.entry_id, move)


def test_a_hands_up_and_its_answer(tmp_path):
    with Signalbox(tmp_path) as box:
        run_id = box.signal("hands-up", "Two plans conflict", desk="planner", severity="high")
        [waiting] = box.escalations()
        assert (waiting.run_id, waiting.severity) == (run_id, "high")
        box.answer(run_id, "Take the first")
        assert (box.escalations(), box.signals()[0].agent_name) == ([], "planner")
