"""Exact nearest neighbours, without ever holding all pairs."""

import numpy as np

from signalbox.grouping.encoder import Indices, Matrix

_BLOCK_CELLS = 4_000_000


def nearest(queries: Matrix, pool: Matrix, k: int) -> tuple[Indices, Matrix]:
    """For each query, the positions and cosines of its `k` closest rows of the pool, best first."""
    k = min(k, len(pool))
    positions = np.empty((len(queries), k), dtype=np.intp)
    cosines = np.empty((len(queries), k), dtype=np.float32)
    if not k:
        return positions, cosines
    step = max(1, _BLOCK_CELLS // len(pool))
    for start in range(0, len(queries), step):
        block = queries[start : start + step] @ pool.T
        best = np.argpartition(block, -k, axis=1)[:, -k:]
        values = np.take_along_axis(block, best, axis=1)
        order = np.lexsort((best, -values), axis=1)
        positions[start : start + step] = np.take_along_axis(best, order, axis=1)
        cosines[start : start + step] = np.take_along_axis(values, order, axis=1)
    return positions, cosines
