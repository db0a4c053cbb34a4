"""Signalbox's own record, read from the entries so that it survives a lost database."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from signalbox.model.entry import Entry, Move
from signalbox.model.report import OwnRecord
from signalbox.settings.loop import LoopSettings

_FEWEST_TO_JUDGE = 3


def own_record(entries: Sequence[Entry], new_skills: Collection[str] = ()) -> tuple[OwnRecord, ...]:
    """`new_skills` are the states of decided proposals for new skills, which have no entries."""
    rows = []
    for dimension in sorted({entry.dimension for entry in entries}):
        theirs = [entry for entry in entries if entry.dimension == dimension]
        states = [proposal.state for entry in theirs for proposal in entry.proposals]
        rows.append(_tally(dimension, theirs, Counter(states)))
    if new_skills:
        rows.append(_tally("new_skill", [], Counter(new_skills)))
    return tuple(rows)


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


def _tally(dimension: str, entries: Sequence[Entry], states: Counter[str]) -> OwnRecord:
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
