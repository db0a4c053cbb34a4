"""Chooses the lines of a repository's files that a model should see, within a budget."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from math import log

from signalbox.grouping.encoder import ModelError
from signalbox.grouping.place_notes import vectors_for
from signalbox.home import Home
from signalbox.model.draft import FileLine
from signalbox.privacy import mask_secrets
from signalbox.proposals.wording.terms import terms

_OVERHEAD = 8  # Characters for a line's number and quotes.
_LONGEST_LINE = 700
_MOST_EMBEDDED = 1_000
_SHARE_OF_HEADINGS = 0.3


def lines_of(path: str, text: str) -> list[FileLine]:
    """Return each line that is not blank. A key of many lines is masked, and keeps their count."""
    lines = text.lstrip("\ufeff").replace("\r\n", "\n").split("\n")
    safe = set(mask_secrets("\n".join(lines)).split("\n"))
    return [
        FileLine(path=path, number=number, text=line if line in safe else "[secret]")
        for number, line in enumerate(lines, 1)
        if line.strip()
    ]


def nearest_lines(
    home: Home, files: Mapping[str, list[FileLine]], editable: list[str], about: str, room: int
) -> dict[str, list[FileLine]]:
    """Return small editable files whole. Else their headings, and the nearest lines of any file."""
    own = [line for path in editable for line in files[path]]
    if _size(own) <= 0.65 * room:
        chosen = set(own)
    else:
        headings = [line for line in own if line.text.startswith("#")]
        headings.sort(key=lambda line: len(line.text) - len(line.text.lstrip("#")))
        chosen = set(_within(headings, int(room * _SHARE_OF_HEADINGS)))
    others = [x for its in files.values() for x in its if x not in chosen]
    others = [line for line in others if 12 < len(line.text) <= _LONGEST_LINE]
    chosen.update(_within(_ranked(home, others, about)[:40], room - _size(list(chosen))))
    return {path: kept for path, its in files.items() if (kept := [x for x in its if x in chosen])}


def _ranked(home: Home, lines: list[FileLine], about: str) -> list[FileLine]:
    """Order them by the rare words that they share with the problem, and by meaning."""
    wanted = terms(about)
    shared = [terms(line.text) & wanted for line in lines]
    seen = Counter(term for its in shared for term in its)
    weights = [sum(log(len(lines) / seen[term]) for term in its) for its in shared]
    scores = {
        line: weight / (max(weights) or 1) for line, weight in zip(lines, weights, strict=True)
    }
    # The loaded files come first, so all of their lines are compared.
    compared = lines[:_MOST_EMBEDDED]
    with suppress(ModelError):
        if compared:
            vectors = vectors_for(home, [about, *(line.text for line in compared)], verbatim=True)
            for line, likeness in zip(compared, (vectors[1:] @ vectors[0]).tolist(), strict=True):
                scores[line] += 1.5 * likeness
    return sorted(lines, key=lambda line: -scores[line])


def _within(lines: list[FileLine], room: int) -> list[FileLine]:
    kept = []
    for line in lines:
        if (room := room - _size([line])) < 0:
            break
        kept.append(line)
    return kept


def _size(lines: list[FileLine]) -> int:
    return sum(len(line.text) + _OVERHEAD for line in lines)
