"""Times each dashboard page on a large store, beside a store that holds only the window.

`python benchmarks/page_times.py [--signals 1000000] [--keep FOLDER] [--uncached] [PAGE...]`

A time is the processor time of one drawing on the server: the median of five, after a first
that loads the modules and fills the caches.
"""

import argparse
import json
import logging
import os
import random
import statistics
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import parse_qsl

import streamlit as st
from streamlit.testing.v1 import AppTest

from signalbox.cycle.run import run_cycle
from signalbox.dashboard import links
from signalbox.home import Home
from signalbox.registry.queries import list_entries

IN_WINDOW = 10_000
ROUNDS = 5
PAGES = (
    "overview",
    "inbox",
    "inbox?view=activity",
    "inbox?view=signals",
    "inbox?view=signals&q=nowhere",
    "patterns",
    "patterns?entry={entry}",
    "skills?skill=skill-3",
    *("proposals", "clusters", "calibration", "skills", "recall", "routines", "loop"),
)
_COMMONEST_NOTE = "The runbook does not explain how to rotate the signing key"
_THINGS = ("docker", "proxy", "lockfile", "schema", "queue", "invoice", "terraform", "locale")
_TROUBLES = ("times out", "has no docs", "needs a password", "is out of date", "fails on Windows")


def write_load(file: Path, total: int) -> None:
    """10,000 signals a week up to now. Of 1,000,000, 50,000 runs share one note."""
    rng, now, step = random.Random(0), datetime.now(UTC), timedelta(days=6.5) / IN_WINDOW
    with file.open("w", encoding="utf-8") as lines:
        for number in range(0, total, 5):  # Three runs, two of them rated.
            for nth in range(3):
                at = (now - step * (total - number - nth)).isoformat()
                run = {"run_id": f"{rng.getrandbits(128):032x}", "timestamp": at}
                note = f"The {rng.choice(_THINGS)} step {rng.choice(_TROUBLES)}"
                work = {
                    "subtype": "blocked" if rng.random() < 0.02 else "done",
                    "agent_name": f"agent-{rng.randrange(200)}",
                    "skill_used": f"skill-{rng.randrange(40)}",
                    "self_assessment": {"confidence": rng.randint(3, 5), "accuracy": 4},
                    "patterns": {"tsg_gap": note if number % 20 else _COMMONEST_NOTE},
                    "usage": {"tokens_in": rng.randrange(90_000), "tokens_out": 4000},
                }
                print(json.dumps(run | work | ({"patterns": {}} if nth else {})), file=lines)
                if nth:
                    print(json.dumps(run | {"quality_rating": rng.randint(2, 5)}), file=lines)


def build(folder: Path, total: int) -> str:
    """A home after its first cycle. Gives the id of its largest entry."""
    is_new = not folder.exists()
    home = Home.open(folder)
    if is_new:
        write_load(folder / "load.jsonl", total)
        run_cycle(home, [folder / "load.jsonl"])
    largest = max(list_entries(home), key=lambda entry: entry.evidence.signal_count)
    print(f"{total:,} signals; the largest entry has {largest.evidence.signal_count:,} runs")
    home.close()
    return largest.entry_id


def seconds_to_draw(address: str, homes: dict[Path, str], *, uncached: bool) -> list[float]:
    """For each home. They take turns, so that a busy machine slows both alike."""
    name, _, query = address.partition("?")
    # A session is kept across rounds: making one costs the test harness more than a page does.
    pages = {home: AppTest.from_file(str(links.file(name)), default_timeout=900) for home in homes}
    seconds: dict[Path, list[float]] = {home: [] for home in homes}
    for _round in range(ROUNDS + 1):
        for home, page in pages.items():
            os.environ["SIGNALBOX_HOME"] = str(home)
            page.query_params.update(parse_qsl(query.format(entry=homes[home])))
            if uncached:
                st.cache_data.clear()
            started = time.process_time()
            page.run()
            seconds[home].append(time.process_time() - started)
            if problems := [*page.exception, *page.error]:
                raise SystemExit(f"{address} failed: {problems[0].value}")
    return [statistics.median(rounds[1:]) for rounds in seconds.values()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=PAGES)
    parser.add_argument("--signals", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="build the homes here, or reuse them")
    parser.add_argument("--uncached", action="store_true", help="empty the caches each time")
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Streamlit warns of every call made outside a server.
    with tempfile.TemporaryDirectory() as scratch:
        root = options.keep or Path(scratch)
        sizes = (IN_WINDOW, options.signals)
        homes = {root / str(size): build(root / str(size), size) for size in sizes}
        print(f"{'Page':32}{sizes[0]:>12,}{sizes[1]:>12,}{'Ratio':>8}")
        for page in options.pages:
            small, large = seconds_to_draw(page, homes, uncached=options.uncached)
            print(f"{page:32}{small:>10.3f} s{large:>10.3f} s{large / small:>8.1f}", flush=True)


if __name__ == "__main__":
    main()
