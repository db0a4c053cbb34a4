"""Times whole cycles beside their baselines: `python benchmarks/grouping_speed.py [NOTES.csv]`.

Every measurement is a fresh process. Short ones take turns, and the median of five stands.
One signal in five holds a note: a text of the CSV file, made distinct by the name of a service.
"""

import argparse
import csv
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from signalbox.model.dimension import NOTE_DIMENSIONS
from signalbox.settings.grouping import DEFAULT_MODEL

ROUNDS = 5
_READ = """
import json, sys
signals = map(json.loads, open(sys.argv[1], encoding="utf-8"))
notes = list({note for signal in signals for note in signal.get("patterns", {}).values()})
"""
EMBED = f"""{_READ}
from signalbox.grouping.open_encoder import open_encoder
open_encoder("{DEFAULT_MODEL}").encode(notes)
"""
BERTOPIC = f"""{_READ}
from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
model = SentenceTransformer("{DEFAULT_MODEL}", local_files_only=True)
BERTopic(embedding_model=model, min_topic_size=2).fit_transform(notes)
"""


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.processor_seconds:.1f} CPU s, {self.megabytes:.0f} MB)"


class Load:
    def __init__(self, notes: Path, folder: Path) -> None:
        with notes.open(encoding="utf-8-sig", newline="") as file:
            self._rows = list(csv.DictReader(file))
        self._rng, self._folder = random.Random(0), folder
        self._dimensions = {r["group"]: self._rng.choice(NOTE_DIMENSIONS[:5]) for r in self._rows}
        self._words = sorted({w for r in self._rows for w in r["text"].split() if w.isalpha()})

    def write(self, count: int, first_day: float, last_day: float = 0) -> Path:
        """Signals spread evenly between so many days ago."""
        path, now = self._folder / f"{count}.jsonl", datetime.now(UTC)
        with path.open("w", encoding="utf-8") as file:
            for number in range(count):
                at = now - timedelta(days=first_day - (first_day - last_day) * number / count)
                print(json.dumps(self._signal(number) | {"timestamp": at.isoformat()}), file=file)
        return path

    def _signal(self, number: int) -> dict[str, Any]:
        rng, run_id = self._rng, f"{self._rng.getrandbits(128):032x}"
        row, service = rng.choice(self._rows), "-".join(rng.sample(self._words, 2)).lower()
        note = {self._dimensions[row["group"]]: f"{row['text']} (in the {service} service)"}
        return {
            "signal_type": "execution",
            "run_id": run_id,
            "agent_name": f"agent-{rng.randrange(200)}",
            "skill_used": f"skill-{rng.randrange(40)}",
            "self_assessment": {"confidence": rng.randint(3, 5)},
            "patterns": {} if number % 5 else note,
        }


def measure(command: Sequence[str | Path]) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {command}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes)


def signalbox(home: Path, *arguments: str | Path) -> Cost:
    return measure(
        [Path(sys.executable).parent / "signalbox", "--home", home, *arguments, "--json"]
    )


def medians(rounds: Iterable[Sequence[Cost]]) -> list[Cost]:
    return [statistics.median_low(costs) for costs in zip(*rounds, strict=True)]


def report(name: str, cost: Cost, baseline: Cost, target: str) -> None:
    wall, processor = (cost[n] / baseline[n] for n in (0, 1))
    print(f"{name}: {cost} / {baseline} = {wall:.2f} ({processor:.2f} by CPU); target {target}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "notes", nargs="?", type=Path, default=Path(__file__).with_name("agent_gaps.csv")
    )
    parser.add_argument("--bertopic", metavar="PYTHON", help="an interpreter that has BERTopic")
    parser.add_argument("--older", type=int, default=0, help="older signals to store, as in 900000")
    parser.add_argument("--first-only", action="store_true", help="stop after 2,000 notes")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        load = Load(args.notes, folder)
        small = load.write(10_000, 6)
        rival = [[args.bertopic, "-c", BERTOPIC, small]] if args.bertopic else []
        first, *theirs = medians(
            [signalbox(folder / f"small-{n}", "run", small), *map(measure, rival)]
            for n in range(ROUNDS)
        )
        if theirs:
            report("BERTopic / first cycle, 2,000 notes", theirs[0], first, "at least 2.5")
        else:
            print(f"First cycle, 2,000 notes: {first}")

        if args.first_only:
            return

        large, homes = load.write(100_000, 6), [folder / "large"]
        embedding = measure([sys.executable, "-c", EMBED, large])
        signalbox(homes[0], "ingest", large)
        first = signalbox(homes[0], "run")
        report("First cycle / embedding, 20,000 notes", first, embedding, "at most 1.5")

        if args.older:
            homes.append(shutil.copytree(homes[0], folder / "aged"))
            signalbox(homes[1], "run", load.write(args.older, 70, 7))
        batches = (load.write(100, 0) for _ in range(ROUNDS))
        later, *aged = medians([signalbox(home, "run", few) for home in homes] for few in batches)
        report("Cycle after 100 signals / first cycle", later, first, "at most 0.1")
        if aged:
            name = f"The same with {args.older:,} older signals / without"
            report(name, aged[0], later, "at most 1.5")


if __name__ == "__main__":
    main()
