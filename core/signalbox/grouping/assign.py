"""Tier 1 as one pure step: new notes and existing groups in, placements out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from signalbox.grouping import descriptions, splitting
from signalbox.grouping.clusters import Cluster
from signalbox.grouping.encoder import Embed
from signalbox.grouping.gist import gists_together
from signalbox.grouping.new_groups import form
from signalbox.grouping.similarity import ComparedNotes
from signalbox.model.base import stable_id
from signalbox.model.group import Group, Placement, Tier
from signalbox.model.known_group import Claim, KnownGroup

_FEWEST_PINNED = 3
_MOST_UNSETTLED = 12


@dataclass
class Changes:
    groups: list[Group] = field(default_factory=list)
    placements: list[Placement] = field(default_factory=list)
    relied_on: list[KnownGroup] = field(default_factory=list)
    """The existing groups that these changes touch."""


def unplaced_parts(
    waiting: Sequence[Claim],
    placed: Mapping[tuple[str, int], str],
    restated: Mapping[str, Sequence[str]],
) -> list[Claim]:
    """One note for each claim, except those that a decision has placed already."""
    placed_in: dict[str, dict[int, str]] = defaultdict(dict)
    for (text_id, part), text in placed.items():
        placed_in[text_id][part] = text
    return [
        note._replace(part=part, text=text)
        for note in waiting
        for part, text in splitting.unplaced(
            note.text, placed_in[note.text_id], restated.get(note.text_id)
        ).items()
    ]


def assign(
    dimension: str,
    new: Sequence[Claim],
    known: Sequence[KnownGroup],
    embed: Embed,
    margin: float,
    threshold: int = _FEWEST_PINNED,
) -> Changes:
    """Place the new notes of one dimension, re-forming the loose groups around them."""
    if not new:
        return Changes()
    pool = _Pool(dimension, new, known, embed)
    before = [pool.cluster_of(old, keep=max(threshold, _FEWEST_PINNED)) for old in known]
    after = form(pool.notes, before, pool.arrivals, margin)

    by_members = {tuple(cluster.notes): old for cluster, old in zip(before, known, strict=True)}
    changes, touched = Changes(), set[str]()
    for cluster in after:
        same = by_members.get(tuple(cluster.notes))
        if same and (cluster.strength is None or not same.may_be_described):
            if repeats := list(pool.repeats(cluster, same.group.group_id)):
                changes.placements += repeats
                touched.add(same.group.group_id)
            continue
        touched |= {pool.was_in[n].group.group_id for n in cluster.notes if n in pool.was_in}
        old = pool.held[cluster.held] if cluster.held else same
        group = (
            old.group if old and not old.may_be_described else pool.describe(cluster, old, margin)
        )
        if not old or group != old.group:
            changes.groups.append(group)
        if not same:
            changes.placements += pool.placements(cluster, group.group_id)
        changes.placements += pool.repeats(cluster, group.group_id)
    changes.relied_on = [old for old in known if old.group.group_id in touched]
    return changes


class _Pool:
    """Translates between stored notes and groups, and the positions that clusters are made of."""

    def __init__(
        self, dimension: str, new: Sequence[Claim], known: Sequence[KnownGroup], embed: Embed
    ) -> None:
        self._dimension, self._embed = dimension, embed
        placed = [note for old in known for note in old.notes]
        everyone = [*placed, *sorted(new)]
        gist_of = dict(zip(everyone, gists_together([n.text for n in everyone]), strict=True))
        # A note that only repeats another's gist follows it, so a crowd is weighed as one note.
        first = {gist_of[note]: note for note in reversed(everyone)}
        self._repeats: dict[Claim, list[Claim]] = defaultdict(list)
        for note in sorted(new):
            if (original := first[gist_of[note]]) != note:
                self._repeats[original].append(note)
        originals = [note for note in new if first[gist_of[note]] == note]
        self._stored = sorted([*originals, *placed])
        self.position = {note: n for n, note in enumerate(self._stored)}
        self.arrivals = sorted(self.position[note] for note in originals)
        self.was_in = {self.position[note]: old for old in known for note in old.notes}
        self.held = {old.group.group_id: old for old in known if old.is_held}
        gists = [gist_of[note] for note in self._stored]
        self.notes = ComparedNotes(gists, embed(gists))

    def cluster_of(self, old: KnownGroup, keep: int) -> Cluster:
        members = [self.position[note] for note in old.notes]
        cluster = Cluster(members, old.group.group_id if old.is_held else None)
        if old.is_decided:
            cluster.vouched = sorted(self.position[note] for note in old.vouched)
            cluster.examples = sorted({*cluster.examples, *cluster.vouched})
        elif old.is_untouched and keep < len(members) <= _MOST_UNSETTLED:
            # It was formed when few notes were known. It keeps enough of them to stay a pattern.
            heart = next((n for n in old.notes if n.text == old.group.summary), old.notes[0])
            vectors = self.notes.vectors
            distance = -(vectors[members] @ vectors[self.position[heart]]).round(4)
            cluster.pinned = sorted(members[n] for n in distance.argsort(kind="stable")[:keep])
        return cluster

    def describe(self, cluster: Cluster, old: KnownGroup | None, margin: float) -> Group:
        review = old.group.review if old else None
        return Group(
            group_id=old.group.group_id if old else self._new_id(cluster),
            dimension=self._dimension,
            summary=self._stored[descriptions.most_typical(self.notes, cluster)].text,
            cohesion=descriptions.cohesion(self.notes.vectors[cluster.notes]),
            review=descriptions.review_reason(self.notes, cluster, margin, review, self._embed),
        )

    def placements(self, cluster: Cluster, group_id: str) -> Iterator[Placement]:
        """Those that a held group already has stay as they are, whichever tier made them."""
        staying = {self.position[n] for n in self.held[group_id].notes} if cluster.held else set()
        moving = [n for n in cluster.notes if n not in staying]
        for n, nearest, score in descriptions.closest_examples(self.notes, cluster, moving):
            _, text_id, part, text = self._stored[n]
            example = None if nearest is None else self._stored[nearest].text
            yield Placement(text_id, part, text, group_id, Tier.EMBEDDING, score, example)

    def repeats(self, cluster: Cluster, group_id: str) -> Iterator[Placement]:
        for original in map(self._stored.__getitem__, cluster.notes):
            for _, text_id, part, text in self._repeats.get(original, ()):
                yield Placement(text_id, part, text, group_id, Tier.EMBEDDING, 1.0, original.text)

    def _new_id(self, cluster: Cluster) -> str:
        """Named after its oldest note, so that a growing group keeps its id and a rerun agrees."""
        oldest = self._stored[cluster.notes[0]]
        group_id = stable_id("group", oldest.text_id, oldest.part)
        while group_id in self.held:
            group_id = stable_id(group_id)
        return group_id
