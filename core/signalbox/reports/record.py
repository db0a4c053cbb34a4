"""Signalbox's own record, read from the entries so that it survives a lost database."""

from collections import Counter
from collections.abc import Iterator, Sequence

from signalbox.model.entry import Entry, Move
from signalbox.model.report import OwnRecord
from signalbox.settings.loop import LoopSettings

_FEWEST_TO_JUDGE = 3


def own_record(entries: Sequence[Entry]) -> tuple[OwnRecord, ...]:
    dimensions = sorted({entry.dimension for entry in entries})
    return tuple(_tally(d, [e for e in entries if e.dimension == d]) for d in dimensions)


def threshold_advice(record: Sequence[OwnRecord], settings: LoopSettings) -> Iterator[str]:
    for row in record:
        reviewed, refused = row.approved + row.rejected, row.rejected + row.closed
        threshold = settings.thresholds.of(row.dimension)
        if (
            threshold
            and reviewed >= _FEWEST_TO_JUDGE
            and refused > settings.review_budget * reviewed
        ):
            yield (
                f"{refused} of {reviewed} {row.dimension} proposals were turned down, more than "
                f"the review budget of {settings.review_budget:.0%}. Consider `{row.dimension} = "
                f"{threshold + 1}` under [thresholds]. `signalbox replay` tries it on past signals."
            )


def _tally(dimension: str, entries: Sequence[Entry]) -> OwnRecord:
    states = Counter(proposal.state for entry in entries for proposal in entry.proposals)
    moves = Counter(event.move for entry in entries for event in entry.history)
    merged = states["merged"] + states["done"]
    return OwnRecord(
        dimension=dimension,
        entries=len(entries),
        approved=states["approved"] + states["open"] + merged + states["closed"],
        rejected=states["rejected"],
        merged=merged,
        closed=states["closed"],
        fixes_held=moves[Move.VERIFY] - moves[Move.RECUR],
        fixes_failed=moves[Move.RELAPSE] + moves[Move.RECUR],
    )
