"""The three rules of skill health. Each gives its evidence in a sentence when it fires."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from signalbox.model.entry import HealthRule, Severity
from signalbox.model.run import Run, Tally
from signalbox.model.signal import HIGHEST_SCORE
from signalbox.settings.loop import HealthRules

SEVERITIES = {
    HealthRule.STRUGGLING: Severity.CRITICAL,
    HealthRule.DECLINING: Severity.HIGH,
    HealthRule.OVERCONFIDENT: Severity.HIGH,
}
_SUMMARIES = {
    HealthRule.STRUGGLING: "{} is struggling",
    HealthRule.DECLINING: "Confidence in {} is falling",
    HealthRule.OVERCONFIDENT: "{} rates itself above what its reviewers find",
}


def summary(skill: str, rule: HealthRule) -> str:
    return _SUMMARIES[rule].format(skill)


def fired_rules(runs: Sequence[Run], before: Tally, rules: HealthRules) -> dict[HealthRule, str]:
    """The rules that one skill meets, given its runs in a window and its confidences before."""
    findings = {
        HealthRule.STRUGGLING: struggling(runs, rules),
        HealthRule.DECLINING: declining(runs, before, rules),
        HealthRule.OVERCONFIDENT: overconfident(runs, rules),
    }
    return {rule: finding for rule, finding in findings.items() if finding}


def struggling(runs: Sequence[Run], rules: HealthRules) -> str | None:
    if len(runs) < rules.min_runs:
        return None
    low, escalated = _low_runs(runs, rules), sum(run.escalated_at is not None for run in runs)
    findings = []
    if low >= _exact(rules.min_low_share) * len(runs) and (said := low_confidence(runs, rules)):
        findings.append(said)
    if 2 * escalated > len(runs):
        findings.append(f"{_share(escalated, runs)} escalated")
    return "; ".join(findings) or None


def low_confidence(runs: Sequence[Run], rules: HealthRules) -> str | None:
    """Describe the runs with low confidence if there are enough of them, whatever their share."""
    low = _low_runs(runs, rules)
    if len(runs) < rules.min_runs or low < rules.min_low_runs:
        return None
    return f"{_share(low, runs)} had confidence of {rules.low_confidence:g} or less"


def declining(runs: Sequence[Run], scores_before: Tally, rules: HealthRules) -> str | None:
    scores = _confidences(runs)
    if min(scores.total(), scores_before.total()) < rules.min_runs:
        return None
    now, before = _mean(scores), _mean(scores_before)
    if before - now <= _exact(rules.max_drop):
        return None
    return f"Mean confidence fell from {float(before):.1f} to {float(now):.1f} in one window"


def may_be_declining(runs: Sequence[Run], rules: HealthRules) -> bool:
    """False when even perfect scores in the window before would not make the rule fire."""
    return declining(runs, Counter({HIGHEST_SCORE: rules.min_runs}), rules) is not None


def overconfident(runs: Sequence[Run], rules: HealthRules) -> str | None:
    pairs = [
        (run.confidence, run.quality)
        for run in runs
        if run.confidence is not None and run.quality is not None
    ]
    if len(pairs) < rules.min_runs:
        return None
    confidence, quality = (_mean(Counter(scores)) for scores in zip(*pairs, strict=True))
    if confidence - quality <= _exact(rules.max_gap):
        return None
    return (
        f"Mean confidence {float(confidence):.1f} against mean quality {float(quality):.1f} "
        f"over {len(pairs)} rated runs"
    )


def _low_runs(runs: Sequence[Run], rules: HealthRules) -> int:
    return sum(n for score, n in _confidences(runs).items() if score <= rules.low_confidence)


def _confidences(runs: Sequence[Run]) -> Tally:
    return Counter([run.confidence for run in runs if run.confidence is not None])


def _share(count: int, runs: Sequence[Run]) -> str:
    return f"{count} of {len(runs)} runs ({count / len(runs):.0%})"


def _exact(number: float) -> Fraction:
    """The number as written. In floating point, a gap of exactly 1.0 can come out above it."""
    return Fraction(str(number))


def _mean(counts: Tally) -> Fraction:
    return sum((_exact(s) * n for s, n in counts.items()), Fraction()) / counts.total()
