"""Times Overview and Sessions on ten times as much: `python -m benchmarks.session_pages`.

A time is the processor time of one drawing on the server, as the median of five. A session's
timeline is timed both when its transcript must be read, and when it was read a moment before.
The last row is what a person waits for in Chromium, from their click until the timeline shows.
"""

import json
import logging
import os
import random
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from playwright.sync_api import sync_playwright
from streamlit.testing.v1 import AppTest

from signalbox.dashboard import links
from signalbox.home import Home
from signalbox.model.time import now
from signalbox.scan.run import scan
from signalbox.transcripts.files import transcripts_to_scan

ROUNDS = 5
_A_DAY = 10  # Sessions, so that a larger store has a longer history.
_OUTPUT = "src/cart.ts:12: export function total(items: Item[]): number {\n" * 8


def records(name: str, calls: int, start: datetime, rng: random.Random) -> Iterator[object]:
    def line(role: str, step: int, content: object, **more: object) -> object:
        at = (start + timedelta(seconds=step)).isoformat()
        where = {"sessionId": name, "uuid": f"{name}-{role}-{step}", "timestamp": at}
        return {"type": role, **where, "message": {"role": role, "content": content, **more}}

    yield line("user", 0, f"<command-name>/skill-{rng.randrange(8)}</command-name>")
    usage = {"input_tokens": 9, "output_tokens": 200, "cache_read_input_tokens": 50_000}
    for step in range(1, calls + 1):
        script, fails = f"task-{rng.choice('abcde')}", rng.random() < 0.05
        given = {"command": f"npm run {script}" if fails else f"grep -rn item{step} src"}
        use = {"type": "tool_use", "id": f"{name}-{step}", "name": "Bash", "input": given}
        blocks = [use] if step % 4 else [{"type": "text", "text": "Now for the next part."}, use]
        yield line("assistant", step, blocks, id=f"{name}-{step}", usage=usage)
        said = f'Exit code 1\nnpm error Missing script: "{script}"' if fails else _OUTPUT
        result = {"type": "tool_result", "tool_use_id": use["id"], "content": said}
        yield line("user", step, [result | {"is_error": fails}])


def build(folder: Path, calls: list[int]) -> Path:
    """Scan one session for each number of calls."""
    rng, store = random.Random(0), folder / "transcripts"
    store.mkdir(parents=True)
    for number, count in enumerate(calls):
        start = now() - timedelta(days=1 + number / _A_DAY)
        lines = (json.dumps(record) + "\n" for record in records(f"s{number}", count, start, rng))
        (store / f"s{number}.jsonl").write_text("".join(lines))
    (folder / "CLAUDE.md").write_text("# Working here\n")
    scan(Home.open(folder), transcripts_to_scan([store], folder))
    return folder


def compare(label: str, name: str, *cases: tuple[Path, str], reread: bool = False) -> None:
    """Each case is a home and a session's id. They take turns, so a busy machine slows both."""
    pages = [AppTest.from_file(str(links.file(name)), default_timeout=300) for _ in cases]
    seconds: list[list[float]] = [[] for _ in cases]
    for _round in range(ROUNDS + 1):
        for (home, session), page, taken in zip(cases, pages, seconds, strict=True):
            os.environ["SIGNALBOX_HOME"] = str(home)
            page.query_params["session"] = session
            if reread:
                (home / f"transcripts/{session}.jsonl").touch()
            started = time.process_time()
            page.run()
            taken.append(time.process_time() - started)
            if problems := [*page.exception, *page.error, *page.warning]:
                raise SystemExit(f"{label} failed: {problems[0].value}")
    _report(label, seconds)


def compare_in_a_browser(label: str, home: Path) -> None:
    """Open the home's two sessions in turn from their list, each with its transcript unread."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    program = Path(sys.executable).with_name("signalbox")
    command = [str(program), "--home", str(home), "serve", "--no-cycles", "--port", str(port)]
    server = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    seconds: list[list[float]] = [[], []]
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            time.sleep(8)  # For the server to start.
            page.goto(f"http://127.0.0.1:{port}/sessions?order=tokens")
            for _round, session in product(range(ROUNDS + 1), (0, 1)):
                (home / f"transcripts/s{session}.jsonl").touch()
                page.get_by_test_id("stDataFrame").wait_for()
                page.wait_for_timeout(1_000)
                row = page.get_by_test_id("stDataFrame").bounding_box()
                assert row
                started = time.perf_counter()
                page.mouse.click(row["x"] + 16, row["y"] + 87 - 35 * session)
                page.wait_for_function("document.querySelector('.timeline')")
                seconds[session].append(time.perf_counter() - started)
                page.wait_for_timeout(1_000)
                page.get_by_role("button", name="All sessions").click()
    finally:
        server.terminate()
    _report(label, seconds)


def _report(label: str, seconds: list[list[float]]) -> None:
    small, large = (statistics.median(taken[1:]) for taken in seconds)
    print(f"{label:48}{small:>8.3f} s{large:>8.3f} s{large / small:>8.1f}", flush=True)


def main() -> None:
    logging.disable(logging.WARNING)  # Streamlit warns of every call made outside a server.
    with tempfile.TemporaryDirectory() as scratch:
        stores = [(build(Path(scratch, str(n)), [20] * n), "") for n in (300, 3_000)]
        compare("Overview, 300 and 3,000 transcripts", "overview", *stores)
        compare("Sessions, 300 and 3,000 transcripts", "sessions", *stores)
        home = build(Path(scratch, "long"), [50, 5_000])
        both = ((home, "s0"), (home, "s1"))
        compare("A session of 50 and 5,000 calls, first read", "sessions", *both, reread=True)
        compare("The same, drawn again", "sessions", *both)
        compare_in_a_browser("The same, first read, in Chromium", home)


if __name__ == "__main__":
    main()
