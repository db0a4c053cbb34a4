"""What people see of a group: its summary, why it needs review, and why each note is in it."""

import numpy as np

from signalbox.grouping.forming import Cluster, Notes
from signalbox.grouping.neighbours import nearest
from signalbox.grouping.vagueness import is_vague

VAGUE = "Its notes name no concrete problem."
MIXED = "Its notes are only loosely alike, and may be about different problems."
_CLEAR_BY = 0.04
_SAMPLE = 50


def review_reason(notes: Notes, cluster: Cluster, margin: float) -> str | None:
    if all(is_vague(notes.gists[note]) for note in cluster.examples):
        return VAGUE
    return MIXED if cluster.strength < margin + _CLEAR_BY else None


def most_typical(notes: Notes, cluster: Cluster) -> int:
    sample = notes.vectors[cluster.notes[:_SAMPLE]]
    # Rounded, so that a tie, as in any pair, goes to the older note on every processor.
    return cluster.notes[int(np.round(sample @ sample.mean(axis=0), 4).argmax())]


def cohesion(notes: Notes, cluster: Cluster) -> float:
    """The mean cosine between two of its notes."""
    count = len(cluster.notes)
    if count == 1:
        return 1.0
    total = notes.vectors[cluster.notes].sum(axis=0)
    return round(min(max((float(total @ total) - count) / (count * (count - 1)), 0), 1), 3)


def closest_examples(notes: Notes, cluster: Cluster) -> dict[int, tuple[int, float]]:
    """For each note that is not alone, the closest of the group's other notes and their cosine."""
    if len(cluster.notes) == 1:
        return {}
    pool = cluster.notes[:_SAMPLE]
    positions, cosines = nearest(notes.vectors[cluster.notes], notes.vectors[pool], 2)
    found = {}
    for note, best, scores in zip(cluster.notes, positions.tolist(), cosines.tolist(), strict=True):
        rank = int(pool[best[0]] == note)
        found[note] = pool[best[rank]], round(min(scores[rank], 1), 3)
    return found
