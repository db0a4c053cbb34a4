"""Whether two texts speak of the same things, by their words."""

import re
from collections.abc import Iterable
from functools import lru_cache

from signalbox.grouping.gist import FUNCTION_WORDS, words

_ENDING = re.compile(r"(?:ation|ion|ing|ment|ed|es|e|s|y|ies)$")
_SHORTEST_PREFIX = 4
# Nearly every complaint and instruction has some of these.
_EMPTY_WORDS = frozenset(
    """
    agent agents ask back called doc docs documentation documented error exist exists explain
    explains fail failed failing fails file files find fix found guidance guide instead instructions
    known missing need needs new ran run running runs say says skill step steps undocumented use
    used using way work worked working works
    """.split()
)


def terms(*texts: str) -> set[str]:
    return {term for text in texts for term in _terms_of(text)}


def all_terms(text: str) -> set[str]:
    """Return the terms with the everyday ones, such as "error", which a rule may be about."""
    return {_stem(word) for word in words(text) if word not in FUNCTION_WORDS}


def shared(ours: Iterable[str], theirs: set[str]) -> set[str]:
    """Those of our terms that they have too. "Roll" counts as part of "rollback"."""
    starts = {term[:_SHORTEST_PREFIX] for term in theirs}
    close = (term for term in ours if term[:_SHORTEST_PREFIX] in starts)
    return {term for term in close if term in theirs or any(_begins(term, t) for t in theirs)}


@lru_cache(maxsize=4096)
def _terms_of(text: str) -> frozenset[str]:
    said = (word for word in words(text) if len(word) > 1 and word not in FUNCTION_WORDS)
    return frozenset(_stem(word) for word in said if word not in _EMPTY_WORDS)


def _stem(word: str) -> str:
    stem = _ENDING.sub("", word)
    return re.sub(r"([^lsf])\1$", r"\1", stem) if len(stem) > 2 else word


def _begins(one: str, other: str) -> bool:
    shorter, longer = sorted((one, other), key=len)
    return len(shorter) >= _SHORTEST_PREFIX and longer.startswith(shorter)
