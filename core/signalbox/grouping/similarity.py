"""How alike two notes are, over and above what is usual where they lie."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise

import numpy as np

from signalbox.grouping.encoder import Matrix
from signalbox.grouping.wording import FUNCTION_WORDS, stem, words

CLOSEST = 5
"""A note's closest neighbours may be its own problem, so its background starts after them."""
NEIGHBOURS = 15
_SPARSE_BACKGROUND = 0.35
_CROWDED_BACKGROUND = 0.55
_TERMS = 0.15
_PHRASING = 0.25


def background(cosines: Matrix) -> Matrix:
    """How alike each note is to notes on other problems, from its neighbours' sorted cosines."""
    others = cosines[:, 1 + CLOSEST :]  # The first neighbour is the note itself.
    usual: Matrix = others.sum(axis=1) / np.float32(NEIGHBOURS - CLOSEST)
    return usual.clip(_SPARSE_BACKGROUND, _CROWDED_BACKGROUND)


def likeness(gists: Sequence[str], vectors: Matrix) -> Matrix:
    """Cosines, raised by shared terms and lowered by shared phrasing.

    The model overrates "no runbook for Redis" beside "no runbook for Postgres". Notes on one
    problem tend to share its terms, while the words between them differ.
    """
    said = [words(text) for text in gists]
    terms = _overlap([{stem(w) for w in note if w not in FUNCTION_WORDS} for note in said])
    phrasing = _overlap(
        [{pair for pair in pairwise(note) if not FUNCTION_WORDS.isdisjoint(pair)} for note in said]
    )
    scores: Matrix = vectors @ vectors.T
    scores += _TERMS * terms - _PHRASING * phrasing
    return scores


def _overlap(sets: Sequence[set[str]] | Sequence[set[tuple[str, str]]]) -> Matrix:
    """The cosine of each pair of sets."""
    counts = Counter[Hashable](item for items in sets for item in items)
    columns = {item: n for n, item in enumerate(item for item in counts if counts[item] > 1)}
    holds = np.zeros((len(sets), len(columns)), dtype=np.float32)
    for row, items in enumerate(sets):
        holds[row, [columns[item] for item in items if item in columns]] = 1
    sizes = np.sqrt([max(len(items), 1) for items in sets], dtype=np.float32)
    shared: Matrix = holds @ holds.T / np.outer(sizes, sizes)
    return shared
