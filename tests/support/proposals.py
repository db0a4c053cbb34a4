"""A skill, and the steps that tests of proposals begin with. Model-written."""

import shutil

from signalbox.proposals.review import actions as actions
from signalbox.proposals.review.queries import list_proposals
from tests.support.box import TESTER
from tests.support.signals import DOCKER_DOWN, KEY_ROTATION, at, noting

PATH = ".claude/skills/deploy/SKILL.md"
SKILL = """\
---
name: deploy
description: Release a service.
metadata:
  owner: "@kit"
---

# Deploy

Build the image.

Push it.

Watch the rollout.
"""


def only(box):
    [proposal] = list_proposals(box.home)
    return proposal


def draft_change(box):
    box.run(2, noting(1, KEY_ROTATION[:3]))
    return only(box)


def draft_issue(box):
    box.run(2, noting(1, DOCKER_DOWN[:1] * 3, "environment_blockers"))
    return only(box)


def approve(box, proposal, day=3):
    return actions.approve(
        box.home, proposal.proposal_id, actor=TESTER, at=at(day), seen_version=proposal.version
    )


def announced(box):
    """What each partnership signal said had been done, oldest first."""
    signals = box.json("signals", "list", "--type", "partnership")
    return [signal["action_taken"] for signal in reversed(signals)]


def lose_database(box):
    box.close()
    shutil.rmtree(box.path / ".signalbox")


def lessons(day, messages):
    return [{"type": "learning", "message": m, "timestamp": at(day).isoformat()} for m in messages]
