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
import timeit
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from signalbox.agent import spool
from signalbox.agent.lookup.items import HISTORY
from signalbox.grouping.encoder import unit_rows
from signalbox.home import Home
from signalbox.model.recall import NewItem
from signalbox.model.time import now
from signalbox.recall.refresh import refresh_notebooks
from signalbox.recall.search import search
from signalbox.recall.vectors import MODEL_KEY
from signalbox.scan.indexing import finish_indexing
from signalbox.store import items, state

ROUNDS = 21
HOOK = [str(Path(sys.executable).with_name("signalbox-hook"))]
# Zipf's law over 30,000 words: the commonest is in nearly every turn, as "file" or "test" are.
WORDS = [f"word{rank}" for rank in range(30_000)]
WEIGHTS = list(accumulate(1 / (rank + 1) for rank in range(len(WORDS))))


class Case(NamedTuple):
    event: dict[str, str]
    limit: int
    """The most that it may take, in bare Python starts."""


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
        # Random vectors cost as much to store and search as real ones, and nothing to make.
        rng = np.random.default_rng(0)
        while pending := {number: text for number, _, text in items.pending(db, 10_000)}:
            rows = unit_rows(rng.standard_normal((len(pending), 384), np.float32))
            items.save_vectors(db, pending, (row.tobytes() for row in rows))
        state.put(db, MODEL_KEY, home.settings.grouping.model)
    return history[0].text


def idle_cycle_steps(home: Home) -> float:
    """Milliseconds for recall's part of a cycle when nothing is new."""
    return 1000 * min(
        timeit.repeat(
            lambda: finish_indexing(home) + refresh_notebooks(home, now()), number=1, repeat=ROUNDS
        )
    )


def run(command: list[str], event: dict[str, str]) -> tuple[float, bytes]:
    # An installed package has its bytecode, so a checkout is allowed to write its own.
    unwanted = ("SIGNALBOX_", "CLAUDE", "PYTHONDONTWRITEBYTECODE")
    environment = {k: v for k, v in os.environ.items() if not k.startswith(unwanted)}
    start = time.perf_counter()
    done = subprocess.run(
        command, input=json.dumps(event).encode(), env=environment, capture_output=True, check=True
    )
    return time.perf_counter() - start, done.stdout


def hook_cases(home: Home, oldest: str) -> dict[str, Case]:
    small = write_transcript(home.path / "small.jsonl", 50_000)
    large = write_transcript(home.path / "large.jsonl", 50_000_000)
    stop = {"hook_event_name": "Stop", "cwd": str(home.path), "transcript_path": str(small)}
    ask = stop | {"hook_event_name": "UserPromptSubmit", "session_id": "now"}
    typical = ask | {"prompt": " ".join(oldest.split()[:12])}
    if b"session old" not in run(HOOK, typical)[1]:
        raise SystemExit("The hook did not recall the oldest turn from its own words.")
    return {
        "Stop, 50 KB transcript": Case(stop, 4),
        "Stop, 50 MB transcript": Case(stop | {"transcript_path": str(large)}, 4),
        "prompt of 12 words": Case(typical, 15),
        "prompt of the 24 commonest words": Case(ask | {"prompt": " ".join(WORDS[:24])}, 15),
    }


def time_hook(home: Home, cases: dict[str, Case]) -> bool:
    """Print each case beside the baseline, and give whether all are within their limits."""
    bare: list[float] = []
    seconds: dict[str, list[float]] = {name: [] for name in cases}
    # Each Stop still starts an indexer. It finds the lock taken, and leaves the cores free.
    with FileLock(home.state_folder / "indexer.lock"):
        for _ in range(ROUNDS):
            bare.append(run([sys.executable, "-c", "pass"], {})[0])
            for name, case in cases.items():
                seconds[name].append(run(HOOK, case.event)[0])
                time.sleep(0.3 if case.event["hook_event_name"] == "Stop" else 0)
        spool.remove(str(home.state_folder), spool.waiting(str(home.state_folder)))
    baseline = statistics.median(bare)
    print(f"bare Python start: {baseline * 1000:.0f} ms")
    ratios = {name: statistics.median(taken) / baseline for name, taken in seconds.items()}
    for name, ratio in ratios.items():
        print(
            f"{name}: {ratio * baseline * 1000:.0f} ms, {ratio:.1f}× (limit {cases[name].limit}×)"
        )
    return all(ratio <= cases[name].limit for name, ratio in ratios.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    turns = parser.parse_args().turns
    with tempfile.TemporaryDirectory() as folder, closing(Home.open(folder)) as home:
        empty = idle_cycle_steps(home)
        oldest = fill_history(home, turns)
        full = idle_cycle_steps(home)
        print(f"recall's steps of a cycle: {empty:.1f} ms with no turn, {full:.1f} with {turns:,}")
        searching = min(timeit.repeat(lambda: search(home, oldest[:80]), number=1, repeat=3))
        print(f"search by keywords and vectors: {searching * 1000:.0f} ms")
        raise SystemExit(not time_hook(home, hook_cases(home, oldest)))


if __name__ == "__main__":
    main()
