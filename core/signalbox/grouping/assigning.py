"""Tier 1 as one pure step: new notes and existing groups in, placements out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from signalbox.grouping import describing, parts
from signalbox.grouping.clusters import Cluster
from signalbox.grouping.encoder import Matrix
from signalbox.grouping.forming import form
from signalbox.grouping.similarity import Notes
from signalbox.grouping.wording import gist
from signalbox.model.base import stable_id
from signalbox.model.group import Group, Placement, Tier
from signalbox.model.placing import KnownGroup, Note

Embed = Callable[[Sequence[str]], Matrix]

_FEWEST_PINNED = 3
_MOST_UNSETTLED = 12


@dataclass
class Changes:
    groups: list[Group] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    relied_on: list[KnownGroup] = field(default_factory=list)
    """The existing groups that these changes touch."""


def unplaced_parts(waiting: Sequence[Note], placed: Mapping[tuple[str, int], str]) -> list[Note]:
    """One note for each problem, except those that a decision has placed already."""
    return [
        note._replace(part=part, text=text)
        for note in waiting
        if placed.get((note.text_id, 0)) != note.text
        for part, text in enumerate(parts.split(note.text))
        if (note.text_id, part) not in placed
    ]


def assign(
    dimension: str,
    new: Sequence[Note],
    known: Sequence[KnownGroup],
    embed: Embed,
    margin: float,
    threshold: int = _FEWEST_PINNED,
) -> Changes:
    """Place the new notes of one dimension, re-forming the loose groups around them."""
    if not new:
        return Changes()
    everyone = sorted([*new, *(note for old in known for note in old.notes)])
    position = {note: n for n, note in enumerate(everyone)}
    gists = [gist(note.text) for note in everyone]
    notes = Notes(gists, embed(gists))
    before = [_as_cluster(old, position, notes, max(threshold, _FEWEST_PINNED)) for old in known]
    after = form(notes, before, sorted(position[note] for note in new), margin)

    was_in = {position[note]: old for old in known for note in old.notes}
    held = {old.group.group_id: old for old in known if old.is_held}
    unchanged = {tuple(cluster.notes): old for cluster, old in zip(before, known, strict=True)}
    changes, touched = Changes(), set[str]()
    for cluster in after:
        same = unchanged.get(tuple(cluster.notes))
        old = held[cluster.held] if cluster.held else same
        if same and (cluster.strength is None or not same.may_be_described):
            continue
        touched |= {was_in[n].group.group_id for n in cluster.notes if n in was_in}
        group_id = old.group.group_id if old else _new_id(everyone[cluster.notes[0]], held)
        if not old or old.may_be_described:
            review = describing.review_reason(notes, cluster, margin, old and old.group.review)
            group = Group(
                group_id=group_id,
                dimension=dimension,
                summary=everyone[describing.most_typical(notes, cluster)].text,
                cohesion=describing.cohesion(notes, cluster),
                review=review,
            )
            changes.groups += [] if old and group == old.group else [group]
        if not same:
            moving = [n for n in cluster.notes if not (cluster.held and was_in.get(n) is old)]
            for n, nearest, score in describing.closest_examples(notes, cluster, moving):
                _, text_id, part, text = everyone[n]
                example = None if nearest is None else everyone[nearest].text
                changes.placements.append(
                    Placement(text_id, part, text, group_id, Tier.EMBEDDING, score, example)
                )
    changes.relied_on = [old for old in known if old.group.group_id in touched]
    return changes


def _as_cluster(old: KnownGroup, position: Mapping[Note, int], notes: Notes, keep: int) -> Cluster:
    members = [position[note] for note in old.notes]
    cluster = Cluster(members, old.group.group_id if old.is_held else None, None, old.is_decided)
    if old.is_untouched and not old.is_decided and keep < len(members) <= _MOST_UNSETTLED:
        # A young entry was formed from few notes. It keeps its heart, and enough to stay a pattern.
        heart = next((position[n] for n in old.notes if n.text == old.group.summary), members[0])
        closeness = (notes.vectors[members] @ notes.vectors[heart]).round(4)
        cluster.pinned = sorted(members[n] for n in (-closeness).argsort(kind="stable")[:keep])
    return cluster


def _new_id(oldest: Note, taken: Mapping[str, KnownGroup]) -> str:
    """Named after its oldest note, so that a growing group keeps its id and a rerun agrees."""
    group_id = stable_id("group", oldest.text_id, oldest.part)
    while group_id in taken:
        group_id = stable_id(group_id)
    return group_id
