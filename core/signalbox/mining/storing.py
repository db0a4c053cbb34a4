"""Stores mined runs. Transcripts, telemetry and other machines' findings all end here."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import groupby

from signalbox.home import Home
from signalbox.model.observation import CauseKind, Observation, ObservedRun, StoredObservation
from signalbox.privacy import mask_secrets_in
from signalbox.store import Connection, observations, observed_runs, state
from signalbox.store.observed_runs import NEW_MESSAGES, UNSETTLED
from signalbox.transcripts.sources.base import UNIQUE_ID_LENGTH

_TEXTS = {"note", "name", "form", "family", "detail", "call", "output", "worked", "bypass"}


def take_in_observed(home: Home, runs: Sequence[ObservedRun]) -> int:
    """Store runs that were mined elsewhere, and return how many findings are new."""
    masked = [run.but(title="", observations=_masked(run.observations)) for run in runs]
    with home.store.write() as db:
        return len(store_runs(db, masked))


def store_runs(
    db: Connection, runs: Sequence[ObservedRun], *, moving: bool = False
) -> list[StoredObservation]:
    """Store the runs, and return the findings that are new. It is safe to repeat.

    A call that another run holds stays there, as a resumed transcript's copy should. With `moving`
    it comes here, as when a span's conversation becomes known.
    """
    observed_runs.save_runs(db, runs)
    new = []
    for workspace, theirs in groupby(runs, key=lambda run: run.workspace):
        found = [
            StoredObservation(workspace, run.run_id, run.agent, seen)
            for run in theirs
            for seen in run.observations
        ]
        before = observed_runs.with_keys(db, workspace, {one.seen.key for one in found})
        holders = (
            {} if moving else {one.seen.key: one.run_id for one in before if one.seen.mined_by}
        )
        found = [o for o in found if holders.setdefault(o.seen.key, o.run_id) == o.run_id]
        found = _less_copies(db, workspace, _less_those_told_before(db, workspace, found))
        observed_runs.drop(db, _replaced(db, before, found))
        kept = [one for one in found if one.seen.kind is not CauseKind.ORDINARY]
        observed_runs.save(db, kept)
        known = {one.seen.key for one in before}
        new += [one for one in kept if one.seen.key not in known]
    state.put(db, UNSETTLED, "yes")
    if any(not one.seen.note for one in new):
        state.put(db, NEW_MESSAGES, "yes")
    return [one for one in new if one.seen.note]


def _replaced(
    db: Connection, before: Sequence[StoredObservation], found: Sequence[StoredObservation]
) -> list[StoredObservation]:
    """Return the earlier findings of the calls that have now been read again.

    What other rules had put in an entry stays, until `carry_over` has passed the entry on.
    """
    read_by = {one.seen.key: one.seen.mined_by for one in found}
    earlier = [
        o for o in before if o.seen.key in read_by and o.seen.kind is not CauseKind.CORRECTION
    ]
    if all(one.seen.mined_by == read_by[one.seen.key] for one in earlier):
        return earlier
    placed, held = observations.placed(db), observations.held_groups(db)
    in_entries = {text_id for text_id, place in placed.items() if place.group_id in held}
    return [
        one
        for one in earlier
        if one.seen.mined_by == read_by[one.seen.key] or one.seen.text_id not in in_entries
    ]


def _less_those_told_before(
    db: Connection, workspace: str, found: list[StoredObservation]
) -> list[StoredObservation]:
    """A session that also arrives as telemetry tells of each call under a second key."""
    keys: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for one in observed_runs.of_runs(db, workspace, {one.run_id for one in found}):
        for reading in one.seen.readings:
            keys[one.run_id, one.seen.source_id, reading.fingerprint].add(one.seen.key)
    return [
        one
        for one in found
        if len(one.seen.source_id) < UNIQUE_ID_LENGTH
        or keys[one.run_id, one.seen.source_id, one.seen.text_id] <= {one.seen.key}
    ]


def _less_copies(
    db: Connection, workspace: str, found: list[StoredObservation]
) -> list[StoredObservation]:
    """A fork of a fork no longer has the original's key, but its time and content are the same."""

    def moment(seen: Observation) -> tuple[datetime, str]:
        return seen.at, seen.output if seen.kind is CauseKind.CORRECTION else seen.source_id

    first: dict[tuple[datetime, str], Observation] = {}
    for one in [*observed_runs.at_moments(db, workspace, [one.seen for one in found]), *found]:
        first.setdefault(moment(one.seen), one.seen)
    return [
        one
        for one in found
        for known in [first[moment(one.seen)]]
        if known.key == one.seen.key or not (known.is_copy or one.seen.is_copy)
    ]


def _masked(sent: Sequence[Observation]) -> tuple[Observation, ...]:
    """The sender's masking is not relied on, and a server keeps nothing that people said."""
    failures = (seen for seen in sent if seen.kind is not CauseKind.CORRECTION)
    return tuple(
        Observation.model_validate(
            {
                name: mask_secrets_in(value) if name in _TEXTS or name == "alternatives" else value
                for name, value in seen.model_dump(mode="json").items()
            }
        )
        for seen in failures
        if seen.note or seen.kind is CauseKind.ORDINARY
    )
