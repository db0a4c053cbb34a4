import threading
from datetime import timedelta

import pytest

from signalbox.errors import (
    ForbiddenMoveError,
    InvalidInputError,
    NotAllowedError,
    NotFoundError,
    SignalboxError,
    StaleViewError,
)
from signalbox.inbox import escalation_actions as act
from signalbox.inbox.escalation_queries import (
    closed_escalations,
    get_escalation,
    open_escalations,
)
from signalbox.inbox.wait_for_answer import wait_for_answer
from signalbox.model.actor import Actor, Role
from signalbox.model.escalation import queued_cause
from signalbox.model.time import now
from signalbox.server.answers import WaitingAgent
from tests.support.box import TESTER
from tests.support.signals import at, escalation, execution

OTHER = Actor("other", Role.OPERATOR)


def queue(home, **options):
    return [item.run_id for item in open_escalations(home, **options).items]


def done(day, run_id):
    return execution(day, run_id=run_id) | {"subtype": "done"}


def test_the_order_is_severity_then_subtype_then_longest_waiting(any_box):
    any_box.send(
        [
            escalation(1, run_id="low", severity="low"),
            escalation(2, run_id="plain", subtype=None),
            escalation(4, run_id="newer", severity="medium"),
            escalation(3, run_id="older", subtype="blocked"),
            escalation(5, run_id="high", severity="high", subtype=None),
            escalation(6, run_id="critical", severity="critical"),
        ]
    )
    assert queue(any_box.home) == ["critical", "high", "older", "newer", "plain", "low"]
    assert queue(any_box.home, limit=2, offset=2) == ["older", "newer"]
    assert open_escalations(any_box.home, limit=2).total == 6


@pytest.mark.parametrize("swept", [False, True])
def test_only_its_own_runs_done_at_or_after_it_closes_one(any_box, swept):
    home = any_box.home
    any_box.send([done(3, "later"), done(2, "same"), done(1, "earlier"), done(3, "unrelated")])
    any_box.send([escalation(2, run_id=name) for name in ("later", "same", "earlier", "going")])
    any_box.send([execution(3, run_id="going") | {"subtype": "checkpoint"}])
    if swept:
        act.close_finished(home, at(9))
        assert [closed.run_id for closed in closed_escalations(home)] == ["later", "same"]
    assert sorted(queue(home)) == ["earlier", "going"]
    assert get_escalation(home, "later").state == "done"
    assert sorted(queue(home, as_of=at(2.5))) == ["earlier", "going", "later"]
    assert queue(home, as_of=at(1)) == []


def test_a_page_is_filled_from_behind_a_whole_batch_of_finished_runs(box):
    names = [f"r{n}" for n in range(1000)]
    box.send([escalation(1, run_id=name) for name in names] + [done(2, name) for name in names])
    box.send([escalation(3, run_id="last")])
    page = open_escalations(box.home, limit=1)
    assert ([item.run_id for item in page.items], page.total) == (["last"], 1)


def test_one_dated_ahead_is_not_hidden(box):
    box.send([escalation(1, run_id="ahead", timestamp=(now() + timedelta(hours=5)).isoformat())])
    assert queue(box.home) == ["ahead"]


def test_an_answer_is_owed_to_its_agent_until_delivered(any_box):
    home = any_box.home
    any_box.send([escalation(1, run_id="a", project="shop", session_id="s1")])
    any_box.send([escalation(1, run_id="b", project="blog"), escalation(1, run_id="c")])
    assert queue(home, project="blog") == ["b"]
    act.answer(home, ["a", "b"], " Use plan B \n", actor=TESTER)
    act.resolve(home, ["c"], actor=TESTER)

    assert queue(home) == []
    owed = get_escalation(home, "a")
    assert (owed.answer, owed.closed_by, owed.state) == ("Use plan B", "tester", "answered")
    act.mark_delivered(home, [owed.signal_id])
    assert [bool(get_escalation(home, run).delivered_at) for run in "ab"] == [True, False]


def test_a_secret_in_an_answer_is_not_stored(box):
    box.send([escalation(1, run_id="a")])
    [answered] = act.answer(box.home, ["a"], "Use ghp_" + "a1B2" * 9, actor=TESTER)
    assert answered.answer == "Use [secret]"


def test_a_snoozed_one_returns_after_48_hours_or_when_woken(any_box):
    home = any_box.home
    any_box.send([escalation(1, run_id="a"), escalation(1, run_id="b")])
    act.snooze(home, ["a"], actor=TESTER, at=now() - timedelta(hours=47))
    act.snooze(home, ["b"], actor=TESTER, at=now() - timedelta(hours=49))
    assert (queue(home), queue(home, snoozed=True)) == (["b"], ["a"])
    act.wake(home, ["a"], actor=TESTER)
    assert sorted(queue(home)) == ["a", "b"]


def test_a_claim_is_not_taken_by_accident(box):
    box.send([escalation(1, run_id="a")])
    act.claim(box.home, ["a"], actor=OTHER)
    with pytest.raises(ForbiddenMoveError, match="other has claimed it"):
        act.claim(box.home, ["a"], actor=TESTER)
    assert act.claim(box.home, ["a"], actor=TESTER, take_over=True)[0].claimed_by == "tester"
    assert act.release(box.home, ["a"], actor=TESTER)[0].claimed_by is None


