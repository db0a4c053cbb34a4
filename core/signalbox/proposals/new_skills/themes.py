"""Finds the themes that recur in lessons."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from signalbox.proposals.new_skills.stopwords import STOPWORDS
from signalbox.settings.proposals import Lessons

_SHORTEST_WORD = 4
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_MASK = re.compile(r"\[(?:secret|code|url|email|home|handle|name)\]")


class Theme(NamedTuple):
    name: str
    pairs: frozenset[str]
    """Every name that it could have had."""
    lessons: tuple[str, ...]


def by_word_pairs(lessons: Sequence[str], rules: Lessons) -> list[Theme]:
    """The top themes, by pairs of consecutive words that enough lessons hold."""
    stopwords = _stopwords(rules)
    holders: dict[str, set[int]] = defaultdict(set)
    for number, lesson in enumerate(lessons):
        for pair in _pairs(lesson, stopwords):
            holders[pair].add(number)
    frequent = (pair for pair, held in holders.items() if len(held) >= rules.minimum)
    remaining = sorted(frequent, key=lambda pair: (-len(holders[pair]), pair))

    themes: list[Theme] = []
    while remaining and len(themes) < rules.daily_cap:
        pairs = [remaining.pop(0)]
        reach = {frozenset(holders[pairs[0]])}
        while reach:  # A pair that coincides with any member is a member.
            member = reach.pop()
            joining = {other for other in remaining if _coincide(member, holders[other])}
            pairs += joining
            reach |= {frozenset(holders[other]) for other in joining} - {member}
            remaining = [other for other in remaining if other not in joining]
        held = tuple(lessons[number] for number in sorted(holders[pairs[0]]))
        themes.append(Theme(pairs[0], frozenset(pairs), held))
    return themes


def by_meaning(groups: Iterable[Sequence[str]], rules: Lessons) -> list[Theme]:
    """The top themes among lessons that were grouped by meaning, each named by its words."""
    stopwords = _stopwords(rules)
    themes = []
    for lessons in (group for group in groups if len(group) >= rules.minimum):
        pairs = Counter(pair for lesson in lessons for pair in _pairs(lesson, stopwords))
        words = Counter(word for lesson in lessons for word in set(_words(lesson, stopwords)))
        if not pairs:
            continue
        ranks = {p: (-n, -sum(words[w] for w in p.split()), p) for p, n in pairs.items()}
        name = min(ranks, key=ranks.__getitem__)
        shared = {pair for pair, count in pairs.items() if count * 2 >= len(lessons)}
        themes.append(Theme(name, frozenset({name, *shared}), tuple(lessons)))
    return sorted(themes, key=lambda theme: (-len(theme.lessons), theme.name))[: rules.daily_cap]


def _coincide(first: frozenset[int], second: set[int]) -> bool:
    shared = len(first & second)
    return shared * 2 >= len(first) + len(second) - shared


def _stopwords(rules: Lessons) -> set[str]:
    listed = STOPWORDS if rules.stopwords is None else rules.stopwords
    return {word.strip().lower() for word in (*listed, *rules.extra_stopwords)}


def _pairs(lesson: str, stopwords: Collection[str]) -> set[str]:
    return {" ".join(pair) for pair in pairwise(_words(lesson, stopwords))}


def _words(lesson: str, stopwords: Collection[str]) -> list[str]:
    text = unicodedata.normalize("NFKC", _MASK.sub(" ", lesson)).lower().replace("’", "'")
    words = (word.partition("'")[0] for word in _WORD.findall(text) if word not in stopwords)
    return [word for word in words if len(word) >= _SHORTEST_WORD and word not in stopwords]
