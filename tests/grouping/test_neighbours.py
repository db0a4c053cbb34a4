import numpy as np

from signalbox.grouping import neighbours
from signalbox.grouping.encoder import unit_rows
from signalbox.grouping.near_misses import closest_groups


def test_blocks_give_what_the_whole_matrix_would(monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK_CELLS", 200)
    points = unit_rows(np.random.default_rng(0).normal(size=(50, 8)))
    positions, cosines = neighbours.nearest(points[:11], points, 4)
    whole = points[:11] @ points.T
    assert positions.tolist() == np.argsort(-whole)[:, :4].tolist()
    np.testing.assert_allclose(cosines, -np.sort(-whole)[:, :4], atol=1e-6)


def test_a_large_group_does_not_hide_the_one_beside_it():
    vectors = np.array([[1, 0, 0]] * 40 + [[0.6, 0.8, 0]] * 40 + [[0, 0, 1]], dtype=np.float32)
    group_ids = ["b"] * 40 + ["a"] * 40 + ["far"]
    assert closest_groups(vectors, group_ids) == [("a", "b", 0.6)]
    assert closest_groups(vectors, group_ids, apart={("a", "b")}) == []
