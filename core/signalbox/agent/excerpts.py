"""The part of an item that is worth showing for a query."""

import re

from signalbox.agent.lookup.items import HISTORY, Item
from signalbox.agent.words import stems
from signalbox.privacy import Audience, Origin, text_for

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[\u3002\uff01\uff1f])|\n+")


def excerpt(text: str, asked: set[str], length: int) -> str:
    """One line of at most `length`, from the sentence that shares most stems with the query."""
    if len(whole := " ".join(text.split())) <= length:
        return whole
    # A turn's question mostly repeats the query. Its answer is what is worth the space.
    answer = text.partition("\n\nA: ")[2] if text.startswith("Q: ") else ""
    sentences = [" ".join(s.split()) for s in _SENTENCE_END.split(answer or text) if s.strip()]
    start = max(range(len(sentences)), key=lambda n: len(asked & stems(sentences[n])))
    room = length - 2 - len(" ".join(sentences[start:]))
    while start and (room := room - len(sentences[start - 1]) - 1) >= 0:
        start -= 1
    line = ("… " if start else "") + " ".join(sentences[start:])
    return line if len(line) <= length else line[: length - 1] + "…"


def for_agents(item: Item, audience: Audience) -> str:
    """Return a note, a feed's post or a turn as an agent may have it."""
    if item.notebook_id != HISTORY or not item.text.startswith("Q: "):
        return text_for(audience, Origin.AGENT, item.text)
    asked, _, answered = item.text.removeprefix("Q: ").partition("\n\nA: ")
    question = text_for(audience, Origin.PERSON, asked)
    answer = text_for(audience, Origin.AGENT, answered)
    return f"Q: {question}\n\nA: {answer}" if question else answer
