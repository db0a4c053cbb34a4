"""Puts findings in groups, one for each problem, and works out each group's remedy.

A group that has an entry or a decision is held: findings may join it, and none is taken out.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from signalbox.home import Home
from signalbox.mining.carry_over import carry_over
from signalbox.mining.families import families_of
from signalbox.mining.remedy import remedy_of
from signalbox.mining.rules import rules_of
from signalbox.model.base import stable_id
from signalbox.model.entry import group_subject
from signalbox.model.group import Group, Placement, Tier
from signalbox.model.observation import CauseKind, StoredObservation
from signalbox.registry import writes
from signalbox.store import Connection, entries, groups, observations, observed_runs, state
from signalbox.store.observed_runs import UNSETTLED

ByText = Mapping[str, Sequence[StoredObservation]]


def group_findings(home: Home) -> None:
    """Bring the groups in line with the stored findings, if those have changed."""
    with home.store.read() as db:
        if not state.get(db, UNSETTLED):
            return
    rules = rules_of(home.path)
    with home.store.write() as db:
        found = carry_over(db, observations.findings(db), rules)
        by_text: dict[str, list[StoredObservation]] = defaultdict(list)
        for one in _read_as_most_are(db, found):
            by_text[one.seen.text_id].append(one)
        _place(db, by_text, home.settings.thresholds.tsg_gap)
        by_group: dict[str, list[StoredObservation]] = defaultdict(list)
        for text_id, place in observations.placed(db).items():
            by_group[place.group_id] += by_text.get(text_id, ())
        by_group = {name: sorted(its, key=_in_time) for name, its in by_group.items() if its}
        _mark_observed(db, list(by_group))
        observations.save_remedies(db, {n: remedy_of(its, rules) for n, its in by_group.items()})
        state.put(db, UNSETTLED, "")


def _read_as_most_are(db: Connection, found: list[StoredObservation]) -> list[StoredObservation]:
    """Give each failure the reading that an entry has, or else that most transcripts share."""
    held = observations.held_groups(db)
    in_held = {i for i, place in observations.placed(db).items() if place.group_id in held}
    readings = {n: one.seen.readings for n, one in enumerate(found) if one.seen.alternatives}
    offered = {(one.seen.text_id, one.run_id) for one in found}
    offered |= {(r.fingerprint, found[n].run_id) for n, its in readings.items() for r in its}
    runs = Counter(fingerprint for fingerprint, _ in offered)
    for number, its in readings.items():
        one = found[number]
        best = max(its, key=lambda r: (r.fingerprint in in_held, runs[r.fingerprint]))
        if best is not its[0] and its[0].fingerprint not in in_held:
            found[number] = one._replace(seen=one.seen.read_as(best))
            observed_runs.drop(db, [one])
            observed_runs.save(db, [found[number]])
    return found


def _place(db: Connection, by_text: ByText, threshold: int) -> None:
    placed, held = observations.placed(db), observations.held_groups(db)
    fixed = {i: place.group_id for i, place in placed.items() if place.group_id in held}
    failures = {i: its for i, its in by_text.items() if _is_worth_a_group(its) or i in fixed}
    wanted = {i: _own_group(its[0]) for i, its in failures.items() if i not in fixed}
    for family in families_of(failures, threshold):
        first = _own_group(failures[family.text_ids[0]][0])
        group_id = next((fixed[i] for i in family.text_ids if i in fixed), None)
        group_id = group_id or stable_id("family", family.summary)
        joined = first.but(group_id=group_id, summary=family.summary)
        wanted |= {i: joined for i in family.text_ids if i not in fixed}
    said = {i for i, its in by_text.items() if its[0].seen.kind is CauseKind.CORRECTION}
    observations.unplace(db, placed.keys() - fixed.keys() - wanted.keys() - said)
    observations.save_wordings(db, failures)
    groups.save(
        db, list({g.group_id: g for g in wanted.values() if g.group_id not in held}.values())
    )
    places = {i: group.group_id for i, group in wanted.items()}
    fresh = (
        Placement(i, 0, failures[i][-1].seen.note, g, Tier.FINGERPRINT) for i, g in places.items()
    )
    groups.place(db, [place for place in fresh if place != placed.get(place.text_id)])


def _is_worth_a_group(found: Sequence[StoredObservation]) -> bool:
    """A test that failed in one transcript is ordinary work. `requests` groups what people say."""
    kind = found[0].seen.kind
    if kind is CauseKind.BROKEN_CODE:
        return len({one.run_id for one in found}) > 1
    return kind is not CauseKind.CORRECTION


def _own_group(one: StoredObservation) -> Group:
    return Group(
        group_id=stable_id("observed", one.seen.text_id),
        dimension=one.seen.kind.dimension,
        summary=one.seen.note,
        observed=True,
    )


def _mark_observed(db: Connection, group_ids: Sequence[str]) -> None:
    """Mark those that were restored from a file or a decision that does not say what they hold."""
    unmarked = (group for group in groups.get(db, group_ids).values() if not group.observed)
    ours = [g for g in unmarked if not observations.has_reported_notes(db, g.group_id)]
    groups.save(db, [group.but(observed=True) for group in ours])
    for group in ours:
        if entry := entries.about(db, group_subject(group.group_id)):
            writes.update(db, entry.but(observed=True, origin=None))


def _in_time(one: StoredObservation) -> tuple[object, str]:
    return one.seen.at, one.seen.key
