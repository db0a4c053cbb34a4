"""Keeps stored signals from counting twice when the rules of masking have changed.

An id is a hash of the masked signal, so other rules can give the same file another id.
"""

from collections.abc import Iterator
from contextlib import suppress

import orjson

from signalbox.home import Home
from signalbox.model.time import now
from signalbox.privacy.audiences import RULES_VERSION
from signalbox.signals.parse.arrival import Origin, read_signal
from signalbox.signals.parse.refusal import RefusedError
from signalbox.store import pruned, state

_MASKED_BY = "signal_ids_masked_by"


def note_present_ids(home: Home) -> None:
    """Record, once for each version of the rules, the ids that stored signals would get now."""
    with home.store.read() as db:
        if state.get(db, _MASKED_BY) == str(RULES_VERSION):
            return
        origin = Origin("", now())
        found = [i for name, body in pruned.stored(db) for i in _other_ids(name, body, origin)]
    with home.store.write() as db:
        pruned.add(db, found)
        state.put(db, _MASKED_BY, str(RULES_VERSION))


def _other_ids(signal_id: str, body: str, origin: Origin) -> list[str]:
    ids = []
    for record in _as_it_may_have_come(orjson.loads(body)):
        with suppress(RefusedError):
            ids.append(read_signal(record, origin)[0].signal_id)
        if signal_id in ids:
            return []
    return ids


def _as_it_may_have_come(stored: dict[str, object]) -> Iterator[dict[str, object]]:
    yield stored
    if "timestamp_inferred" in stored:  # Then the agent's name may have been filled in too.
        yield {name: value for name, value in stored.items() if name != "agent_name"}
