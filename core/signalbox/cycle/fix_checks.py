"""What the runs since a fix say about it, for each kind of entry."""

from datetime import datetime
from typing import assert_never

from signalbox.cycle.survey import Survey
from signalbox.detection.textual import find_crossing
from signalbox.grouping.related import look_alikes
from signalbox.home import Home
from signalbox.model.entry import Entry, EntryKind, Scores, Status
from signalbox.model.observation import Exposure
from signalbox.model.run import since
from signalbox.model.window import Span, Windows
from signalbox.registry import verification
from signalbox.registry.exposure import baseline_start, exposure
from signalbox.registry.proof import Proof
from signalbox.registry.verdicts import Checked, record_check
from signalbox.store import Connection, cycles, entries, evidence, runs


def verify_fixes(home: Home, found: Survey) -> None:
    with home.store.read() as db:
        waiting = entries.with_status(db, Status.VERIFYING)
    for entry in waiting:
        fixed_at = entry.resolution.action_completed_at
        if fixed_at and (checked := check_fix(home, found, entry, fixed_at)):
            record_check(home, entry, checked, found.scope.as_of)


def check_fix(home: Home, found: Survey, entry: Entry, fixed_at: datetime) -> Checked | None:
    span = Span(fixed_at, found.scope.as_of)
    match entry.kind:
        case EntryKind.REPORTED:
            checked = _by_runs(home, found, entry, fixed_at)
            return _by_share(home, entry, checked, found.scope.windows, span)
        case EntryKind.HEALTH:
            return _by_rule(home, found, entry, fixed_at)
        case EntryKind.OBSERVED | EntryKind.STALE_TOOL:
            return None  # Later transcripts verify the one, and a clean probe the other.
        case _:
            assert_never(entry.kind)


def _by_runs(home: Home, found: Survey, entry: Entry, fixed_at: datetime) -> Checked:
    """Whether there were enough runs of the skills that it is about."""
    as_of, skills = found.scope.as_of, entry.watched_skills
    latest = [
        run for skill in skills for run in since(found.health.latest.get(skill, []), fixed_at)
    ]
    with home.store.read() as db:
        inherited, runs_since = _runs_since(db, entry, fixed_at, as_of)
        earlier = entry.verification
        before = earlier.before if earlier else _before(db, found, entry, fixed_at)
    needs = verification.runs_needed(entry, latest, _enough(home, entry))
    window, after = found.scope.windows.longest_of(skills), verification.scores(latest)
    progress = verification.progress(needs, as_of - fixed_at, window)
    return Checked(progress.but(before=before, after=after, inherited_runs=inherited), runs_since)


def _by_rule(home: Home, found: Survey, entry: Entry, fixed_at: datetime) -> Checked:
    checked = _by_runs(home, found, entry, fixed_at)
    counts = verification.score_counts(checked.progress.before, checked.progress.after)
    with home.store.read() as db:
        skill = entry.evidence.affected_skills[0]
        finding = entry.rule and found.health.finding_since(db, skill, entry.rule, fixed_at)
    return checked._replace(
        progress=checked.progress.but(counts=counts),
        if_resolved=f"The rule is no longer met: {counts}",
        relapse=f"{finding} ({counts})" if finding else None,
    )


def _by_share(home: Home, entry: Entry, checked: Checked, windows: Windows, span: Span) -> Checked:
    """Whether fewer runs hit it than before."""
    (fixed_at, as_of), group_id = span, entry.group_id or ""
    window, threshold = windows.longest_of(entry.watched_skills), _enough(home, entry)
    start = baseline_start(entry, fixed_at, window)
    kept = entry.verification.baseline if entry.verification else None
    with home.store.read() as db:
        before = exposure(db, entry, start, fixed_at)
        if kept and kept.runs > before.runs:  # Retention has removed some of them.
            before = kept
        # With nothing to compare, as after a restore, only a clean window can resolve it.
        after = fixed_at if before.hit else max(fixed_at, as_of - window)
        own = Proof(before, exposure(db, entry, after, as_of))
        later = evidence.of_groups(db, [group_id], as_of, after=fixed_at)[group_id]
    alike = look_alikes(home, entry, start, as_of)
    seen = [occurrence for occurrences in alike.values() for occurrence in occurrences]
    earlier = {each.run_key for each in seen if before.hit and each.occurred_at <= fixed_at}
    newer = {each.run_key for each in seen if each.occurred_at > after}
    proof = Proof(_plus(before, earlier), _plus(own.since, newer))
    recent = [name for name, occurrences in alike.items() if occurrences[-1].occurred_at > after]
    goes_on = own.since.hit >= threshold and own.is_no_rarer and not checked.progress.missing
    is_back = goes_on or find_crossing(later, [span], windows, threshold)
    progress = verification.with_proof(
        checked.progress, own if is_back else proof, recent, observed=False
    )
    return checked._replace(
        progress=progress.but(baseline=before),
        if_resolved=verification.verdict(proof),
        relapse=own.counts if is_back else None,
    )


def _enough(home: Home, entry: Entry) -> int:
    return home.settings.thresholds.of(entry.dimension) or home.settings.health.min_runs


def _plus(counted: Exposure, run_keys: set[str]) -> Exposure:
    hit = counted.hit + len(run_keys)
    return Exposure(hit, max(hit, counted.runs))


def _runs_since(
    db: Connection, entry: Entry, fixed_at: datetime, as_of: datetime
) -> tuple[int, int]:
    """What a restored file had counted, which this database may never have seen, and the total."""
    filed = entry.resolution.post_resolution_signal_count or 0
    inherited = entry.verification.inherited_runs if entry.verification else filed
    restored = cycles.restored_until(db) if inherited else None
    later = runs.count(db, entry.watched_skills, max(restored, fixed_at), as_of) if restored else 0
    return inherited, max(runs.count(db, entry.watched_skills, fixed_at, as_of), inherited + later)


def _before(db: Connection, found: Survey, entry: Entry, fixed_at: datetime) -> Scores:
    skills = entry.watched_skills
    earlier = runs.in_window(db, fixed_at - found.scope.windows.longest_of(skills), fixed_at)
    return verification.scores([run for run in earlier if run.skill in skills])
