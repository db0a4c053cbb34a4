"""What an operator does about finished work: rate it, dismiss it, or bring more in."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from signalbox.errors import InvalidInputError, NotFoundError, StaleViewError
from signalbox.home import Home
from signalbox.model import signal
from signalbox.model.actor import Actor, Role
from signalbox.model.intake import IntakeResult
from signalbox.model.progress import Progress, silent
from signalbox.model.signal import OUTCOME
from signalbox.model.time import now
from signalbox.signals.intake import take_in_bytes, take_in_values
from signalbox.store import inbox, ratings, signals

RATINGS = range(6)
_SOURCE = "dashboard"


class Rating(NamedTuple):
    run_key: str
    signal_id: str


def rate_run(
    home: Home,
    run_key: str,
    rating: int,
    *,
    actor: Actor,
    at: datetime | None = None,
    run_id: str | None = None,
) -> Rating:
    """Write an outcome for a run that has none, as an independent reviewer would.

    `run_id` is for a run that no signal has told of.
    """
    actor.require(Role.OPERATOR, "rate a run")
    if rating not in RATINGS:
        raise InvalidInputError(f"A rating is a whole number from 0 to 5, not {rating!r}.")
    at = at or now()
    # Intake has transactions of its own, so a lock keeps two raters apart.
    with home.store.lock("rating"):
        outcome = _outcome_for(home, run_key, run_id) | {
            "timestamp": at.isoformat(),
            "agent_name": actor.name,
            "quality_rating": rating,
        }
        if rejected := take_in_values(home, [outcome], _SOURCE).rejected:
            raise InvalidInputError(f"The rating was refused: {rejected[0].reason}")
        with home.store.write() as db:
            signal_id = ratings.latest_id(db, run_key, _SOURCE)
            # Whoever gave a poor rating need not be asked to review it.
            inbox.dismiss(db, [signal_id], actor.name, at)
    return Rating(run_key, signal_id)


def unrate(home: Home, rating: Rating, *, actor: Actor) -> None:
    actor.require(Role.OPERATOR, "take back a rating")
    with home.store.write() as db:
        ratings.take_back(db, *rating)


def dismiss(home: Home, signal_ids: Iterable[str], *, actor: Actor) -> int:
    """Take signals off the review list. They stay stored and analysed."""
    actor.require(Role.OPERATOR, "dismiss a signal")
    with home.store.write() as db:
        return inbox.dismiss(db, signal_ids, actor.name, now())


def undismiss(home: Home, signal_ids: Iterable[str], *, actor: Actor) -> None:
    """Put back those that the actor dismissed."""
    actor.require(Role.OPERATOR, "bring back a signal")
    with home.store.write() as db:
        inbox.undismiss(db, signal_ids, actor.name)


def upload(
    home: Home, files: Iterable[tuple[str, bytes]], *, actor: Actor, progress: Progress = silent
) -> IntakeResult:
    """Take in files, each given as its name and content."""
    actor.require(Role.OPERATOR, "upload signals")
    listed = list(files)
    results = []
    for number, (name, content) in enumerate(listed):
        progress("Reading files", number, len(listed))
        results.append(take_in_bytes(home, content, name))
    return IntakeResult(
        accepted=sum(result.accepted for result in results),
        duplicate=sum(result.duplicate for result in results),
        rejected=[record for result in results for record in result.rejected],
        warnings=[warning for result in results for warning in result.warnings],
    )


def _outcome_for(home: Home, run_key: str, given_id: str | None) -> dict[str, object]:
    with home.store.read() as db:
        run_id, latest = inbox.run_id(db, run_key), signals.of_run(db, run_key, 1)
        rated = ratings.latest_rater(db, run_key)
    if rated:
        raise StaleViewError(
            f"Nothing was changed: {rated[0]} rated this run {rated[1]:g} after you looked."
        )
    if run_id is not None and latest:
        # A reused id is scoped to its project.
        return {"signal_type": OUTCOME, "run_id": run_id, "project": latest[0].signal.project}
    if given_id is None or signal.run_key(given_id, None) != run_key:
        raise NotFoundError(f"No run has the id {run_key!r}.")
    return {"signal_type": OUTCOME, "run_id": given_id}
