"""Tells a correction or a standing wish from a next step, or from talk about the product."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from math import log
from pathlib import Path

import yaml

from signalbox.agent.words import stems
from signalbox.model.observation import StoredObservation

_MOST_SENTENCES = 2_500
_FEWEST_WORDS, _MOST_WORDS = 3, 45
# A group's score is the log of its transcripts, plus these times what it is measured on.
_WEIGHT_OF_SUBJECT, _WEIGHT_OF_CUES, _WEIGHT_OF_LIKENESS = 10, 1, 4
_FOR_A_REPEATED_TOPIC = 0.7
_CUE = re.compile(
    r"(?i)\b(?:always|never(?! ?mind)|(?:don['’]?t|do not) (?!know|think|see|understand|worry|have)"
    r"|stop \w+ing|instead|rather than|remember|forg[eo]t|you (?:keep|left|missed|didn['’]?t)"
    r"|i (?:already )?(?:told|asked)|from now on|we (?:use|prefer)|make sure|ensure|be sure|must"
    r"|did (?:you|we)|have (?:you|we)|why (?:did|are|do)(?:n['’]?t)? (?:you|we)|also|too|as well"
    r"|before|first|again|should(?:n['’]?t)?|yourself|not )\b"
)
_OPENING = re.compile(
    r"(?i)^(?:(?:ok(?:ay)?|yes|yeah|yep|y|no|nice|great|cool|hmm+|oh|ah|so|now|and|but|also|then"
    r"|actually|please|pls|thanks|(?:can|could) (?:you|we)|let'?s)\b[\s,.!-]*)+"
)


def is_a_wish(sentence: str) -> bool:
    return _CUE.search(sentence) is not None


def substance_of(sentence: str) -> str:
    """Return it without "ok, can you" and the like, by which any two sentences look alike."""
    return _OPENING.sub("", sentence) or sentence


@cache
def examples() -> tuple[list[str], list[str]]:
    """Return sentences that are standing wishes, and sentences that are not."""
    text = Path(__file__).with_name("ways_of_working.yaml").read_text(encoding="utf-8")
    listed = yaml.safe_load(text)
    return listed["wishes"], listed["others"]


def worth_embedding(said: Mapping[str, Sequence[StoredObservation]], has_groups: bool) -> list[str]:
    """Return the ids of the sentences that could be part of a request, up to a limit."""
    fit = {
        name: stems(its[0].seen.note)
        for name, its in said.items()
        if _FEWEST_WORDS <= len(its[0].seen.note.split()) <= _MOST_WORDS
    }
    runs: dict[str, set[str]] = defaultdict(set)
    for name, words in fit.items():
        for word in words:
            runs[word].update(one.run_id for one in said[name])
    shared = [n for n, words in fit.items() if has_groups or any(len(runs[w]) > 2 for w in words)]
    shared.sort(key=lambda n: (is_a_wish(said[n][0].seen.note), said[n][-1].seen.at), reverse=True)
    return sorted(shared[:_MOST_SENTENCES])


def likeliest_first(found: Mapping[str, tuple[Sequence[StoredObservation], float]]) -> list[str]:
    """Order groups, each its sentences and how alike they are, so that no topic fills the list."""
    scores = {name: _likelihood(*group) for name, group in sorted(found.items())}
    topics: Counter[str] = Counter()
    for name in sorted(scores, key=lambda name: -scores[name]):
        words = Counter(word for one in found[name][0] for word in sorted(stems(one.seen.note)))
        topic = max(words, key=words.__getitem__, default="")
        scores[name] -= _FOR_A_REPEATED_TOPIC * topics[topic]
        topics[topic] += 1
    return sorted(scores, key=lambda name: -scores[name])


def _likelihood(found: Sequence[StoredObservation], likeness: float) -> float:
    """Return a score that is higher for a group that is likelier to be one standing wish."""
    runs = len({one.run_id for one in found})
    subject = sum(one.seen.weight for one in found) / len(found)
    cues = sum(is_a_wish(one.seen.output) or bool(one.seen.call) for one in found) / len(found)
    weighed = _WEIGHT_OF_SUBJECT * subject + _WEIGHT_OF_CUES * cues + _WEIGHT_OF_LIKENESS * likeness
    return log(runs) + weighed
