"""Groups that were kept apart but are close enough to ask "same problem?"."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np

from signalbox.grouping.encoder import Matrix
from signalbox.grouping.neighbours import nearest

_WORTH_ASKING = 0.35
_EXAMPLES = 6
_NEIGHBOURS = _EXAMPLES + 3


class NearMiss(NamedTuple):
    first: str
    second: str
    score: float
    """The cosine of the two groups' closest notes."""


def closest_groups(
    vectors: Matrix, group_ids: Sequence[str], apart: Container[tuple[str, str]] = ()
) -> list[NearMiss]:
    """The closest pairs of groups, best first, given each note's vector and group."""
    rows: dict[str, list[int]] = {}
    for row, group_id in enumerate(group_ids):
        rows.setdefault(group_id, []).append(row)
    # With only a few notes from each group, a large one cannot fill its own neighbourhood.
    kept = [row for members in rows.values() for row in members[:_EXAMPLES]]
    positions, cosines = nearest(vectors[kept], vectors[kept], _NEIGHBOURS)
    best: dict[tuple[str, str], float] = {}
    for row, rank in np.argwhere(cosines >= _WORTH_ASKING):
        first, second = sorted((group_ids[kept[row]], group_ids[kept[positions[row, rank]]]))
        if first != second and (first, second) not in apart:
            best[first, second] = max(best.get((first, second), 0), float(cosines[row, rank]))
    found = [NearMiss(*pair, round(score, 3)) for pair, score in best.items()]
    return sorted(found, key=lambda miss: (-miss.score, miss))
