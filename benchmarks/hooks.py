"""Times the hook beside a bare Python start: `python benchmarks/hooks.py [--turns N]`.

Each round runs every command once, in turn, and the medians are compared. No server runs.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, islice
from pathlib import Path

from filelock import FileLock

from signalbox.lookup.items import HISTORY
from signalbox.model.recall import NewItem
from signalbox.model.time import now
from signalbox.store import items
from signalbox.workflows.home import Home

ROUNDS = 21
STOP_LIMIT, PROMPT_LIMIT = 4, 15
# Zipf's law over 30,000 words: the commonest is in nearly every turn, as "file" or "test" are.
WORDS = [f"word{rank}" for rank in range(30_000)]
WEIGHTS = list(accumulate(1 / (rank + 1) for rank in range(len(WORDS))))


def texts(seed: int, words: int) -> Iterator[str]:
    rng = random.Random(seed)
    while True:
        yield " ".join(rng.choices(WORDS, cum_weights=WEIGHTS, k=words))


def write_transcript(path: Path, size: int) -> Path:
    with path.open("w") as file:
        for number, text in enumerate(texts(0, 500)):
            message = {"id": f"m{number}", "content": [{"type": "text", "text": text}]}
            print(json.dumps({"type": "assistant", "uuid": number, "message": message}), file=file)
            if file.tell() >= size:
                break
    return path


def fill_history(home: Home, turns: int) -> str:
    """Gives the text of the oldest turn."""
    at, made = now(), enumerate(islice(texts(1, 70), turns))
    history = [NewItem(f"turn-{n}", text, "session old", at, f"t{n // 50}") for n, text in made]
    with home.store.write() as db:
        items.put(db, home.path.name, HISTORY, history)
    return history[0].text


def run(command: list[str], event: dict[str, str]) -> tuple[float, bytes]:
    # An installed package has its bytecode, so a checkout is allowed to write its own.
    unwanted = ("SIGNALBOX_", "PYTHONDONTWRITEBYTECODE")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)}
    start = time.perf_counter()
    done = subprocess.run(
        command, input=json.dumps(event).encode(), env=environment, capture_output=True, check=True
    )
    return time.perf_counter() - start, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    turns = parser.parse_args().turns
    hook = [str(Path(sys.executable).with_name("signalbox-hook"))]
    with tempfile.TemporaryDirectory() as folder, closing(Home.open(folder)) as home:
        oldest = fill_history(home, turns)
        small = write_transcript(home.path / "small.jsonl", 50_000)
        large = write_transcript(home.path / "large.jsonl", 50_000_000)
        stop = {"hook_event_name": "Stop", "cwd": folder, "transcript_path": str(small)}
        ask = stop | {"hook_event_name": "UserPromptSubmit"}
        typical = ask | {"prompt": " ".join(oldest.split()[:12])}
        cases = {
            "Stop, 50 KB transcript": (stop, STOP_LIMIT),
            "Stop, 50 MB transcript": (stop | {"transcript_path": str(large)}, STOP_LIMIT),
            f"12-word prompt, {turns:,} turns": (typical, PROMPT_LIMIT),
            "prompt of the 24 commonest words": (
                ask | {"prompt": " ".join(WORDS[:24])},
                PROMPT_LIMIT,
            ),
        }
        if b"session old" not in run(hook, typical)[1]:
            raise SystemExit("The hook did not recall a turn from its own words.")
        bare: list[float] = []
        seconds: dict[str, list[float]] = {name: [] for name in cases}
        # Each Stop still starts an indexer. It finds the lock taken, and leaves the cores free.
        with FileLock(home.state_folder / "indexer.lock"):
            for _ in range(ROUNDS):
                bare.append(run([sys.executable, "-c", "pass"], {})[0])
                for name, (event, _) in cases.items():
                    seconds[name].append(run(hook, event)[0])
                    time.sleep(0.3 if event["hook_event_name"] == "Stop" else 0)
            time.sleep(3)
    baseline = statistics.median(bare)
    print(f"bare Python start: {baseline * 1000:.0f} ms")
    ratios = {name: statistics.median(taken) / baseline for name, taken in seconds.items()}
    for name, ratio in ratios.items():
        print(f"{name}: {ratio * baseline * 1000:.0f} ms, {ratio:.1f}× (at most {cases[name][1]}×)")
    raise SystemExit(any(ratio > cases[name][1] for name, ratio in ratios.items()))


if __name__ == "__main__":
    main()
