"""How the skills and calibration commands print for people."""

from __future__ import annotations

from typing import TYPE_CHECKING

from signalbox.cli.common import print_table, say
from signalbox.model.words import COST_RULE

if TYPE_CHECKING:
    from signalbox.model.calibration import Calibration, GapSummary
    from signalbox.model.fitness import Advice, Alert, SkillBoard
    from signalbox.model.performance import PerformanceRow


def print_board(board: SkillBoard) -> None:
    from signalbox.model.fitness import HealthState

    if not board.skills:
        say("No skill runs found. They come from signals that name a skill, from transcripts,")
        say("and from `signalbox skills log` and `signalbox skills import`.")
        return
    print_table(
        [
            *("Skill", "Health", "Uses", "With failures", "Stepped in", "Rated"),
            *("Quality", "Tokens", "Success", "Class", "Beaten by"),
        ],
        [
            [
                skill.skill_name,
                skill.health and skill.health.state,
                f"{skill.total_uses:,}",
                f"{skill.runs_with_failures:,}" if skill.observed_runs else "–",
                f"{skill.runs_stepped_in:,}" if skill.observed_runs else "–",
                f"{skill.rated_uses:,}",
                _figure(skill.avg_quality, ".2f")
                + _range(skill.quality_low, skill.quality_high, ".2f"),
                _figure(skill.avg_cost, ",.0f"),
                _figure(skill.success_rate, ".0%"),
                skill.pareto_status or "–",
                "none: on the frontier" if skill.on_frontier else skill.beaten_by or "–",
            ]
            for skill in board.skills
        ],
    )
    say()
    for skill in board.skills:
        if skill.health and skill.health.state in (HealthState.UNHEALTHY, HealthState.WATCH):
            say(f"{skill.skill_name}: {' '.join(skill.health.reasons)}")
    if alerts := board.alerts + board.closed_alerts:
        say()
        print_table(
            ["Alert", "Kind", "Skill", "State", "Why"],
            [
                [
                    a.alert_id,
                    a.kind,
                    a.skill,
                    "open" if a in board.alerts else _verdict(a),
                    _why(a),
                ]
                for a in alerts
            ],
        )
    say("\nRanges are 95% intervals. A class compares a skill with the mean one.", "dim")
    say(COST_RULE, "dim")
    say("Next: `signalbox skills advise`.", "dim")


def print_advice(advice: list[Advice]) -> None:
    if not advice:
        say("Nothing to advise: no open pattern or alert. `signalbox skills list` shows health.")
    for item in advice:
        entry = f" ({item.entry_id})" if item.entry_id else ""
        say(f"{item.priority}. {item.skill}: {item.headline}{entry}", "bold")
        for reason in item.reasons:
            say(f"   {reason}")


def print_row(row: PerformanceRow) -> None:
    print_table(["Field", "Value"], [(name, value) for name, value in row if value is not None])


def print_decision(alert: Alert) -> None:
    say(f"The {alert.kind} alert on {alert.skill}: {_verdict(alert)}.")


def print_calibration(result: Calibration) -> None:
    if not result.overall.runs:
        say("No run has reported on itself, so there is no confidence to check.")
        say("`signalbox init` teaches agents to report.")
    elif not result.pairs:
        say("No run has both a confidence and an outcome yet. Rate finished runs in the")
        say("dashboard, or with `signalbox signal outcome`.")
    else:
        tables = {"Skill": result.by_skill, "Agent": result.by_agent, "Model": result.by_model}
        headings = ["Leaning", "Pairs", "Mean gap", "Calibration", "Trend", "Unrated", "Confidence"]
        print_table(["", *headings], [_gap_row(result.overall.but(name="All runs"))])
        for heading, summaries in tables.items():
            if summaries:
                say()
                print_table([heading, *headings], map(_gap_row, summaries))
        say("\nThe gap is confidence minus quality: positive is overconfident.", "dim")
        say("Ranges are 95% intervals. --json lists every pair.", "dim")
    if count := len(result.handoffs):
        recovery = sum(handoff.recovery_rating for handoff in result.handoffs) / count
        gap = sum(handoff.gap for handoff in result.handoffs) / count
        say(f"Handoffs: {count:,}, with a mean recovery of {recovery:.1f} and gap of {gap:+.1f}.")


def _gap_row(summary: GapSummary) -> list[object]:
    return [
        summary.name,
        summary.leaning,
        f"{summary.pairs:,}",
        _figure(summary.mean_gap, "+.1f") + _range(summary.low, summary.high, "+.1f"),
        f"{summary.calibration:.1f} {summary.grade}" if summary.grade else "–",
        summary.trend.direction if summary.trend else "–",
        _figure(summary.unrated_share, ".0%"),
        summary.reading,
    ]


def _why(alert: Alert) -> str:
    if alert.decision and alert.decision.reason:
        return f"{alert.message} {alert.decision.actor}: {alert.decision.reason}"
    return alert.message


def _verdict(alert: Alert) -> str:
    return alert.decision.verdict if alert.decision else ""


def _figure(value: float | None, spec: str) -> str:
    return "–" if value is None else format(value, spec)


def _range(low: float | None, high: float | None, spec: str) -> str:
    return "" if low is None else f" ({low:{spec}} to {high:{spec}})"
