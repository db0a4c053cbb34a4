"""Giving notebook items their vectors. Until an item has one, its words still find it."""

from signalbox.model.progress import Progress, silent
from signalbox.store import items, state
from signalbox.workflows.home import Home

MODEL_KEY = "recall_model"
_AT_ONCE = 256
_LONGEST_TEXT = 4_000  # Models read far less, and tokenising the rest would be wasted.


def embed_pending(
    home: Home, progress: Progress = silent, *, notebook_id: str | None = None
) -> list[str]:
    """Embed what waits now, and give warnings. Processes that do so together take turns."""
    _follow_model_setting(home)
    with home.store.read() as db:
        total = items.count_pending(db)
    if not total:
        return []
    from signalbox.grouping.encoder import ModelError
    from signalbox.workflows.grouping import load_encoder

    try:
        for done in range(0, total, _AT_ONCE):
            with home.store.lock("embedding"):
                with home.store.read() as db:
                    texts = items.pending(db, _AT_ONCE, notebook_id)
                if not texts:
                    break
                progress("Embedding notebooks", done, total)
                rows = load_encoder(home).encode([t[:_LONGEST_TEXT] for t in texts.values()])
                with home.store.write() as db:
                    if state.get(db, MODEL_KEY) == home.settings.grouping.model:
                        items.save_vectors(db, texts, (row.tobytes() for row in rows))
    except ModelError as error:
        return [f"{error} Until then, recall searches by keywords alone."]
    return []


def embed_query(home: Home, query: str) -> bytes | None:
    """None when the stored vectors are another model's, or the model cannot be loaded."""
    with home.store.read() as db:
        if state.get(db, MODEL_KEY) != home.settings.grouping.model or not items.any_vector(db):
            return None
    from signalbox.grouping.encoder import ModelError
    from signalbox.workflows.grouping import load_encoder

    try:
        return load_encoder(home).encode([query[:_LONGEST_TEXT]]).tobytes()
    except ModelError:
        return None


def _follow_model_setting(home: Home) -> None:
    model = home.settings.grouping.model
    with home.store.read() as db:
        if state.get(db, MODEL_KEY) == model:
            return
    with home.store.write() as db:
        if state.get(db, MODEL_KEY) != model:
            items.drop_vectors(db)
            state.put(db, MODEL_KEY, model)
