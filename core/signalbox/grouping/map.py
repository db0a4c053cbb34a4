"""Notes as points on a plane. This is for pictures only: no grouping rests on it."""

import io
import os
import sys
from importlib import import_module

import numpy as np

from signalbox.grouping.encoder import Matrix
from signalbox.grouping.neighbours import nearest

FEWEST_FOR_UMAP = 15


def principal_components(vectors: Matrix) -> Matrix:
    """A rough map that takes no time, for any number of notes."""
    if len(vectors) < 2:
        return np.zeros((len(vectors), 2), dtype=np.float32)
    centred = vectors - vectors.mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)
    points: Matrix = centred @ axes[:, [-1, -2]]
    return points


def umap_layout(vectors: Matrix) -> Matrix:
    """Slow the first time in a process, which compiles UMAP."""
    umap = import_module("umap")

    neighbours = min(10, len(vectors) // 3)
    reducer = umap.UMAP(
        neighbours, metric="cosine", min_dist=0.1, init="pca", random_state=0, n_jobs=1
    )
    points: Matrix = reducer.fit_transform(vectors)
    # UMAP gives no position to a note that is unlike every other.
    return np.nan_to_num(points)


def beside_neighbours(vectors: Matrix, mapped: Matrix, points: Matrix) -> Matrix:
    """Places for notes that came after the map was made: by the nearest, towards the next."""
    found, _ = nearest(vectors, mapped, 2)
    placed: Matrix = 0.85 * points[found[:, 0]] + 0.15 * points[found[:, -1]]
    return placed


def main() -> None:
    """Vectors on standard input, points on standard output, both in NumPy's format."""
    if hasattr(os, "nice"):
        os.nice(10)
    result = io.BytesIO()
    np.save(result, umap_layout(np.load(io.BytesIO(sys.stdin.buffer.read()))))
    sys.stdout.buffer.write(result.getvalue())


if __name__ == "__main__":
    main()
