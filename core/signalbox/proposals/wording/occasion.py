"""Finds in a complaint the occasion on which an instruction applies."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from signalbox.proposals.wording.verbs import VERBS

_DOCS = (
    r"(?:docs?|documentation|guid(?:e|ance|elines?)|instructions?|steps?|runbook|procedure"
    r"|conventions?|information|examples?)"
)
_ABSENT = (
    r"(?:is |are |was |were )?(?:still )?(?:missing|undocumented|unspecified|unclear"
    r"|not (?:\w+ )?(?:documented|covered|explained|described|stated|specified|listed))"
)
_SILENT = r"(?:say|says|explains?|stated?|clear|on|documents?|find|tell|covers?|describes?)"
_TAIL = re.compile(rf"(?i)\s+{_ABSENT}\b.*|[,;] .*|\. .*|\.$")
# In order of how well the result reads. Each gives an opening, and the open question.
_SHAPES = (
    (r"\b(?:how|way) to (?P<it>.+)", "To {},", "how to {}"),
    (rf"\b{_DOCS} (?:\w+ )??(?:for|on|about) (?P<it>(?P<verb>\w+ing) .+)", "When {},", "{}"),
    (rf"^(?P<it>(?P<verb>\w+ing) (?:the|an?|\w+s)\b.*?) {_ABSENT}", "When {},", "{}"),
    (rf"\b{_SILENT} (?P<it>(?:which|what|where|when|whether|who|how) .+)", "To settle {},", "{}"),
    (rf"^(?:no|missing) (?P<it>.+? {_DOCS} (?:for|on|in) .+)", "For {},", "{}"),
    (rf"\b(?:no|missing) (?:\w+ )?{_DOCS} (?:for|on|about) (?P<it>.+)", "For {},", "{}"),
    (rf"^(?P<it>.+?)(?: {_DOCS})? {_ABSENT}", "For {},", "{}"),
    (rf"\b(?:no|missing) (?P<it>.+? {_DOCS} (?:for|on|in) .+)", "For {},", "{}"),
)
_LONGEST = 140


class Occasion(NamedTuple):
    opening: str
    """Such as "To roll back a release,"."""
    question: str | None
    """Such as "how to roll back a release". None if the complaint is not about a gap."""


def occasion_of(complaints: Sequence[str]) -> Occasion:
    """From the complaint that reads best. The first is the entry's summary."""
    for pattern, opening, question in _SHAPES:
        for complaint in complaints:
            found = re.search(pattern, complaint, re.IGNORECASE)
            if not found or ((verb := found.groupdict().get("verb")) and verb.lower() not in VERBS):
                continue
            topic = _TAIL.sub("", found["it"])
            topic = re.sub(rf"(?i) {_DOCS} (?:for|on|in) ", " in ", topic)
            if len(topic) <= _LONGEST:
                topic = uncapitalised(topic)
                return Occasion(opening.format(topic), question.format(topic))
    return Occasion(f"{condition(complaints[0])}:", None)


def condition(statement: str) -> str:
    """A complaint as the start of an instruction: "If the diff is too large"."""
    first = re.split(r"[.;] |,? so (?:I|we) ", statement)[0].rstrip(".")
    first = re.sub(r"^(?:I )?([Cc]ould not|[Cc]ouldn't|[Cc]annot|[Cc]an't)", "you cannot", first)
    present = re.sub(r"\bwere\b", "are", re.sub(r"\bwas\b", "is", first))
    is_clause = re.search(r"\b(?:is|are|has|have|does|do|cannot|\w+ed|fails?|times)\b", present)
    return f"{'If' if is_clause else 'On'} {uncapitalised(present)}"


def uncapitalised(text: str) -> str:
    """A name such as "CI" or "GitHub" keeps its capitals."""
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z'-]*(?!\w)", text) else text


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