def test_a_refused_action_changes_none_of_several(box):
    home = box.home
    box.send([escalation(1, run_id="a"), escalation(2, run_id="b")])
    seen = {item.signal_id: item.version for item in open_escalations(home).items}
    act.claim(home, ["b"], actor=OTHER)
    with pytest.raises(StaleViewError):
        act.answer(home, seen, "Go", actor=TESTER)
    act.answer(home, ["b"], "Stop", actor=OTHER)
    with pytest.raises(ForbiddenMoveError, match="other already answered"):
        act.answer(home, ["a", "b"], "Go", actor=TESTER)
    with pytest.raises(InvalidInputError, match="empty"):
        act.answer(home, ["a"], " \n", actor=TESTER)
    with pytest.raises(NotAllowedError):
        act.resolve(home, ["a"], actor=Actor("guest", Role.VIEWER))
    assert queue(home) == ["a"]
    assert get_escalation(home, "b").answer == "Stop"


def test_one_is_named_by_its_id_its_start_or_an_unambiguous_run(any_box):
    home = any_box.home
    any_box.send([escalation(1, run_id="stage1", project=name) for name in ("shop", "blog")])
    first = open_escalations(home).items[0]
    assert (
        get_escalation(home, first.signal_id) == first == get_escalation(home, first.signal_id[:12])
    )
    with pytest.raises(InvalidInputError, match="Several projects"):
        get_escalation(home, "stage1")
    for unknown in ("", "%%%%%%%%", "nothing\0"):
        with pytest.raises(NotFoundError):
            get_escalation(home, unknown)


def test_a_resolve_is_taken_back_unless_more_has_happened(any_box):
    home = any_box.home
    any_box.send([escalation(1, run_id="a")])
    resolved = act.resolve(home, ["a"], actor=TESTER)
    act.unresolve(home, resolved, actor=TESTER)
    assert queue(home) == ["a"]
    act.answer(home, ["a"], "Go", actor=OTHER)
    with pytest.raises(StaleViewError):
        act.unresolve(home, resolved, actor=TESTER)
    assert get_escalation(home, "a").state == "answered"


def test_a_resolve_stands_once_its_agent_has_gone(any_box):
    home, agent = any_box.home, WaitingAgent(any_box.home, [], None)
    leavings = {
        "waited": lambda run: wait_for_answer(home, run, 0),
        "mcp": agent.collect,
        "http": agent.look_up,
        "finished": lambda run: any_box.send([done(2, run)]),
    }
    any_box.send([escalation(1, run_id=run) for run in leavings])
    for run, leave in leavings.items():
        resolved = act.resolve(home, [run], actor=TESTER)
        leave(run)
        with pytest.raises(StaleViewError, match=r"no longer waits|since reported done"):
            act.unresolve(home, resolved, actor=TESTER)
        assert get_escalation(home, run).state == "resolved"


def test_a_runs_id_does_not_answer_different_requests_at_once(box):
    box.send([escalation(n, run_id="a", reason=ask) for n, ask in enumerate(["Typo?", "Drop?"])])
    box.send([escalation(n, run_id="again") for n in range(2)])
    with pytest.raises(InvalidInputError, match=r"Drop\?.*Typo\?"):
        act.answer(box.home, ["a"], "Yes", actor=TESTER)
    assert len(act.answer(box.home, ["again"], "Yes", actor=TESTER)) == 2
    assert queue(box.home) == ["a", "a"]


def test_a_finished_run_that_left_a_decision_waits_for_a_person(any_box):
    left = {"escalation": {"blocked_on": "operator decision on the socket limit"}}
    any_box.send([done(1, "left") | left, done(1, "went-on") | left, done(2, "went-on")])
    act.close_finished(any_box.home, at(9))
    assert queue(any_box.home) == ["left"]
    waiting = get_escalation(any_box.home, "left")
    assert (waiting.state, waiting.signal.signal_type) == ("open", "execution")


@pytest.mark.parametrize(
    ("blocked_on", "is_queued"),
    [
        *((said, False) for said in (None, "", "-", "None.", "N/A", "nothing (all merged)")),
        ("none - the work is complete", False),
        ("None — needs operator sign-off", True),
        ("nothing (the tests are not green)", True),
        ("N/A. Someone must rotate the key", True),
        ("No blockers,\nbut please confirm the price", True),
        ("(waiting for legal)", True),
        ("None of the reviewers has access", True),
        ("No credentials for staging", True),
        ("等待批准", True),
    ],
)
def test_blocked_on_nothing_is_not_blocked(blocked_on, is_queued):
    assert bool(queued_cause("execution", "A reason", blocked_on)) == is_queued


def test_waiting_finds_a_fresh_file_and_ends_with_the_answer(box):
    box.write("desks/builder/.signals/one.json", escalation(1, run_id="a"))
    with pytest.raises(SignalboxError, match="still open"):
        wait_for_answer(box.home, "a", 0)
    operator = threading.Timer(0.2, act.answer, (box.home, ["a"], "Go"), {"actor": TESTER})
    operator.start()
    assert wait_for_answer(box.home, "a", 60).answer == "Go"
    operator.join()
    assert get_escalation(box.home, "a").delivered_at
