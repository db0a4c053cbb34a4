"""Whether a fix has had enough time and enough runs to be called done."""

from collections.abc import Sequence
from datetime import timedelta
from math import ceil
from typing import NamedTuple

from signalbox.model.entry import Entry, HealthRule, Scores, Verification
from signalbox.model.run import Run, mean_score
from signalbox.model.words import counted


class _Need(NamedTuple):
    have: int
    want: int
    what: str


def progress(
    entry: Entry, runs: Sequence[Run], elapsed: timedelta, window: timedelta, enough: int
) -> Verification:
    """What is still missing. `runs` are the watched skills' in the latest window, since the fix."""
    needs = _runs_needed(entry, runs, enough)
    missing = [f"{need.have} of {need.want} {need.what}" for need in needs if need.have < need.want]
    if elapsed < window:
        missing.append(f"{_roughly(window - elapsed)} until a full window has passed")
    shares = [elapsed / window, *(need.have / need.want for need in needs)]
    return Verification(
        missing=tuple(missing), share_done=round(max(0, min(1, *shares)), 2), after=scores(runs)
    )


def scores(runs: Sequence[Run]) -> Scores:
    return Scores(
        runs=len(runs),
        confidence=mean_score(run.confidence for run in runs),
        quality=mean_score(run.quality for run in runs),
    )


def _runs_needed(entry: Entry, runs: Sequence[Run], enough: int) -> list[_Need]:
    if entry.rule is HealthRule.OVERCONFIDENT:
        pairs = sum(run.confidence is not None and run.quality is not None for run in runs)
        return [_Need(pairs, enough, "rated runs")]
    by_skill = [
        _Need(
            sum(run.skill == skill for run in runs),
            enough,
            f"runs of {skill}" if skill else "runs without a skill",
        )
        for skill in entry.evidence.threshold_skills
    ]
    return by_skill or [_Need(len(runs), enough, "runs")]


def _roughly(duration: timedelta) -> str:
    hours = ceil(duration / timedelta(hours=1))
    return counted(hours, "hour") if hours < 48 else counted(ceil(hours / 24), "day")
