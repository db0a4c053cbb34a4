"""Whether a problem has become rarer since its fix, by the share of runs that hit it."""

from bisect import bisect_left
from math import exp, lgamma
from typing import NamedTuple

from signalbox.model.observation import Exposure
from signalbox.model.words import counted

# It is tested at every cycle, so the usual 5% would let more unchanged problems through.
_SIGNIFICANCE = 0.025
# How likely a spell without hits may be if nothing changed. Agents' notes come in far fewer runs.
_LUCK_FOR_FINDINGS, _LUCK_FOR_NOTES = 0.1, 0.2


class Proof(NamedTuple):
    before: Exposure
    since: Exposure

    @property
    def counts(self) -> str:
        before, since = self
        if not before.hit:
            latest = f"{since.hit:,} of {counted(since.runs, 'run')} in the latest window"
            return f"{latest}; no counts from before"
        earlier = f"{before.hit:,} of {counted(before.runs, 'run')} before"
        return f"{earlier}, {since.hit:,} of {since.runs:,} since"

    @property
    def has_clearly_fallen(self) -> bool:
        """To half or less, and by more than chance would explain."""
        before, since = self
        has_halved = 2 * since.hit * before.runs <= before.hit * since.runs
        return has_halved and self.chance < _SIGNIFICANCE

    def is_clean_enough(self, *, observed: bool) -> bool:
        """Whether nothing has hit it since, for longer than luck would explain."""
        return not self.since.hit and self.runs_needed(observed=observed) == 0

    def runs_needed(self, *, observed: bool) -> int:
        """Return how many more runs without a hit would prove a fix."""
        if not self.before.hit:
            return 0
        limit = _LUCK_FOR_FINDINGS if observed else _LUCK_FOR_NOTES

        def is_proof(runs: int) -> bool:
            return Proof(self.before, Exposure(0, runs)).chance < limit

        return max(bisect_left(range(1_000_000), True, key=is_proof) - self.since.runs, 0)

    @property
    def is_no_rarer(self) -> bool:
        before, since = self
        return before.hit > 0 and since.hit * before.runs >= before.hit * since.runs

    @property
    def chance(self) -> float:
        """Of so few hits since the fix if nothing changed: Fisher's exact test, one-sided."""
        before, since = self
        hits = before.hit + since.hit
        ways = _log_choose(before.runs + since.runs, hits)
        return sum(
            exp(_log_choose(since.runs, few) + _log_choose(before.runs, hits - few) - ways)
            for few in range(max(0, hits - before.runs), since.hit + 1)
        )

    @property
    def runs_spared(self) -> int:
        """How many more would have hit it, had the earlier share gone on."""
        before, since = self
        expected = since.runs * before.hit / before.runs if before.runs else 0
        return max(0, round(expected - since.hit))


def _log_choose(total: int, chosen: int) -> float:
    return lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)
