import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from signalbox.grouping.encoder import unit_rows
from signalbox.grouping.linkage import islands, link


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_scipy(seed):
    points = unit_rows(np.random.default_rng(seed).normal(size=(60, 5)))
    labels = fcluster(linkage(points, "average", "cosine"), 0.4, "distance")
    expected = [np.flatnonzero(labels == label).tolist() for label in set(labels)]
    assert sorted(link(points @ points.T, [1] * 60, 0.6)) == sorted(expected)


def test_what_must_stay_apart_is_not_joined_through_a_third():
    scores = np.array([[1, -np.inf, 0.8], [-np.inf, 1, 0.9], [0.8, 0.9, 1]])
    assert sorted(link(scores, [1, 1, 1], 0.5)) == [[0], [1, 2]]


def test_starting_sizes_weigh_in():
    scores = np.array([[1, 0.9, 0.2], [0.9, 1, 0.8], [0.2, 0.8, 1]])
    assert link(scores, [1, 3, 1], 0.6) == [[0, 1, 2]]  # (0.2 + 3 * 0.8) / 4 = 0.65
    assert sorted(link(scores, [3, 1, 1], 0.6)) == [[0, 1], [2]]


def test_an_island_that_is_too_large_breaks_at_its_weakest_edges():
    edges = np.array([[0, 1], [3, 4], [1, 2], [4, 5], [2, 3]])
    assert [island.tolist() for island in islands(7, edges, 3)] == [[0, 1, 2], [3, 4, 5], [6]]
