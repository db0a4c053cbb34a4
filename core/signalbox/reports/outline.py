"""A report as headed lists of plain text, which each form then escapes in its own way."""

from collections.abc import Iterable
from typing import NamedTuple

from signalbox.model.entry import Scores
from signalbox.model.pattern import Pattern, PatternState
from signalbox.model.report import FixCheck, OwnRecord, Period, Report
from signalbox.model.session import Overview, Usage
from signalbox.model.words import counted, listed, rounded, shortened

_TITLES = {None: "Cycle report", Period.DAY: "Daily digest", Period.WEEK: "Weekly digest"}


class OutlineItem(NamedTuple):
    text: str
    label: str = ""
    details: tuple[str, ...] = ()


class Section(NamedTuple):
    title: str
    items: list[OutlineItem]
    more: int = 0


def heading(report: Report) -> tuple[str, str]:
    title = "Preview" if report.preview else _TITLES[report.period]
    return title, f"As of {report.as_of:%Y-%m-%d %H:%M} UTC, with a window of {report.window}"


def sections(report: Report) -> list[Section]:
    """Those that have something to say, in the order in which a reader needs them."""
    waiting = [
        OutlineItem(e.reason, e.urgency, (f"{e.agent_name}, since {e.raised_at:%Y-%m-%d %H:%M}",))
        for e in report.escalations
    ]
    worked = [
        OutlineItem(t.summary, details=(counted(t.count, "run"),)) for t in report.what_worked
    ]
    saved = [
        OutlineItem(saving.summary, saving.entry_id, (saving.text,)) for saving in report.savings
    ]
    rejected = [OutlineItem(record.source, details=(record.reason,)) for record in report.rejected]
    every = [
        Section("Warnings", [OutlineItem(warning) for warning in report.warnings]),
        Section("Escalations waiting", waiting, report.escalations_waiting - len(waiting)),
        Section("Needs a decision", _decisions(report.overview) if report.overview else []),
        Section("New patterns", _patterns(report.having(PatternState.NEW))),
        Section("Reopened patterns", _patterns(report.having(PatternState.REOPENED))),
        Section("Evidence on known patterns", _patterns(report.having(PatternState.KNOWN))),
        Section("Verification", [_fix(check) for check in report.verifying]),
        Section("What fixes have saved", saved),
        Section("Sessions", _usage(report.overview) if report.overview else []),
        Section("Where the tokens went", _spending(report.overview) if report.overview else []),
        Section("Groups to review", _patterns(report.having(PatternState.NEEDS_REVIEW))),
        Section(
            "Monitoring: short of the threshold",
            _patterns(report.having(PatternState.MONITORING)),
            report.more_monitored,
        ),
        Section("Slow burners: at the threshold over 30 days", _patterns(report.slow_burners)),
        Section("What worked", worked),
        Section(
            "Skill alerts", [OutlineItem(alert.message, alert.kind) for alert in report.alerts]
        ),
        Section("Signalbox's own record", [_record(row) for row in report.record]),
        Section("Rejected input", rejected, report.rejected_count - len(rejected)),
        Section("Advice", [OutlineItem(advice) for advice in report.advice]),
    ]
    return [s._replace(items=list(map(_brief, s.items))) for s in every if s.items]


def _decisions(overview: Overview) -> list[OutlineItem]:
    waiting = overview.waiting
    counts = {
        ("draft", "to approve"): waiting.drafts,
        ("question", "to answer"): waiting.questions,
        ("request", "to confirm"): waiting.requests,
    }
    return [OutlineItem(f"{counted(n, noun)} {job}") for (noun, job), n in counts.items() if n]


def _usage(overview: Overview) -> list[OutlineItem]:
    def told(usage: Usage) -> str:
        return (
            f"{counted(usage.sessions, 'session')} and {rounded(usage.tokens)} tokens; "
            f"{usage.failed_share or 0:.1%} of calls failed, and a person stepped in during "
            f"{usage.sessions_stepped_in:,}"
        )

    before = (f"The period before: {told(overview.earlier)}",) if overview.earlier.sessions else ()
    return [OutlineItem(told(overview.usage), details=before)] if overview.usage.sessions else []


def _spending(overview: Overview) -> list[OutlineItem]:
    dearest = (
        (*overview.skills[:5], *overview.instruction_files[:3]) if overview.usage.sessions else ()
    )
    return [
        OutlineItem(each.name, details=(f"{rounded(each.tokens)} in {counted(each.runs, 'run')}",))
        for each in dearest
    ]


def _brief(item: OutlineItem) -> OutlineItem:
    return OutlineItem(shortened(item.text), item.label, tuple(map(shortened, item.details)))


def _patterns(patterns: Iterable[Pattern]) -> list[OutlineItem]:
    return [
        OutlineItem(p.summary, " ".join(filter(None, [p.severity, p.entry_id])), _about(p))
        for p in patterns
    ]


def _about(pattern: Pattern) -> tuple[str, ...]:
    lines = [f"{pattern.rule or pattern.dimension}: {pattern.detail}"]
    if pattern.state.is_news:
        lines.append(pattern.action_taken or "Not registered until a cycle runs")
    elif pattern.state is PatternState.KNOWN and pattern.crossed and not pattern.rule:
        lines[0] += ", which meets the threshold"
    elif pattern.expected_crossing:
        lines.append(f"At this rate it crosses around {pattern.expected_crossing:%Y-%m-%d}")
    return tuple(lines)


def _fix(check: FixCheck) -> OutlineItem:
    progress = check.verification
    outcomes = {
        "verifying": f"Verifying: {listed(progress.missing) or 'the next cycle looks at it'}",
        "resolved": "Resolved: the fix held",
        "did-not-hold": "The fix did not hold, so it is back in progress",
    }
    lines = [outcomes[check.outcome]]
    if progress.counts:
        lines.append(f"Seen in {progress.counts}")
    if progress.after.runs:
        lines.append(f"Before: {_scores(progress.before)}. After: {_scores(progress.after)}")
    return OutlineItem(check.summary, check.entry_id, tuple(lines))


def _scores(scores: Scores) -> str:
    known = {"confidence": scores.confidence, "quality": scores.quality}
    means = [f"{name} {mean:.1f}" for name, mean in known.items() if mean is not None]
    return ", ".join([counted(scores.runs, "run"), *means])


def _record(row: OwnRecord) -> OutlineItem:
    counts = {
        "raised": row.entries,
        "approved": row.approved,
        "rejected": row.rejected,
        "merged or done": row.merged,
        "closed unmerged": row.closed,
        "held": row.fixes_held,
        "did not hold": row.fixes_failed,
    }
    parts = [f"{count} {what}" for what, count in counts.items() if count]
    return OutlineItem(", ".join(parts), row.dimension)
