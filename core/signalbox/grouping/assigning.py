"""Tier 1 as one pure step: new notes and existing groups in, placements out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from signalbox.grouping import describing, parts
from signalbox.grouping.encoder import Matrix
from signalbox.grouping.forming import Cluster, Notes, form
from signalbox.grouping.wording import gist
from signalbox.model.base import stable_id
from signalbox.model.group import Group, Placement, Tier
from signalbox.model.placing import KnownGroup, Note

Embed = Callable[[Sequence[str]], Matrix]


@dataclass
class Changes:
    groups: list[Group] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    relied_on: list[KnownGroup] = field(default_factory=list)
    """The existing groups that gain or lose notes."""


def assign(
    dimension: str, new: Sequence[Note], known: Sequence[KnownGroup], embed: Embed, margin: float
) -> Changes:
    """Place the new notes of one dimension, re-forming the loose groups around them."""
    if not new:
        return Changes()
    everyone = sorted([*new, *(note for group in known for note in group.notes)])
    position = {note: n for n, note in enumerate(everyone)}
    gists = [gist(note.text) for note in everyone]
    notes = Notes(gists, embed(gists))
    before = [
        Cluster(
            sorted(position[note] for note in group.notes),
            held=group.group.group_id if group.is_held else None,
            is_decided=group.is_decided,
        )
        for group in known
    ]
    after = form(notes, before, sorted(position[note] for note in new), margin)

    was_in = {position[note]: group for group in known for note in group.notes}
    by_id = {group.group.group_id: group for group in known}
    unchanged = {tuple(cluster.notes) for cluster in before}
    changes, touched = Changes(), set[str]()
    for cluster in after:
        if tuple(cluster.notes) in unchanged:
            continue
        touched |= {was_in[n].group.group_id for n in cluster.notes if n in was_in}
        group_id = cluster.held or _new_id(everyone[cluster.notes[0]], by_id)
        if not cluster.held or by_id[group_id].may_be_described:
            group = Group(
                group_id=group_id,
                dimension=dimension,
                summary=everyone[describing.most_typical(notes, cluster)].text,
                cohesion=describing.cohesion(notes, cluster),
                review=describing.review_reason(notes, cluster, margin),
            )
            changes.groups.append(group)
        closest = describing.closest_examples(notes, cluster)
        for n in cluster.notes:
            if not (n in was_in and was_in[n].is_held):
                _, text_id, part, text = everyone[n]
                why = (closest[n][1], everyone[closest[n][0]].text) if closest else (None, None)
                placement = Placement(text_id, part, text, group_id, Tier.EMBEDDING, *why)
                changes.placements.append(placement)
    changes.relied_on = [by_id[group_id] for group_id in sorted(touched)]
    return changes


def unplaced_parts(waiting: Sequence[Note], placed: Mapping[tuple[str, int], str]) -> list[Note]:
    """One note for each problem, except those that a decision has placed already."""
    return [
        note._replace(part=part, text=text)
        for note in waiting
        if placed.get((note.text_id, 0)) != note.text
        for part, text in enumerate(parts.split(note.text))
        if (note.text_id, part) not in placed
    ]


def _new_id(oldest: Note, known: dict[str, KnownGroup]) -> str:
    """Named after its oldest note, so that a growing group keeps its id and a rerun agrees."""
    group_id = stable_id("group", oldest.text_id, oldest.part)
    while group_id in known and known[group_id].is_held:
        group_id = stable_id(group_id)
    return group_id
