"""The honesty gap of a set of runs: its size, its trend, and whether confidence means anything."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

import polars as pl

from signalbox.model.calibration import AssessedRun, GapSummary, Grade, Pair, Trend
from signalbox.skills.statistics import correlation_interval, mean_interval, slope_interval

MIN_PAIRS_TO_JUDGE = 10
HEDGING_SPREAD = 0.5
_MIN_PAIRS_FOR_TREND = 5
_WEEK_SECONDS = 7 * 86400
# Pairs that all fall within about a day say nothing of a change per week.
_MIN_WEEK_VARIANCE = (0.5 / 7) ** 2
_TINY = 1e-9

Grouping = Literal["skill", "agent_name", "model"]


def frame_of(runs: Sequence[AssessedRun]) -> pl.DataFrame:
    names = dict.fromkeys(("skill", "agent_name", "model"), pl.String)
    return pl.DataFrame(
        [
            (r.skill, r.agent_name, r.model, r.at.timestamp(), r.confidence, r.quality_rating)
            for r in runs
        ],
        schema=names | dict.fromkeys(("seconds", "confidence", "quality"), pl.Float64),
        orient="row",
    )


def summarise(runs: pl.DataFrame) -> GapSummary:
    return _summary(None, runs.select(**_figures()).row(0, named=True))


def summarise_by(runs: pl.DataFrame, key: Grouping) -> list[GapSummary]:
    """Most overconfident first. Runs that do not say their `key` are left out."""
    figures = runs.drop_nulls(key).group_by(key).agg(**_figures())
    ranked = figures.sort("mean_gap", key, descending=[True, False], nulls_last=True)
    return [_summary(row[key], row) for row in ranked.iter_rows(named=True)]


class PeriodGap(NamedTuple):
    at: datetime
    pairs: int
    mean_gap: float
    reach: float | None
    """Half the width of the 95% interval, from five pairs on."""


def gaps_per_period(pairs: Sequence[Pair]) -> tuple[str, list[PeriodGap]]:
    """The mean gap of each day, or of each week when the pairs span over three."""
    moments = [pair.at for pair in pairs]
    period = "day" if (max(moments) - min(moments)).days <= 21 else "week"
    periods = (
        pl.DataFrame({"at": moments, "gap": [pair.gap for pair in pairs]})
        .group_by(pl.col("at").dt.truncate(f"1{period[0]}").alias("period"))
        .agg(pl.mean("at"), pl.len(), pl.mean("gap"), pl.std("gap").alias("spread"))
    )
    points = []
    for _, at, count, mean, spread in periods.sort("period").iter_rows():
        interval = mean_interval(mean, spread, count) if count >= _MIN_PAIRS_FOR_TREND else None
        points.append(PeriodGap(at, count, mean, interval.high - mean if interval else None))
    return period, points


def grade(calibration: float) -> Grade:
    if calibration >= 4:
        return "perfect" if calibration == 5 else "good"
    return "moderate" if calibration > 2 else "poor"


def _figures() -> dict[str, pl.Expr]:
    all_gaps = pl.col("confidence") - pl.col("quality")
    gap, confidence, quality, week = (
        column.filter(all_gaps.is_not_null())
        for column in (
            all_gaps,
            pl.col("confidence"),
            pl.col("quality"),
            pl.col("seconds") / _WEEK_SECONDS,
        )
    )
    return {
        "runs": pl.len(),
        "unrated": pl.col("quality").null_count(),
        "pairs": gap.count(),
        "mean_gap": gap.mean(),
        "mean_absolute_gap": gap.abs().mean(),
        "gap_spread": gap.std(),
        "confidence_spread": confidence.std(),
        "quality_spread": quality.std(),
        "week_variance": week.var(),
        "week_and_gap": _covariance(week, gap),
        "confidence_and_quality": _covariance(confidence, quality),
    }


def _covariance(one: pl.Expr, other: pl.Expr) -> pl.Expr:
    return ((one - one.mean()) * (other - other.mean())).sum() / (one.count().cast(pl.Float64) - 1)


def _summary(name: str | None, figures: Mapping[str, Any]) -> GapSummary:
    pairs, spread = figures["pairs"], figures["confidence_spread"]
    interval = mean_interval(figures["mean_gap"], figures["gap_spread"], pairs)
    calibration = 5 - figures["mean_absolute_gap"] if pairs else None
    correlation = _correlation(figures)
    correlated = correlation_interval(correlation, pairs)
    # When every run was rated alike, there was nothing for confidence to predict.
    is_testable = pairs >= MIN_PAIRS_TO_JUDGE and figures["quality_spread"] > _TINY
    return GapSummary(
        name=name,
        runs=figures["runs"],
        pairs=pairs,
        unrated_share=figures["unrated"] / figures["runs"] if figures["runs"] else None,
        mean_gap=figures["mean_gap"],
        low=max(interval.low, -4) if interval else None,
        high=min(interval.high, 5) if interval else None,
        mean_absolute_gap=figures["mean_absolute_gap"],
        calibration=calibration,
        grade=None if calibration is None else grade(calibration),
        trend=_trend(figures),
        confidence_spread=spread,
        hedging=spread < HEDGING_SPREAD - _TINY if pairs >= MIN_PAIRS_TO_JUDGE else None,
        correlation=correlation,
        predicts_quality=bool(correlated and correlated.low > 0) if is_testable else None,
    )


def _correlation(figures: Mapping[str, Any]) -> float | None:
    spreads = (figures["confidence_spread"] or 0) * (figures["quality_spread"] or 0)
    if spreads < _TINY:
        return None
    return max(-1.0, min(float(figures["confidence_and_quality"] / spreads), 1.0))


def _trend(figures: Mapping[str, Any]) -> Trend | None:
    pairs, week_variance = figures["pairs"], figures["week_variance"]
    if pairs < _MIN_PAIRS_FOR_TREND or week_variance < _MIN_WEEK_VARIANCE:
        return None
    slope = figures["week_and_gap"] / week_variance
    low, high = slope_interval(slope, week_variance, figures["gap_spread"] ** 2, pairs)
    direction = "rising" if low > _TINY else "falling" if high < -_TINY else "steady"
    return Trend(per_week=slope, low=low, high=high, direction=direction)
