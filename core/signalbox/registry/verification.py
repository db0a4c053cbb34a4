"""Whether a fix has had enough time, enough runs and enough effect to be called done."""

from collections.abc import Sequence
from datetime import timedelta
from math import ceil
from typing import NamedTuple

from signalbox.model.entry import Entry, HealthRule, Scores, Verification
from signalbox.model.run import Run, mean_score
from signalbox.model.words import counted, listed
from signalbox.registry.proof import Proof


class Need(NamedTuple):
    have: int
    want: int
    what: str


def progress(needs: Sequence[Need], elapsed: timedelta, window: timedelta) -> Verification:
    """What the protocol's conditions still lack."""
    missing = [f"{need.have} of {need.want} {need.what}" for need in needs if need.have < need.want]
    if elapsed < window:
        missing.append(f"{_roughly(window - elapsed)} until a full window has passed")
    shares = [elapsed / window, *(need.have / need.want for need in needs)]
    return Verification(missing=tuple(missing), share_done=round(max(0, min(1, *shares)), 2))


def with_proof(
    check: Verification, proof: Proof, look_alikes: Sequence[str], *, observed: bool
) -> Verification:
    """`look_alikes` are the other groups whose notes are among the hits since the fix."""
    check = check.but(counts=proof.counts)
    if not proof.since.hit and (more := proof.runs_needed(observed=observed)):
        runs = counted(more, "more transcript" if observed else "more run")
        share = proof.since.runs / (proof.since.runs + more)
        missing = (*check.missing, f"{runs} without it, since so few could be luck")
        return check.but(missing=missing, share_done=round(min(check.share_done, share), 2))
    if not proof.since.hit or proof.has_clearly_fallen:
        return check
    doubt = "a clear fall in the share of runs that hit it"
    if look_alikes:
        doubt += (
            f", counting look-alike notes in {listed(look_alikes)} until `signalbox groups merge` "
            "or `apart` settles them"
        )
    return check.but(missing=(*check.missing, doubt), share_done=min(check.share_done, 0.9))


def verdict(proof: Proof) -> str:
    if not proof.since.hit:
        return f"No recurrence: {proof.counts}"
    chance = "< 0.001" if proof.chance < 0.001 else f"= {proof.chance:.3f}"
    return f"Clearly rarer: {proof.counts} (Fisher's exact test, p {chance})"


def score_counts(before: Scores, after: Scores) -> str:
    def side(scores: Scores) -> str:
        means = {"confidence": scores.confidence, "quality": scores.quality}
        known = [f"{name} {mean:.1f}" for name, mean in means.items() if mean is not None]
        return counted(scores.runs, "run") + (f" at {listed(known)}" if known else "")

    return f"{side(before)} before, {side(after)} since"


def scores(runs: Sequence[Run]) -> Scores:
    return Scores(
        runs=len(runs),
        confidence=mean_score(run.confidence for run in runs),
        quality=mean_score(run.quality for run in runs),
    )


def runs_needed(entry: Entry, runs: Sequence[Run], enough: int) -> list[Need]:
    """`runs` are the watched skills' in the latest window, since the fix."""
    if entry.rule is HealthRule.OVERCONFIDENT:
        pairs = sum(run.confidence is not None and run.quality is not None for run in runs)
        return [Need(pairs, enough, "rated runs")]
    by_skill = [
        Need(
            sum(run.skill == skill for run in runs),
            enough,
            f"runs of {skill}" if skill else "runs without a skill",
        )
        for skill in entry.evidence.threshold_skills
    ]
    return by_skill or [Need(len(runs), enough, "runs")]


def _roughly(duration: timedelta) -> str:
    hours = ceil(duration / timedelta(hours=1))
    return counted(hours, "hour") if hours < 48 else counted(ceil(hours / 24), "day")
