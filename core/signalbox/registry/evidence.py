"""Counting an entry's evidence over its whole life."""

from collections.abc import Iterable, Sequence

from signalbox.model.entry import MAX_EXAMPLES, Evidence, Inherited
from signalbox.model.group import Occurrence
from signalbox.model.run import Run
from signalbox.privacy import public_run_id


def of_notes(
    occurrences: Sequence[Occurrence],
    window: str,
    before: Evidence | None = None,
    inherited: Inherited | None = None,
) -> Evidence:
    """The evidence of a group's occurrences, which are in time order and not empty."""
    runs = {seen.run_key: seen.run_id for seen in occurrences}
    skills = {seen.skill for seen in occurrences}
    counted = Evidence(
        signal_count=len(runs),
        time_window=before.time_window if before else window,
        affected_skills=tuple(sorted(filter(None, skills))),
        representative_run_ids=tuple(runs.values())[-MAX_EXAMPLES:],
        first_seen=occurrences[0].occurred_at,
        last_seen=occurrences[-1].occurred_at,
        threshold_skills=tuple(s for s in before.threshold_skills if s in skills) if before else (),
    )
    if not (before and inherited):
        return counted
    # The file counted runs that may or may not be stored here, so they cannot simply be added.
    early = len({seen.run_key for seen in occurrences if seen.occurred_at <= inherited.until})
    return joined(before, counted, max(inherited.runs, early) + len(runs) - early)


def of_runs(runs: Sequence[Run], window: str, before: Evidence | None = None) -> Evidence:
    """A health entry's evidence: the runs of each window in which its rule was met."""
    counted = Evidence(
        signal_count=len(runs),
        time_window=window,
        affected_skills=tuple({run.skill for run in runs if run.skill}),
        representative_run_ids=tuple(run.run_id for run in runs[-MAX_EXAMPLES:]),
        first_seen=min(run.first_at for run in runs),
        last_seen=max(run.last_at for run in runs),
    )
    if not before:
        return counted
    later = sum(run.first_at > before.last_seen for run in runs)
    return joined(before, counted, max(before.signal_count + later, len(runs)))


def joined(older: Evidence, newer: Evidence, count: int) -> Evidence:
    # An id that came from a registry file is in its public form, and is still the same run.
    known = {public_run_id(run_id) for run_id in newer.representative_run_ids}
    kept = [i for i in older.representative_run_ids if public_run_id(i) not in known]
    return with_threshold_skills(older, newer.threshold_skills).but(
        signal_count=count,
        affected_skills=tuple(sorted({*older.affected_skills, *newer.affected_skills})),
        representative_run_ids=(*kept, *newer.representative_run_ids)[-MAX_EXAMPLES:],
        first_seen=min(older.first_seen, newer.first_seen),
        last_seen=max(older.last_seen, newer.last_seen),
    )


def with_threshold_skills(evidence: Evidence, skills: Iterable[str | None]) -> Evidence:
    met = sorted({*evidence.threshold_skills, *skills}, key=lambda skill: skill or "")
    return evidence.but(threshold_skills=tuple(met))
