"""A command that is killed and run again leaves what an undisturbed one leaves."""

import pytest

from tests.support.git_repository import Git
from tests.support.intake import as_lines, contents
from tests.support.killing import assert_a_rerun_mends_any_kill
from tests.support.proposals import PATH, SKILL, draft_change, only
from tests.support.signals import (
    DOCKER_DOWN,
    FIXED_SINCE,
    KEY_ROTATION,
    UNRELATED,
    at,
    escalation,
    execution,
    noting,
    outcome,
    scoring,
)

pytestmark = pytest.mark.slow


def test_ingest(box):
    for file in range(6):
        load = [execution(n, run_id=f"r{n}", tsg_gap=f"Gap {file}") for n in range(25)]
        load += [escalation(file, run_id="r1"), outcome(0, f"r{file}", 3) | {"timestamp": None}]
        box.write(f"in/{file}.jsonl", as_lines(load) + "oops\n")
    box.entries()

    def stored():
        return contents(box.home), box.json("ingest", box.path / "in", code=3)["rejected"]

    assert_a_rerun_mends_any_kill(box, ["ingest", box.path / "in"], stored)
    assert len(box.json("signals", "list", "--limit", "1000")) == 6 * 27


def test_run(box):
    box.run(-9, noting(-10, [FIXED_SINCE] * 3, "skill_gap"))
    box.move("start", -9)
    box.move("complete", -8)
    load = noting(1, KEY_ROTATION + UNRELATED) + noting(2, DOCKER_DOWN, "environment_blockers")
    path = box.write("in.jsonl", as_lines(load + scoring(3, [2] * 5, "migrate")))
    assert_a_rerun_mends_any_kill(box, ["run", path, "--as-of", at(4)], box.snapshot, ["file"])
    assert [entry.status for entry in box.entries()] == ["resolved", *["detected"] * 3]


def test_approve(box):
    git = Git.init(box.path, {PATH: SKILL})
    approval = ["proposals", "approve", draft_change(box).proposal_id, "--yes", "--at", at(3)]

    def published():
        return git("for-each-ref"), only(box), box.snapshot()

    assert_a_rerun_mends_any_kill(box, approval, published, ["branch"])
    assert only(box).state == "open"
