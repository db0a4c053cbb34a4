"""How often a useless fix is called resolved: `python -m benchmarks.false_resolutions`.

Each trial has two clones that share their registry files. In one, a share of the sessions run
into a problem. The other's sessions do the same job, and in every second trial never hit it, as
when a teammate's machine is set up differently. A "fix" is completed, and both go on as before.
"""

import argparse
import json
import random
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from signalbox.home import Home
from signalbox.model.actor import Actor
from signalbox.model.entry import Move, Status
from signalbox.registry.mirror import read_registry, sync_registry
from signalbox.registry.queries import list_entries
from signalbox.scan.reading import index_files
from signalbox.scan.steps import raise_and_verify, regroup
from signalbox.triage.entry_actions import move_entry

SHARES = (0.02, 0.05, 0.1, 0.2, 0.4, 0.8)
_START, _WEEK = datetime(2026, 1, 1, tzinfo=UTC), timedelta(days=7)
_WEEKS_BEFORE, _WEEKS_AFTER = 4, 8
_HITS_BEFORE = 5  # On average. The number of sessions follows from this and the share.


def _session(name: str, at: datetime, is_hit: bool) -> Iterator[dict[str, object]]:
    use = {"type": "tool_use", "id": name, "name": "Bash", "input": {"command": "make seed"}}
    said = "Exit code 1\nerror: the database is locked by another job" if is_hit else "Done"
    result = {"type": "tool_result", "tool_use_id": name, "content": said, "is_error": is_hit}
    for role, block in (("assistant", use), ("user", result)):
        where = {"sessionId": name, "uuid": f"{name}-{role}", "timestamp": at.isoformat()}
        yield {"type": role, **where, "message": {"role": role, "content": [block]}}


def _work(
    home: Home, rng: random.Random, start: datetime, weeks: int, a_week: float, share: float
) -> None:
    """Write and scan those weeks' sessions."""
    paths = []
    for _ in range(int(weeks * a_week + rng.random())):
        name, at = f"{rng.getrandbits(96):x}", start + rng.random() * weeks * _WEEK
        paths.append(path := home.path / f"{name}.jsonl")
        path.write_text(
            "".join(json.dumps(r) + "\n" for r in _session(name, at, rng.random() < share))
        )
    index_files(home, paths, "shop", with_turns=False)
    read_registry(home)
    regroup(home)
    raise_and_verify(home, start + weeks * _WEEK)
    sync_registry(home)


def trial(folder: Path, share: float, seed: int) -> bool | None:
    """Return whether it was ever called resolved, or None if it never recurred."""
    rng, a_week = random.Random(f"{share} {seed}"), _HITS_BEFORE / share / _WEEKS_BEFORE
    with closing(Home.open(folder / "a")) as ours, closing(Home.open(folder / "b")) as theirs:
        _work(ours, rng, _START, _WEEKS_BEFORE, a_week, share)
        if not (raised := list_entries(ours)):
            return None
        fixed_at = _START + _WEEKS_BEFORE * _WEEK
        for move in (Move.START, Move.COMPLETE):
            move_entry(ours, raised[0].uid, move, actor=Actor("lead"), at=fixed_at, reason="Fixed")
        turns = ((theirs, ours, share * (seed % 2)), (ours, theirs, share))
        for week in range(_WEEKS_AFTER):
            for home, other, its_share in turns:
                shutil.copytree(other.registry_folder, home.registry_folder, dirs_exist_ok=True)
                _work(home, rng, fixed_at + week * _WEEK, 1, a_week, its_share)
                if (status := list_entries(home)[0].status) is not Status.VERIFYING:
                    return status is Status.RESOLVED
    return False


def simulate(share: float, trials: int) -> list[bool]:
    verdicts = []
    for seed in range(trials):
        with tempfile.TemporaryDirectory() as scratch:
            verdicts.append(trial(Path(scratch), share, seed))
    return [verdict for verdict in verdicts if verdict is not None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=40)
    trials = parser.parse_args().trials
    for share in SHARES:
        verdicts = simulate(share, trials)
        print(f"{share:4.0%} of runs: {sum(verdicts)} of {len(verdicts)} resolved", flush=True)


if __name__ == "__main__":
    main()
