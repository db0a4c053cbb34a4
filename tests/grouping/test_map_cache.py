import math

import pytest

from signalbox.grouping.map_cache import fit_map
from signalbox.triage.map_queries import note_map
from tests.support.signals import DOCKER_DOWN, KEY_ROTATION, UNRELATED, noting

NOTES = [*KEY_ROTATION, *DOCKER_DOWN, *UNRELATED, "No VPN", "Fonts blur", "Payroll rounds down"]


@pytest.mark.slow
def test_the_umap_layout_is_kept_and_a_new_note_lands_beside_its_like(box, monkeypatch):
    # On so few notes, compiling UMAP would take far longer than running it uncompiled.
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    box.run(2, noting(1, NOTES))
    assert note_map(box.home, "tsg_gap").wants_fit
    fit_map(box.home, "tsg_gap")
    before = note_map(box.home, "tsg_gap")

    later = "The Docker daemon in the sandbox is down"
    box.run(3, noting(2, [later]))
    after = note_map(box.home, "tsg_gap")
    assert (after.is_umap, after.wants_fit) == (True, False)
    spots = {point.text: (point.x, point.y) for point in after.points}
    assert all(spots[point.text] == (point.x, point.y) for point in before.points)
    assert min(NOTES, key=lambda text: math.dist(spots[text], spots[later])) in DOCKER_DOWN

    [kept] = (box.home.state_folder / "maps").iterdir()
    kept.write_bytes(kept.read_bytes()[:100])
    assert note_map(box.home, "tsg_gap").wants_fit
