"""Average linkage that starts from given groups and keeps some apart, which SciPy's cannot."""

from collections.abc import Sequence

import numpy as np

from signalbox.grouping.encoder import Indices, Matrix


def link(scores: Matrix, sizes: Sequence[int], threshold: float) -> list[list[int]]:
    """Merge clusters while the mean score between two reaches the threshold.

    `scores` holds the mean between each pair of starting clusters, or minus infinity if they must
    never meet. This is the nearest-neighbour chain algorithm, which takes quadratic time.
    """
    scores = np.minimum(scores, scores.T)  # The chain could loop on rounding differences.
    np.fill_diagonal(scores, -np.inf)
    weights = list(sizes)
    growing = {n: [n] for n in range(len(sizes))}
    finished: list[list[int]] = []
    chain: list[int] = []
    while growing:
        chain = chain or [next(iter(growing))]
        last = chain[-1]
        best = int(scores[last].argmax())
        if scores[last, best] < threshold:
            finished.append(growing.pop(chain.pop()))
        elif len(chain) > 1 and scores[last, chain[-2]] >= scores[last, best]:
            gone, kept = chain.pop(), chain.pop()
            total = weights[gone] + weights[kept]
            merged = (weights[gone] * scores[gone] + weights[kept] * scores[kept]) / total
            scores[kept] = scores[:, kept] = merged
            scores[:, gone] = -np.inf
            weights[kept] = total
            growing[kept] += growing.pop(gone)
            continue
        else:
            chain.append(best)
            continue
        scores[:, last] = -np.inf
    return [sorted(cluster) for cluster in finished]


def islands(count: int, edges: Indices, most: int) -> list[Indices]:
    """Split nodes into connected sets of at most `most`, given pairs listed strongest first."""
    if count <= most:
        return [np.arange(count)]
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(edges)), edges.T), shape=(count, count))
    labels = connected_components(graph, directed=False)[1]
    found = []
    for nodes in np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]):
        if len(nodes) <= most:
            found.append(nodes)
            continue
        inner = np.searchsorted(nodes, edges[labels[edges[:, 0]] == labels[nodes[0]]])
        strongest = inner[: len(inner) * 4 // 5]
        found += [nodes[part] for part in islands(len(nodes), strongest, most)]
    return found
