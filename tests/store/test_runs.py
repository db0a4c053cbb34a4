import random
from collections import Counter

import pytest

from signalbox.model.run import since
from signalbox.store import runs
from tests.support.signals import at, escalation, execution


@pytest.mark.parametrize("moment", [None, at(1), at(5)])
def test_tallied_confidences_are_those_of_the_runs_in_the_window(any_box, moment):
    rng, skills = random.Random(0), ["deploy", "docs", "other", None]
    for _ in range(200):
        day, skill, run_id = rng.uniform(0, 10), rng.choice(skills), f"r{rng.randrange(80)}"
        scored = execution(day, skill, run_id, rng.randint(1, 5))
        any_box.send([scored if rng.random() < 0.7 else escalation(day, skill, run_id)])
    with any_box.home.store.read() as db:
        tallied = runs.confidences(db, skills[:2], at(3), at(7), since=moment)
        listed = runs.in_window(db, at(3), at(7))
    listed = since(listed, moment) if moment else listed
    assert tallied == {
        skill: Counter(run.confidence for run in listed if run.skill == skill and run.confidence)
        for skill in skills[:2]
    }
