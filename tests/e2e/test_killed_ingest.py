"""An ingest that is killed and run again stores what an undisturbed one does.

KILLS sets how many moments are tried.
"""

import os
import random
import signal
import subprocess
import sys

import pytest

from signalbox.workflows.intake import take_in_paths
from tests.support.box import Box
from tests.support.intake import as_lines, contents
from tests.support.signals import escalation, execution, outcome

# Counting statements makes each moment repeatable, and puts it inside the work, not the start-up.
DIES_AT_A_STATEMENT = """
import itertools, os, signal, sys
from sqlalchemy import Engine, event
from signalbox.cli.app import main
from signalbox.workflows import receiver

receiver._SMALLEST_BATCH = receiver._LARGEST_BATCH = 10
last, statements = int(sys.argv.pop()), itertools.count()

@event.listens_for(Engine, "after_cursor_execute")
def die(*_):
    if next(statements) == last:
        os.kill(os.getpid(), signal.SIGKILL)

main()
"""


@pytest.mark.parametrize("seed", range(int(os.environ.get("KILLS", "3"))))
def test_killed_and_rerun(box, tmp_path, seed):
    for file in range(6):
        load = [execution(n, run_id=f"r{n}", tsg_gap=f"Gap {file}") for n in range(25)]
        load += [escalation(file, run_id="r1"), outcome(0, f"r{file}", 3) | {"timestamp": None}]
        box.write(f"in/{file}.jsonl", as_lines(load) + "oops\n")
    folder, moment = box.path / "in", random.Random(seed).randrange(10, 130)
    expected = take_in_paths(box.home, [folder])
    killed = Box(tmp_path / "killed")
    home = killed.home

    command = [sys.executable, "-c", DIES_AT_A_STATEMENT, "ingest", folder, "--home", killed.path]
    assert subprocess.run([*command, str(moment)]).returncode == -signal.SIGKILL

    rerun = take_in_paths(home, [folder])
    assert {r.source for r in rerun.rejected} == {r.source for r in expected.rejected}
    assert contents(home) == contents(box.home)
    killed.close()
