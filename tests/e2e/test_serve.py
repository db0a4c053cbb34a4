import os
import signal
import subprocess
import sys

import httpx2
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from signalbox.model.time import now
from tests.support.serving import Server, eventually
from tests.support.signals import KEY_ROTATION, execution


def today(text):
    return execution(0, tsg_gap=text) | {"timestamp": now().isoformat()}


@pytest.mark.slow
def test_one_port_watches_takes_posts_runs_cycles_and_stops_cleanly(box):
    box.configure('server.cycle_after = "1s"')
    box.write("desks/a/.signals/1.json", today(KEY_ROTATION[0]))
    with Server(box.path, box.path / "desks") as server, httpx2.Client(base_url=server.url) as http:
        assert (box.path / ".signalbox/server").read_text() == server.url
        assert "img-src" in http.get("/patterns").headers["Content-Security-Policy"]
        assert http.get("/api/unknown").status_code == 404
        foreign = {"Origin": "https://other.example"}
        assert http.post("/v1/signals", json=today("no"), headers=foreign).status_code == 403
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", origin="http://localhost:3000")

        eventually(lambda: http.get("/v1/signals").json()["items"])
        box.write("desks/new/.signals/2.json", today(KEY_ROTATION[1]))
        eventually(lambda: len(http.get("/v1/signals").json()["items"]) == 2, seconds=20)
        assert http.post("/v1/signals", json=today(KEY_ROTATION[2])).status_code == 202
        eventually(box.entries)

        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(30) == 0
    assert not (box.path / ".signalbox/server").exists()
    assert "Traceback" not in server.log


def test_a_cycle_ends_when_its_server_is_gone(box):
    # A settings file that never finishes loading stands for a long cycle.
    os.mkfifo(box.path / "signalbox.toml")
    command = [sys.executable, "-m", "signalbox.server.cycle_process", box.path]
    assert subprocess.run(command, stdin=subprocess.PIPE, timeout=60).returncode == 1


def test_secrets_are_masked_in_every_log_line_and_traceback():
    script = """
import logging, sys
from signalbox.server.log import start_logging
start_logging()
try:
    raise ValueError(sys.argv[1])
except ValueError:
    logging.getLogger("any.library").exception("failed with %s", sys.argv[1])
"""
    secret = "sbx_" + "0a1b" * 12
    log = subprocess.run(
        [sys.executable, "-c", script, secret], capture_output=True, text=True
    ).stderr
    assert (log.count("[secret]"), secret in log) == (2, False)
