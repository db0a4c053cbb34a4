"""Forming groups around new notes. Groups that no new note comes near are not looked at."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from signalbox.grouping import similarity
from signalbox.grouping.encoder import Indices, Matrix
from signalbox.grouping.linkage import islands, link
from signalbox.grouping.neighbours import nearest
from signalbox.grouping.vagueness import is_vague

_EXAMPLES = 6
_COPY = 0.92
_LARGEST_MATRIX = 600
_MAX_PASSES = 6


@dataclass(eq=False)
class Cluster:
    """Notes by their position, oldest first."""

    notes: list[int]
    held: str | None = None
    """The id of a group that keeps its members, and that no other held group may join."""
    is_decided: bool = False
    """Whether more than embeddings put it together, so that its notes may be far apart."""
    strength: float = 1.0
    """The mean score of its pairs."""
    examples: list[int] = field(default_factory=list)
    """The few notes that stand for it."""

    def __post_init__(self) -> None:
        self.examples = self.examples or self.notes[: None if self.is_decided else _EXAMPLES]


@dataclass(frozen=True)
class Notes:
    gists: Sequence[str]
    vectors: Matrix


def form(
    notes: Notes, known: Sequence[Cluster], new: Sequence[int], margin: float
) -> list[Cluster]:
    """Every note's cluster. Those of `known` that stay as they were come back as they are."""
    clusters, unplaced = _place_copies(notes, known, new)
    seeds = [Cluster([note]) for note in unplaced]
    clusters += seeds
    for number in range(_MAX_PASSES):
        if not seeds:
            break
        near = _around(notes, clusters, seeds, margin)
        far = [cluster for cluster in clusters if cluster not in near]
        units = [cluster for cluster in clusters if cluster in near]
        if number == 0:
            units = _take_apart(units)
        merged = _merge(notes, units, far, margin)
        clusters = far + merged
        # A crowd is its own background and hides what lies beyond. Now that a few examples stand
        # for it, look again.
        unchanged = set(units)
        seeds = [c for c in merged if c not in unchanged and len(c.notes) > len(c.examples)]
    return clusters


def _place_copies(
    notes: Notes, known: Sequence[Cluster], new: Sequence[int]
) -> tuple[list[Cluster], list[int]]:
    """A note that all but repeats a held group's note goes where that went."""
    owners = {note: cluster for cluster in known if cluster.held for note in cluster.notes}
    if not owners:
        return list(known), list(new)
    pool = list(owners)
    positions, cosines = nearest(notes.vectors[list(new)], notes.vectors[pool], 1)
    copies: dict[Cluster, list[int]] = {}
    unplaced = []
    for note, position, cosine in zip(new, positions[:, 0], cosines[:, 0], strict=True):
        if cosine >= _COPY:
            copies.setdefault(owners[pool[position]], []).append(note)
        else:
            unplaced.append(note)
    return [
        Cluster(c.notes + copies[c], c.held, c.is_decided, c.strength, c.examples)
        if c in copies
        else c
        for c in known
    ], unplaced


def _around(
    notes: Notes, clusters: Sequence[Cluster], seeds: Sequence[Cluster], margin: float
) -> set[Cluster]:
    """The seeds, and the clusters with a note close enough to matter to one."""
    if len(seeds) == len(clusters):
        return set(seeds)
    owners = [cluster for cluster in clusters for _ in cluster.examples]
    positions, cosines = _neighbours(notes, seeds, clusters)
    is_close = cosines >= similarity.background(cosines)[:, None] - margin
    return {*seeds, *(owners[position] for position in np.unique(positions[is_close]))}


def _take_apart(clusters: Sequence[Cluster]) -> list[Cluster]:
    """Loose groups as single notes, so that the order of arrival leaves no trace in them."""
    loose = sorted(note for cluster in clusters if not cluster.held for note in cluster.notes)
    return [cluster for cluster in clusters if cluster.held] + [Cluster([note]) for note in loose]


def _neighbours(
    notes: Notes, of: Sequence[Cluster], among: Sequence[Cluster]
) -> tuple[Indices, Matrix]:
    queries, pool = notes.vectors[_examples(of)], notes.vectors[_examples(among)]
    return nearest(queries, pool, 1 + similarity.NEIGHBOURS)


def _examples(clusters: Sequence[Cluster]) -> list[int]:
    return [note for cluster in clusters for note in cluster.examples]


def _merge(notes: Notes, units: list[Cluster], far: list[Cluster], margin: float) -> list[Cluster]:
    positions, cosines = _neighbours(notes, units, units + far)
    usual = similarity.background(cosines)
    backgrounds = np.zeros(len(notes.gists), dtype=np.float32)
    backgrounds[_examples(units)] = usual

    owners = np.repeat(np.arange(len(units)), [len(unit.examples) for unit in units])
    rows, ranks = np.nonzero(positions < len(owners))
    others = positions[rows, ranks]
    excess = cosines[rows, ranks] - (usual[rows] + usual[others]) / 2
    strongest = np.argsort(-excess, kind="stable")[: np.count_nonzero(excess >= margin / 2)]
    edges = np.column_stack([owners[rows], owners[others]])[strongest]
    return [
        cluster
        for island in islands(len(units), edges, _LARGEST_MATRIX)
        for cluster in _merge_island(notes, [units[n] for n in island], backgrounds, margin)
    ]


def _merge_island(
    notes: Notes, units: list[Cluster], backgrounds: Matrix, margin: float
) -> list[Cluster]:
    if len(units) == 1:
        return units
    examples = _examples(units)
    scores = similarity.likeness([notes.gists[n] for n in examples], notes.vectors[examples])
    scores -= (backgrounds[examples, None] + backgrounds[examples]) / 2
    sizes = np.array([len(unit.examples) for unit in units])
    starts = np.cumsum(sizes) - sizes
    sums = np.add.reduceat(np.add.reduceat(scores, starts, axis=0), starts, axis=1)
    means = (sums / np.outer(sizes, sizes)).astype(np.float32)
    for n, unit in enumerate(units):
        if unit.is_decided and sizes[n] > 2:
            # It may hold wordings that embeddings would never join. Matching some is enough.
            to_each = np.add.reduceat(scores[starts[n] : starts[n] + sizes[n]], starts, axis=1)
            means[n] = means[:, n] = np.sort(to_each / sizes, axis=0)[-2:].mean(axis=0)
    held = np.array([unit.held is not None for unit in units])
    vague = np.array([all(is_vague(notes.gists[n]) for n in unit.examples) for unit in units])
    means[np.outer(held, held) | (vague[:, None] != vague)] = -np.inf

    merged = []
    for found in link(means, sizes.tolist(), margin):
        rows = [row for n in found for row in range(starts[n], starts[n] + sizes[n])]
        merged.append(_join([units[n] for n in found], scores[np.ix_(rows, rows)]))
    return merged


def _join(units: list[Cluster], scores: Matrix) -> Cluster:
    if len(units) == 1:
        return units[0]
    strength = float(scores.sum() - scores.trace()) / (scores.size - len(scores))
    members = sorted(note for unit in units for note in unit.notes)
    if held := next((unit for unit in units if unit.held), None):
        # It keeps its examples, so that it cannot drift after its newest notes.
        return Cluster(members, held.held, held.is_decided, strength, held.examples)
    return Cluster(members, strength=strength)
