"""Pairs each run's confidence with an independent rating of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import timedelta

from signalbox.model.calibration import AssessedRun, FolderSignal, Pair

PAIRING_REACH = timedelta(hours=1)


def pair_by_time(
    runs: Mapping[str, AssessedRun], signals: Iterable[FolderSignal]
) -> dict[str, AssessedRun]:
    """Give each outcome without a run id to the nearest earlier unrated run in its folder."""
    paired = dict(runs)
    earlier: dict[str, list[FolderSignal]] = defaultdict(list)
    for signal in sorted(signals, key=lambda s: (s.at, s.quality_rating is not None, s.run_key)):
        waiting = earlier[signal.folder]
        if signal.quality_rating is None:
            waiting.append(signal)
            continue
        while waiting and signal.at - waiting[-1].at <= PAIRING_REACH:
            run = paired.get(waiting.pop().run_key)
            # Its id may have been used again since, for work that this outcome never saw.
            if run and run.quality_rating is None and run.at - signal.at <= PAIRING_REACH:
                rated = run._replace(quality_rating=signal.quality_rating, paired_by="time")
                paired[run.run_key] = rated
                break
    return paired


def pairs_of(runs: Iterable[AssessedRun]) -> list[Pair]:
    return [
        Pair(
            **run._asdict(),
            gap=(gap := round(run.confidence - run.quality_rating, 9)),
            calibration=5 - abs(gap),
        )
        for run in runs
        if run.confidence is not None and run.quality_rating is not None
    ]
