"""Lists and finds sessions."""

from dataclasses import replace

from signalbox.errors import InvalidInputError, NotFoundError
from signalbox.home import Home
from signalbox.model.observation import EvidenceItem
from signalbox.model.session import SessionOrder, SessionRow
from signalbox.model.time import now
from signalbox.recall.names import storable
from signalbox.skills.figures import SkillFigures
from signalbox.store import Connection, observations, sessions
from signalbox.store.sessions import Selection as Selection

_MOST_ALIKE = 50


def list_sessions(
    home: Home,
    which: Selection,
    order: SessionOrder = SessionOrder.NEWEST,
    limit: int = 50,
    offset: int = 0,
) -> list[SessionRow]:
    with home.store.read() as db:
        return sessions.listed(db, _with_all_names(db, which), order, limit, offset)


def count_sessions(home: Home, which: Selection) -> int:
    with home.store.read() as db:
        return sessions.count(db, _with_all_names(db, which))


def has_sessions(home: Home) -> bool:
    with home.store.read() as db:
        return observations.newest_run(db) is not None


def list_agents(home: Home) -> list[str]:
    with home.store.read() as db:
        return sessions.agents(db)


def get_session(home: Home, name: str) -> SessionRow:
    """Return the session with this id or run id. How an id begins will do, if only one does so."""
    name = storable(name.strip())
    found = list_sessions(home, Selection(name=name), limit=_MOST_ALIKE) if name else []
    if exact := [row for row in found if name in (row.session_id, row.run_id)]:
        return exact[0]
    if not found:
        raise NotFoundError(
            f"No session has the id {name!r}. `signalbox sessions list` shows them."
        )
    if len({row.session_id for row in found}) > 1:
        raise InvalidInputError(
            f"The ids of several sessions begin with {name!r}. Give more of it."
        )
    return found[0]


def moments_of(home: Home, group_id: str) -> list[EvidenceItem]:
    """Return each call or message in the group, newest first."""
    with home.store.read() as db:
        return observations.moments_of(db, group_id)[::-1]


def _with_all_names(db: Connection, which: Selection) -> Selection:
    if not which.skills:
        return which
    return replace(
        which, skills=SkillFigures.read(db, now()).names.forms(storable(which.skills[0]))
    )
