"""Rating a session, or one of its skill runs. Each rating is an outcome signal."""

from datetime import datetime
from typing import NamedTuple

from signalbox.errors import NotFoundError
from signalbox.home import Home
from signalbox.inbox.review_actions import Rating, rate_run
from signalbox.model.actor import Actor, Role
from signalbox.model.session import SessionRow
from signalbox.model.signal import run_key
from signalbox.store import performance, ratings, skill_log

_BEST = 5


class Rateable(NamedTuple):
    skill: str | None
    """None for the session itself."""
    key: str
    at: datetime
    tokens: int | None
    rating: float | None
    """From 0 to 5."""


def rateable_in(home: Home, session: SessionRow) -> list[Rateable]:
    """Return the session, and then its skill runs in order."""
    with home.store.read() as db:
        rated = ratings.latest_rater(db, run_key(session.run_id, None))
        logged = skill_log.having(db, "session_id", [session.session_id])
        rows = [(one.id, performance.row_of(db, one)) for one in logged]
    found = [
        Rateable(
            row.skill_name,
            log_id,
            row.timestamp,
            row.token_cost,
            None if row.quality_score is None else row.quality_score * _BEST,
        )
        for log_id, row in sorted(rows, key=lambda pair: pair[1].timestamp)
    ]
    whole = Rateable(
        None, session.run_id, session.first_at, session.tokens, rated[1] if rated else None
    )
    return [whole, *found]


def rate(
    home: Home, what: Rateable, rating: int, *, actor: Actor, at: datetime | None = None
) -> Rating:
    actor.require(Role.OPERATOR, "rate a run")
    key = run_key(what.key, None)
    if what.skill:
        with home.store.write() as db:
            if not (found := skill_log.having(db, "id", [what.key])):
                raise NotFoundError(f"That run of {what.skill} is no longer stored.")
            if found[0].run_key:
                key = found[0].run_key
            else:  # An outcome finds its run by this key.
                skill_log.save(db, [found[0].but(run_key=key)])
    return rate_run(home, key, rating, actor=actor, at=at, run_id=what.key)
