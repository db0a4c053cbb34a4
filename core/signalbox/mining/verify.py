"""Checks a finding's fix against the transcripts that could have hit it since."""

from datetime import datetime

from signalbox.home import Home
from signalbox.mining.problems import Problem, problems_of
from signalbox.model.entry import Entry, Status, Tally
from signalbox.model.observation import CauseKind, Exposure
from signalbox.registry import verification
from signalbox.registry.exposure import baseline_start
from signalbox.registry.proof import Proof
from signalbox.registry.verdicts import Checked, record_check
from signalbox.registry.verification import Need
from signalbox.store import Connection, entries, observations


def verify_findings(home: Home, as_of: datetime) -> None:
    with home.store.read() as db:
        waiting = [entry for entry in entries.with_status(db, Status.VERIFYING) if entry.observed]
        problems = problems_of(home, db, as_of) if waiting else []
        checks = [(entry, _check(home, db, entry, problems, as_of)) for entry in waiting]
    for entry, checked in checks:
        record_check(home, entry, checked, as_of)


def _check(
    home: Home, db: Connection, entry: Entry, problems: list[Problem], as_of: datetime
) -> Checked:
    fixed_at, window = (
        entry.resolution.action_completed_at or as_of,
        home.settings.transcripts.window,
    )
    enough = home.settings.thresholds.of(entry.dimension) or 1
    tallies = _tallies(home, db, entry, fixed_at, as_of)
    own = Proof(_sum([t.before for t in tallies]), _sum([t.since for t in tallies]))
    problem = next((p for p in problems if p.group.group_id == entry.group_id), None)
    last_here = problem.occurrences[-1].occurred_at if problem else fixed_at
    if entry.evidence.last_seen > max(fixed_at, last_here) and not own.since.hit:
        own = own._replace(since=_sum([own.since, Exposure(1, 1)]))  # The file has a later hit.
    twins = _twins(db, entry, problems, fixed_at)
    extra = len({one.run_id for twin in twins for one in twin.occurrences})
    hit = own.since.hit + extra
    proof = own._replace(since=Exposure(hit, max(hit, own.since.runs)))
    need = Need(own.since.runs, enough, "transcripts that could have hit it")
    progress = verification.progress([need], as_of - fixed_at, window)
    if not own.before.hit:
        unknown = "a scan in a clone whose transcripts hit it before the fix"
        progress = progress.but(missing=(*progress.missing, unknown), share_done=0)
    goes_on = own.since.hit >= enough and own.is_no_rarer
    is_back = goes_on or bool(problem and problem.recurs(fixed_at) and not own.has_clearly_fallen)
    names = [twin.group.group_id for twin in twins]
    progress = verification.with_proof(progress, own if is_back else proof, names, observed=True)
    return Checked(
        progress.but(baseline=own.before),
        own.since.runs,
        verification.verdict(proof),
        own.counts if is_back else None,
        tallies,
    )


def _tallies(
    home: Home, db: Connection, entry: Entry, fixed_at: datetime, as_of: datetime
) -> tuple[Tally, ...]:
    """Return those of each clone that has ever hit it. Another's quiet runs prove nothing."""
    group_id, known = entry.group_id or "", {t.clone: t for t in entry.resolution.tallies}
    start = baseline_start(entry, fixed_at, home.settings.transcripts.window)
    before = observations.exposure(db, group_id, start, fixed_at)
    kept = entry.verification.baseline if entry.verification and not known else None
    kept = known[home.clone].before if home.clone in known else kept
    if kept and kept.runs > before.runs:  # Retention has removed some of those runs.
        before = kept
    since = observations.exposure(db, group_id, fixed_at, as_of)
    if (before.hit or since.hit) and observations.remedy_of(db, group_id).kind:
        known[home.clone] = Tally(clone=home.clone, before=before, since=since)
    return tuple(known[clone] for clone in sorted(known))


def _twins(
    db: Connection, entry: Entry, problems: list[Problem], fixed_at: datetime
) -> list[Problem]:
    """Return the errors that began after the fix in the same commands, and may be it reworded."""
    forms = set(observations.remedy_of(db, entry.group_id or "").forms[:3])
    apart = observations.kept_apart_from(db, entry.group_id or "")
    return [
        problem
        for problem in problems
        if problem.occurrences[0].occurred_at > fixed_at
        and len({one.run_id for one in problem.occurrences}) > 1
        and problem.group.group_id not in (entry.group_id, *apart)
        and (theirs := observations.remedy_of(db, problem.group.group_id)).kind is CauseKind.OTHER
        and forms.intersection(theirs.forms)
    ]


def _sum(counts: list[Exposure]) -> Exposure:
    return Exposure(sum(each.hit for each in counts), sum(each.runs for each in counts))
