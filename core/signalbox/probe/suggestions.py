"""Which of a server's tools is most likely a missing one under a new name."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher

# A suggestion becomes a drafted change, so one that reads must never turn into one that deletes.
_EFFECTS = {
    "reads": "fetch find get list lookup query read retrieve search show view",
    "writes": "add create edit new post put save send set update upsert write",
    "deletes": "clear delete destroy drop purge remove",
}
_EFFECT_OF = {verb: effect for effect, verbs in _EFFECTS.items() for verb in verbs.split()}
_ALIKE = 0.6


def likely_new_name(
    missing: str, listing: Collection[str], earlier: Collection[str] | None
) -> str | None:
    if "*" in missing:
        return None
    effect, _ = _meaning(missing)
    candidates = [name for name in listing if _meaning(name)[0] in (effect, None) or not effect]
    if earlier and missing in earlier:
        arrived = [name for name in candidates if name not in earlier]
        if len(arrived) == 1 and set(earlier) - set(listing) == {missing}:
            return arrived[0]
        candidates = arrived or candidates
    alike = [name for name in candidates if _likeness(missing, name)[0] >= _ALIKE]
    return max(sorted(alike), key=lambda name: _likeness(missing, name), default=None)


def _meaning(name: str) -> tuple[str | None, str]:
    """What a tool does, and to what."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name)]
    effect = next((_EFFECT_OF[word] for word in words if word in _EFFECT_OF), None)
    return effect, " ".join(sorted(w.removesuffix("s") for w in words if w not in _EFFECT_OF))


def _likeness(first: str, second: str) -> tuple[float, float]:
    things = SequenceMatcher(None, _meaning(first)[1], _meaning(second)[1])
    return things.ratio(), SequenceMatcher(None, first, second).ratio()
