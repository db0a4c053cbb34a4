"""Giving notebook items their vectors. Until an item has one, its words still find it."""

from collections.abc import Sequence

from signalbox.agent.lookup.items import PATTERNS
from signalbox.home import Home
from signalbox.model.progress import Progress, silent
from signalbox.store import items, state

MODEL_KEY = "recall_model"
_AT_ONCE = 256
_LONGEST_TEXT = 4_000  # Models read far less, and tokenising the rest would be wasted.


def embed_pending(
    home: Home,
    progress: Progress = silent,
    *,
    notebook_id: str | None = None,
    at_most: int | None = None,
) -> list[str]:
    """Embed what waits now, and give warnings. Processes that do so together take turns."""
    _follow_model_setting(home)
    with home.store.read() as db:
        total = items.count_pending(db)
    total = min(total, at_most or total)
    if not total:
        return []
    from signalbox.grouping.encoder import ModelError

    try:
        for done in range(0, total, _AT_ONCE):
            with home.store.lock("embedding"):
                with home.store.read() as db:
                    waiting = items.pending(db, _AT_ONCE, notebook_id)
                if not waiting:
                    break
                progress("Embedding notebooks", done, total)
                texts = {number: text for number, _, text in waiting}
                vectors = _vectors(home, waiting)
                with home.store.write() as db:
                    if state.get(db, MODEL_KEY) == home.settings.grouping.model:
                        items.save_vectors(db, texts, (vectors[number] for number in texts))
    except ModelError as error:
        return [f"{error} Until then, recall searches by keywords alone."]
    return []


def has_backlog(home: Home) -> bool:
    """Whether so much has no vector yet that embedding it would keep someone waiting."""
    with home.store.read() as db:
        return items.count_pending(db) > _AT_ONCE


def embed_query(home: Home, query: str) -> bytes | None:
    """None when the stored vectors are another model's, or the model cannot be loaded."""
    with home.store.read() as db:
        if state.get(db, MODEL_KEY) != home.settings.grouping.model or not items.any_vector(db):
            return None
    from signalbox.grouping.encoder import ModelError
    from signalbox.grouping.place_notes import load_encoder

    try:
        return load_encoder(home).encode([query[:_LONGEST_TEXT]]).tobytes()
    except ModelError:
        return None


def _vectors(home: Home, waiting: Sequence[tuple[int, str, str]]) -> dict[int, bytes]:
    """A pattern's is the mean of its wordings' vectors, which grouping has already stored."""
    from signalbox.grouping.encoder import unit_rows
    from signalbox.grouping.place_notes import load_encoder, vectors_for

    prose = {number: text[:_LONGEST_TEXT] for number, book, text in waiting if book != PATTERNS}
    rows = load_encoder(home).encode(list(prose.values())) if prose else ()
    vectors = {number: row.tobytes() for number, row in zip(prose, rows, strict=True)}
    patterns = {number: text.split("\n") for number, book, text in waiting if book == PATTERNS}
    wordings, start = vectors_for(home, [line for lines in patterns.values() for line in lines]), 0
    for number, lines in patterns.items():
        own, start = wordings[start : start + len(lines)], start + len(lines)
        vectors[number] = unit_rows(own.mean(axis=0, keepdims=True)).tobytes()
    return vectors


def _follow_model_setting(home: Home) -> None:
    model = home.settings.grouping.model
    with home.store.read() as db:
        if state.get(db, MODEL_KEY) == model:
            return
    with home.store.write() as db:
        if state.get(db, MODEL_KEY) != model:
            items.drop_vectors(db)
            state.put(db, MODEL_KEY, model)
