"""Measures `scan` beside a `json.loads` pass: `python -m benchmarks.scan [FOLDER…] [--tenfold]`.

The transcripts in the folders, or else the demo's, are copied under fresh ids until there is
enough, and padded to what real ones hold for each call. Times are those of whole processes.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from signalbox.admin.demo import sessions
from signalbox.model.time import now
from signalbox.transcripts.files import transcripts_under
from signalbox.transcripts.reader import read_transcript

BYTES_A_CALL = 18_000
ROUNDS = 3
BASELINE = """
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with path.open(encoding="utf-8") as file:
        for line in file:
            json.loads(line)
"""
_ID = re.compile(r'("(?:uuid|id|sessionId|tool_use_id|call_id|toolCallId)": ?")([^"]+")')
_SOURCE = "".join(path.read_text() for path in sorted(Path(json.__file__).parent.glob("*.py")))


class Measured(NamedTuple):
    seconds: float
    peak_megabytes: float
    until_first_line: float
    """A scan prints its failures before it groups people's requests."""


def padded(path: Path, rng: random.Random) -> Iterator[str]:
    """Source code stands in for the file contents that real results carry beside their text."""
    transcript = read_transcript(path)
    calls = len(transcript.calls) if transcript else 0
    missing = max(BYTES_A_CALL - path.stat().st_size // max(calls, 1), 0)
    for line in path.read_text(encoding="utf-8").splitlines():
        record: dict[str, Any] = json.loads(line)
        if any(sign in line for sign in ('"tool_result"', '_call_output"', '.execution_complete"')):
            start = rng.randrange(len(_SOURCE) - missing)
            record["fileContent"] = _SOURCE[start : start + missing]
        yield json.dumps(record, ensure_ascii=False) + "\n"


def write_transcripts(originals: list[Path], folder: Path, megabytes: int) -> None:
    rng, size = random.Random(0), 0
    folder.mkdir()
    for copy in count():
        for number, path in enumerate(rng.sample(originals, len(originals))):
            text = _ID.sub(rf"\g<1>{copy}-\2", "".join(padded(path, rng)))
            size += (folder / f"{copy}-{number}.jsonl").write_bytes(text.encode())
            if size >= megabytes * 10**6:
                return


def demo_sessions(scratch: Path) -> Path:
    return sessions.deliver(scratch, now() - timedelta(days=100), now())


def measure(*command: str | Path) -> Measured:
    started = time.perf_counter()
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    process = subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=unbuffered
    )
    assert process.stdout
    process.stdout.readline()
    first_line = time.perf_counter() - started
    process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed.")
    return Measured(time.perf_counter() - started, usage.ru_maxrss / 1024, first_line)


def rounds(folder: Path, scratch: Path, times: int) -> list[Measured]:
    """The medians of the baseline, a first scan and a second, which take turns."""
    taken = []
    for _ in range(times):
        home = Path(tempfile.mkdtemp(dir=scratch))
        (home / "AGENTS.md").write_text("# Working here\n")
        signalbox = Path(sys.executable).with_name("signalbox")
        scan = (signalbox, "--home", home, "scan", folder)
        taken.append(
            [measure(sys.executable, "-c", BASELINE, folder), measure(*scan), measure(*scan)]
        )
    return [
        Measured(*map(statistics.median, zip(*each, strict=True)))
        for each in zip(*taken, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--megabytes", type=int, default=300)
    parser.add_argument("--tenfold", action="store_true", help="also scan ten times as much")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        found = transcripts_under(args.folders or [demo_sessions(scratch)])
        # The baseline parses lines, which leaves out documents such as OpenCode's exports.
        originals = [path for path in found if path.read_bytes().startswith(b'{"')]
        write_transcripts(originals, scratch / "once", args.megabytes)
        baseline, first, again = rounds(scratch / "once", scratch, ROUNDS)
        print(f"json.loads of {args.megabytes} MB: {baseline.seconds:.2f} s")
        ratio = first.until_first_line / baseline.seconds
        print(f"Failures printed: {first.until_first_line:.2f} s, {ratio:.1f} times that")
        ratio = first.seconds / baseline.seconds
        print(
            f"First scan: {first.seconds:.2f} s, {ratio:.1f} times that, "
            f"{first.peak_megabytes:.0f} MB"
        )
        print(
            f"Nothing new: {again.seconds:.2f} s, {again.seconds / first.seconds:.2f} of the first"
        )
        if args.tenfold:
            write_transcripts(originals, scratch / "tenfold", 10 * args.megabytes)
            _, more, _ = rounds(scratch / "tenfold", scratch, 1)
            ratio = more.seconds / first.seconds
            print(
                f"Ten times as much: {more.seconds:.1f} s, {ratio:.1f} times, "
                f"{more.peak_megabytes:.0f} MB"
            )


if __name__ == "__main__":
    main()
