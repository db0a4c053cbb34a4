"""Applying people's corrections: when they are made, and again from the registry's files."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from pydantic import TypeAdapter, ValidationError

from signalbox.grouping import splitting
from signalbox.home import Home
from signalbox.model.correction import Correction
from signalbox.model.decision import Decision
from signalbox.model.entry import group_subject
from signalbox.model.group import Group, Placement, Tier
from signalbox.model.note_id import id_of
from signalbox.model.verdict import Verdict
from signalbox.privacy import may_be_masked_from
from signalbox.store import (
    Connection,
    advice,
    candidates,
    claims,
    decisions,
    entries,
    groups,
    known_groups,
    members,
    pins,
    verdicts,
)

CORRECTION = "correction"
VERDICTS = "verdicts"
CLAIMS = "claims"
_COHESION_SAMPLE = 50


def apply_restored(home: Home) -> list[str]:
    """Take in the corrections and verdicts that came from files, and return warnings.

    A note that is not here yet goes where the person put it in whichever cycle it arrives.
    """
    with home.store.read() as db:
        waiting = decisions.find(db, CLAIMS, CORRECTION, VERDICTS, only_pending=True)
        if not (waiting or pins.any_arrived(db)):
            return []
    warnings = []
    with home.store.write() as db:
        for decision in _to_replay(db):
            try:
                _replay(db, decision)
            except ValidationError:
                warnings.append(
                    f"The decision {decision.decision_id} in the registry folder is damaged or "
                    "from a newer Signalbox, and was not applied."
                )
            else:
                decisions.mark_applied(db, [decision.decision_id])
        _place_pinned(db)
    return warnings


def apply_correction(db: Connection, correction: Correction, at: datetime) -> None:
    if correction.absorbed and correction.groups:
        into = correction.groups[0].group_id
        pins.redirect(db, correction.absorbed, into)
        pins.pin(db, map(id_of, groups.members(db, [correction.absorbed])), into)
    before = groups.get(db, [pinned.group_id for pinned in correction.groups])
    for pinned in correction.groups:
        # A group that is split off is of its source's kind.
        origin = before.get(pinned.group_id) or next(iter(before.values()), None)
        described = pinned.model_dump(exclude={"note_ids", "examples"})
        if (here := before.get(pinned.group_id)) and may_be_masked_from(
            pinned.summary, here.summary
        ):
            described["summary"] = here.summary
        groups.save(
            db,
            [Group(**described, settled_by=Tier.PERSON, observed=bool(origin and origin.observed))],
        )
        stand_ins = pins.add_stand_ins(db, pinned.dimension, pinned.examples, at)
        pins.pin(db, [*pinned.note_ids, *stand_ins], pinned.group_id)
    _place_pinned(db)
    if correction.apart:
        pins.keep_apart(db, *correction.apart)
    group_ids = [pinned.group_id for pinned in correction.groups]
    advice.drop_moves_from(db, group_ids)
    groups.reexamine(db, group_ids)


@contextmanager
def following_runs(db: Connection, group_ids: Collection[str]) -> Iterator[None]:
    """Runs that leave a restored entry also leave the count that it inherited from its file."""
    before = [
        (entry.uid, group_id, counted, members.runs_until(db, group_id, counted.until))
        for group_id in entries.registered_groups(db).intersection(group_ids)
        if (entry := entries.about(db, group_subject(group_id)))
        and (counted := entries.inherited(db, entry.uid))
    ]
    yield
    for uid, group_id, counted, stored in before:
        if (left := stored - members.runs_until(db, group_id, counted.until)) > 0:
            entries.inherit(db, uid, counted._replace(runs=max(0, counted.runs - left)))


def cohesion_of(home: Home, notes: Sequence[Placement]) -> float | None:
    if len(notes) == 1:
        return 1.0
    # These import NumPy, which a scan with nothing new does without.
    from signalbox.grouping.descriptions import cohesion
    from signalbox.grouping.place_notes import stored_vectors

    return cohesion(stored_vectors(home, [note.text for note in notes[:_COHESION_SAMPLE]])[1])


def _to_replay(db: Connection) -> list[Decision]:
    """Those that wait, and the corrections made after them, which must keep the last word."""
    waiting = decisions.find(db, CORRECTION, only_pending=True)
    later = [d for d in decisions.find(db, CORRECTION) if d.at >= waiting[0].at] if waiting else []
    restated, judged = (decisions.find(db, kind, only_pending=True) for kind in (CLAIMS, VERDICTS))
    return [*restated, *judged, *later]


def _replay(db: Connection, decision: Decision) -> None:
    if decision.kind == CORRECTION:
        apply_correction(db, Correction.model_validate(decision.details), decision.at)
        return
    if decision.kind == CLAIMS:
        restated = TypeAdapter(dict[str, list[str]]).validate_python(decision.details.get(CLAIMS))
        claims.add(db, restated)
        known_groups.unplace_texts(db, restated)
        return
    for verdict in TypeAdapter(list[Verdict]).validate_python(decision.details.get(VERDICTS)):
        verdicts.add(db, verdict, decision.at, is_mirrored=True)
        candidates.mark_judged(db, verdict.labels)


def _place_pinned(db: Connection) -> None:
    arrived = pins.take_arrived(db)
    known = groups.get(db, {pin.group_id for pin in arrived})
    restated = claims.of_texts(db, {pin.text_id for pin in arrived})
    placed = []
    for pin in arrived:
        text = pin.placed_text or splitting.text_of(
            pin.whole_text, pin.part, restated.get(pin.text_id, ())
        )
        if not text:
            continue
        placed.append(Placement(pin.text_id, pin.part, text, pin.group_id, Tier.PERSON))
        if pin.group_id not in known:  # It was dropped when its last stored note left.
            known[pin.group_id] = Group(
                group_id=pin.group_id,
                dimension=pin.dimension,
                summary=text,
                settled_by=Tier.PERSON,
            )
            groups.save(db, [known[pin.group_id]])
    groups.place(db, placed)
    pins.leave_waiting(db, {pin.text_id for pin in arrived if pin.is_waiting})
