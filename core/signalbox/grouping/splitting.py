"""Splitting a note into claims: one for each problem that it holds.

Decisions in the registry name a claim by its number, so a number keeps its meaning for ever. Under
10 it is a clause between semicolons, under `RESTATED` a piece of a long clause, and from there on
a language model's restatement.
"""

import re
from collections.abc import Mapping, Sequence

from signalbox.grouping.gist import stem
from signalbox.grouping.vagueness import concrete_words

RESTATED = 100

_SEMICOLON = re.compile(r";\s+(?![^(]{0,200}\))")
_PAUSE = re.compile(r"((?:(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?]|;)\s+(?![^(]{0,200}\)))")
_ANNOUNCED = re.compile(r"(?:and )?(?:also|separately|plus|additionally),? ", re.I)
# What follows a semicolon is more often a consequence or a workaround than a second problem.
_CARRIES_ON = re.compile(
    r"(?:i|we|its|they|these|those|so|but|then|which|had|hence|thus|unable|was|\w+ed)\b"
    r"|(?:could ?n.?t|can.?t|cannot)\b(?! find)"
    r"|.*\b(?:it|them|this|that|one|either|neither)\b",
    re.I,
)
_REFERS_BACK = re.compile(
    r"(?:it|its|this|that|they|these|those|both|so|but|then|which|hence|thus|instead|\w+ed)\b", re.I
)
_COMPLAINS = re.compile(
    r"n[’']t\b|\b(?:no|not|nothing|nowhere|never|cannot|too|out of|time[ds]? ?outs?|down"
    r"|(?:miss|lack|fail|expir|den[iy]|refus|reject|block|broke|crash|flak|hang|outdat|stale|wrong"
    r"|error|slow|conflict|forbid)\w*|un\w+(?:ed|ble|ar))\b",
    re.I,
)
_MAX_CLAUSES = 5
_PARAGRAPH_WORDS = 25
_PIECES = 10
_FEWEST_TERMS = 3
_MOST_SHARED = 1 / 3


def split(text: str) -> dict[int, str]:
    """A note's claims by number. No model is involved, so they are the same everywhere."""
    return unplaced(text, {})


def unplaced(
    text: str, placed: Mapping[int, str], restated: Sequence[str] | None = None
) -> dict[int, str]:
    """The claims still to place. What was placed whole is not cut up, and is not restated."""
    if placed.get(0) == text:
        return {}
    if restated is not None and all(part >= RESTATED for part in placed):
        claims = dict(enumerate(restated, RESTATED))
    else:
        whole = {n: clause for n, clause in enumerate(_clauses(text)) if n not in placed}
        claims = dict(piece for n, clause in whole.items() for piece in _cut(n, clause).items())
    return {part: claim for part, claim in claims.items() if part not in placed}


def text_of(text: str, part: int, restated: Sequence[str] = ()) -> str | None:
    """The claim that a decision names. None if the note has none of that number."""
    return dict(
        [*enumerate(_clauses(text)), *split(text).items(), *enumerate(restated, RESTATED)]
    ).get(part)


def _clauses(text: str) -> list[str]:
    """The unrelated complaints around a note's semicolons."""
    first, *rest = _SEMICOLON.split(text)
    found = [first]
    for clause in rest:
        own = _unannounced(clause)
        is_complaint = own != clause or (_COMPLAINS.search(own) and not _CARRIES_ON.match(own))
        ours, theirs = _terms(found[-1]), _terms(own)
        if is_complaint and ours and theirs and ours.isdisjoint(theirs):
            found.append(own)
        else:
            found[-1] += f"; {clause}"
    return found if 1 < len(found) <= _MAX_CLAUSES else [text]


def _cut(number: int, clause: str) -> dict[int, str]:
    """A paragraph is cut before each sentence that complains of something else."""
    if len(clause.split()) < _PARAGRAPH_WORDS:
        return {number: clause}
    first, *rest = _PAUSE.split(clause)
    found = [first]
    for pause, sentence in zip(rest[::2], rest[1::2], strict=True):
        if len(found) < _PIECES and _stands_alone(sentence, after=found[-1]):
            found[-1] += pause.strip().rstrip(";")
            found.append(_unannounced(sentence))
        else:
            found[-1] += pause + sentence
    return dict(enumerate(found, _PIECES * (number + 1))) if found[1:] else {number: clause}


def _stands_alone(sentence: str, after: str) -> bool:
    own = _unannounced(sentence)
    ours, theirs = _terms(after), _terms(own)
    fewest = min(len(ours), len(theirs))
    if fewest < _FEWEST_TERMS:
        return False
    is_complaint = _COMPLAINS.search(own) and not _REFERS_BACK.match(own)
    return own != sentence or bool(is_complaint and len(ours & theirs) < _MOST_SHARED * fewest)


def _unannounced(text: str) -> str:
    return _ANNOUNCED.sub("", text, count=1) if _ANNOUNCED.match(text) else text


def _terms(text: str) -> set[str]:
    return {stem(word) for word in concrete_words(text)}
