"""`approve` is killed before its nth step. Set KILL_EVERYWHERE=1 to try every step."""

import os
import shutil
import signal
import subprocess
import sys

from tests.support.git_repository import Git
from tests.support.proposals import PATH, SKILL, announced, draft_change, only
from tests.support.signals import at

# A step is a git command, a commit to the database, or a file put in its place.
DOOMED = """
import atexit, os, signal, sys
from sqlalchemy import Engine, event
from signalbox.cli.app import main

last, steps = int(sys.argv.pop(1)), []

def step(name):
    steps.append(name)
    if len(steps) == last:
        os.kill(os.getpid(), signal.SIGKILL)

def audit(name, args):
    if name == "subprocess.Popen":
        step("branch" if "update-ref" in args[1] else "git")
    elif name == "os.rename" and "__pycache__" not in str(args[0]):
        step("file")

sys.addaudithook(audit)
event.listen(Engine, "commit", lambda _: step("commit"))
atexit.register(lambda: print(*steps, file=sys.stderr))
main()
"""


def test_a_killed_approval_and_a_rerun_equal_an_undisturbed_one(box, tmp_path):
    git = Git.init(box.path, {PATH: SKILL})
    approval = ["proposals", "approve", draft_change(box).proposal_id, "--yes", "--at", str(at(3))]
    box.close()
    shutil.copytree(box.path, tmp_path / "drafted")

    def approve_until(step):
        box.close()
        shutil.rmtree(box.path)
        shutil.copytree(tmp_path / "drafted", box.path)
        command = [sys.executable, "-c", DOOMED, str(step), "--home", box.path, *approval]
        return subprocess.run(command, capture_output=True, text=True)

    def outcome():
        files = {path.name: path.read_text() for path in box.path.glob("registry/*.yaml")}
        return git("for-each-ref"), only(box), box.entry(), announced(box), files

    steps = approve_until(0).stderr.split()
    undisturbed = outcome()
    assert only(box).state == "open"
    branch, file = steps.index("branch") + 1, steps.index("file") + 1
    everywhere = os.environ.get("KILL_EVERYWHERE") and range(1, len(steps) + 1)
    for step in everywhere or (branch, branch + 1, file):
        assert approve_until(step).returncode == -signal.SIGKILL
        box.json(*approval)
        assert outcome() == undisturbed, f"killed before step {step} of {steps}"
