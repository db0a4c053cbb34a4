"""Searching a workspace, and what its notebooks and the hook's log hold. Nothing here writes."""

import math
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from signalbox.agent import ranking, spool, unspaced
from signalbox.agent.excerpts import excerpt, for_agents
from signalbox.agent.keyword_search import match_keywords
from signalbox.agent.lookup import items as lookup
from signalbox.agent.lookup import problems
from signalbox.agent.lookup.items import PATTERNS, SHARED, Item
from signalbox.agent.words import stems
from signalbox.errors import InvalidInputError
from signalbox.home import Home
from signalbox.model.recall import Hit, HookError, IndexedTranscript, NewItem, Notebook
from signalbox.paths import first_folder
from signalbox.privacy import Audience, mask_secrets
from signalbox.recall.names import checked_name, storable
from signalbox.recall.vectors import embed_query, has_backlog
from signalbox.settings.grouping import DEFAULT_MODEL
from signalbox.store import Connection, items, notebooks, transcripts

UNAPPROVED = "A failure that recurs. No person has approved its wording yet."
MOST_RESULTS = 1_000
_EXCERPT_CHARACTERS = 400
_DEPTH = 50_000
# Cosines of the default model. Other models have other scales, so there words decide relevance.
_UNRELATED_BELOW = 0.15
_RELEVANT_FROM = 0.55


class Ranked(NamedTuple):
    item: Item
    score: float
    relevant: bool


def workspace_of(home: Home, given: str | None = None) -> str:
    if given is not None:
        return checked_name(given, "workspace")
    first = first_folder(str(home.path))
    return lookup.default_workspace(first, home.settings.workspace, home.settings.project)


def search(home: Home, query: str, *, workspace: str | None = None, limit: int = 10) -> list[Hit]:
    """The best items of all the workspace's notebooks, by keywords and by meaning."""
    # While many items have no vector, a search by meaning would favour the few that do.
    vector = None if has_backlog(home) else query_vector(home, query)
    workspace = workspace_of(home, workspace)
    with home.store.read() as db:
        ranked = rank(home, db, [workspace, SHARED], query, vector, limit)[:limit]
        titles = notebooks.of_workspace(db, workspace)
        uids = [item.item_id for item, _, _ in ranked if item.notebook_id == PATTERNS]
        told = {problem.uid: problem.told for problem in problems.by_uid(items.reader(db), uids)}
    asked = stems(query)
    shown = {item: _shown(item, told) for item, _, _ in ranked}
    return [
        Hit(
            text=shown[item],
            excerpt=excerpt(shown[item], asked, _EXCERPT_CHARACTERS),
            notebook_id=item.notebook_id,
            notebook_title=titles[item.notebook_id].notebook_title,
            source=item.source,
            score=round(score, 4),
            at=datetime.fromtimestamp(0, UTC) + timedelta(microseconds=item.at_micros),
            item_id=item.item_id,
            relevant=relevant,
        )
        for item, score, relevant in ranked
    ]


def query_vector(home: Home, query: str) -> bytes | None:
    rest, runs = unspaced.split(query)
    # The default model is English, and finds any two texts in these scripts alike.
    is_foreign = sum(map(len, runs)) > len(rest.split())
    if not query.strip() or (is_foreign and home.settings.grouping.model == DEFAULT_MODEL):
        return None
    return embed_query(home, storable(query))


def rank(
    home: Home,
    db: Connection,
    workspaces: Sequence[str],
    query: str,
    vector: bytes | None,
    limit: int,
) -> list[Ranked]:
    """Every candidate of the two searches, best first. At least `limit`, if so many match."""
    if not 1 <= limit <= MOST_RESULTS:
        raise InvalidInputError(f"The limit must be from 1 to {MOST_RESULTS:,}.")
    wanted, reader = max(limit, ranking.CANDIDATES), items.reader(db)
    matches = match_keywords(reader, workspaces, query, depth=_DEPTH, limit=wanted)
    cosines = items.nearest(db, workspaces, vector, wanted) if vector else {}
    fused = ranking.fuse(matches.scores, cosines)
    found = matches.items + lookup.by_number(reader, list(cosines.keys() - matches.scores.keys()))
    scores = ranking.add_context(fused, found)
    close_from = _RELEVANT_FROM if home.settings.grouping.model == DEFAULT_MODEL else math.inf
    relevant = matches.relevant | {n for n, cosine in cosines.items() if cosine >= close_from}
    return [
        Ranked(item, scores[item.number], item.number in relevant)
        for item in sorted(found, key=lambda i: (scores[i.number], i.number), reverse=True)
        if item.number in matches.scores or cosines[item.number] >= _UNRELATED_BELOW
    ]


def list_notebooks(home: Home, workspace: str | None = None) -> list[Notebook]:
    workspace = workspace_of(home, workspace)
    with home.store.read() as db:
        sizes, listed = notebooks.sizes(db, workspace), notebooks.of_workspace(db, workspace)
    return [
        one.but(items=sizes.get(name, 0), feed_url=one.feed_url and mask_secrets(one.feed_url))
        for name, one in listed.items()
    ]


def list_workspaces(home: Home) -> list[str]:
    """The home's own first."""
    with home.store.read() as db:
        return list(dict.fromkeys([workspace_of(home), *sorted(notebooks.workspaces(db))]))


def list_items(
    home: Home, notebook_id: str, *, workspace: str | None = None, limit: int = 50, offset: int = 0
) -> list[NewItem]:
    owner = SHARED if notebook_id == PATTERNS else workspace_of(home, workspace)
    with home.store.read() as db:
        return notebooks.newest_items(db, owner, storable(notebook_id), limit, offset)


def list_transcripts(
    home: Home, *, workspace: str | None = None, containing: str = "", limit: int = 200
) -> list[IndexedTranscript]:
    with home.store.read() as db:
        return transcripts.listed(db, workspace_of(home, workspace), storable(containing), limit)


def unknown_tools(home: Home) -> list[str]:
    """The tools that agents called and that did not exist."""
    with home.store.read() as db:
        return transcripts.unknown_tools(db)


def hook_errors(home: Home, limit: int = 50) -> list[HookError]:
    """Newest first."""
    return [
        HookError(
            at=datetime.fromtimestamp(at, UTC),
            event=storable(event),
            message=mask_secrets(storable(message)),
        )
        for at, event, message in spool.failures(str(home.state_folder))[::-1][:limit]
    ]


def waiting_events(home: Home) -> int:
    return len(spool.waiting(str(home.state_folder)))


def _shown(item: Item, told: Mapping[str, str]) -> str:
    """A pattern is found by any of its wordings, and shown by its summary."""
    if item.notebook_id == PATTERNS:
        return told.get(item.item_id) or UNAPPROVED
    return for_agents(item, Audience.AGENT_LOOKUP)
