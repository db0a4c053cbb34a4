import pytest

from benchmarks.false_resolutions import SHARES, simulate


@pytest.mark.slow
def test_at_most_one_unfixed_problem_in_ten_is_resolved():
    verdicts = [verdict for share in SHARES for verdict in simulate(share, trials=6)]
    assert len(verdicts) > 25
    assert 10 * sum(verdicts) <= len(verdicts)
