"""What people say to an agent after the task itself, which is where their corrections are."""

import re
from collections.abc import Iterator
from datetime import datetime

from signalbox.mining.findings import Setting
from signalbox.mining.stored_text import short
from signalbox.model.base import stable_id
from signalbox.model.observation import CauseKind, Cost, Observation
from signalbox.transcripts.events import (
    AgentSaid,
    Call,
    CallStatus,
    PersonSaid,
    ToolKind,
    Transcript,
)

_LONGEST_MESSAGE = 600
_LONGEST_CONTEXT = 160
_LONGEST_TITLE = 120
_ASSENT = re.compile(
    r"(?i)(?:\W|y|yes|yeah|yep|yup|ok|okay|sure|no|nope|go|on|ahead|do|it|that|this|please|continue"
    r"|proceed|thanks?|you|sounds|looks|good|great|nice|perfect|cool|done|next|retry|try|again"
    r"|let'?s|lgtm|approved?|option|for|with|both|all|now|and|[a-d]|\d)*+"
)
# The agent's software writes these in a person's name.
_NOT_THEIR_WORDS = re.compile(
    r"(?i)\A(?:implement the following plan|this session is being continued|caveat: the messages"
    r"|operation stopped by hook|stop hook feedback|--- conversation ---|\[\[ ##|<[\w-]+[ >]"
    r"|/[\w:-]+"
    r"|(?:your|the user'?s?) (?:task|request) is|you are an? |continue from where you left off"
    r"|tool loaded|unknown (?:skill|slash command)|the user wants to clarify)"
)
_NOTICE = re.compile(
    r"(?im)^(?:full transcript available at|read the output file to retrieve|\[image[: ]"
    r"|\[pasted text|\[request interrupted|@\"?\S+\"?$).*|\[image #\d+\]"
)
_CODE_BLOCK = re.compile(r"(?s)```.*?(?:```|\Z)")
# A heading, a table, a quotation, a log or a stack begins what was pasted.
_PASTED = re.compile(
    r"(?m)^\s*(?:#{1,4} |[|>│⏺⎿$✗✓●{]|at \S+ ?\(|\d{4}-\d\d-\d\d[T ]|\[\w+\] |\S+:\d+:|-{3,}|={3,})"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+\s*(?:[-*•]|\d+[.)])?\s*")


def messages_in(transcript: Transcript, setting: Setting) -> Iterator[Observation]:
    """Yield each follow-up message and each refusal, with what the agent had just said or done."""
    last: AgentSaid | Call | None = None
    for event in transcript.events:
        if isinstance(event, PersonSaid) and last and (said := own_words(event.text)):
            yield _message(event.event_id, event.event_id, event.at, said, _told(last), setting)
        elif isinstance(event, Call) and event.status is CallStatus.REFUSED:
            at, said = event.ended_at or event.at, own_words(event.output)
            refusal = _message(event.key, event.call_id, at, said, "", setting)
            yield refusal.but(call=short(_told(event), setting.root), cost=Cost(calls=1))
        if isinstance(event, AgentSaid) or (
            isinstance(event, Call) and event.kind != ToolKind.HOOK
        ):
            last = event


def title_of(transcript: Transcript, setting: Setting) -> str:
    """Return the first request, on one short line."""
    asked = next((event.text for event in transcript.events if isinstance(event, PersonSaid)), "")
    asked = re.sub(r"(?s)\A<([\w-]+)>.*?</\1>", "", asked).strip() or asked  # A wrapper's preamble.
    asked = re.sub(r"(?i)\Aimplement the following plan:\W*(?:plan:)?", "", asked[:1000])
    asked = asked.split("\n#")[0] or asked  # A pasted plan goes on under its title.
    return short(" ".join(asked.split()), setting.root, _LONGEST_TITLE)


def own_words(message: str) -> str:
    """Return what the person wrote themselves, without assent, notices or what they pasted."""
    text = _NOTICE.sub("", _CODE_BLOCK.sub("", message[: 8 * _LONGEST_MESSAGE])).strip()
    if _NOT_THEIR_WORDS.match(text):
        return ""
    text = _PASTED.split(text, 1)[0].strip()
    return "" if _ASSENT.fullmatch(text) else text


def sentences_of(message: str) -> list[str]:
    found = (sentence.strip() for sentence in _SENTENCE_END.split(message))
    return [sentence for sentence in dict.fromkeys(found) if not _ASSENT.fullmatch(sentence)]


def _told(event: AgentSaid | Call) -> str:
    if isinstance(event, AgentSaid):
        return " ".join(event.text[-2 * _LONGEST_CONTEXT :].split())[-_LONGEST_CONTEXT:]
    return event.target if event.kind is ToolKind.SHELL else f"{event.tool} {event.target}"


def _message(
    key: str, source_id: str, at: datetime | None, said: str, before: str, setting: Setting
) -> Observation:
    return Observation(
        key=stable_id(key, length=24),
        source_id=source_id,
        at=at or setting.fallback,
        kind=CauseKind.CORRECTION,
        note="",
        output=short(said, setting.root, _LONGEST_MESSAGE),
        before=short(before, setting.root, _LONGEST_CONTEXT),
        mined_by=setting.rules.digest,
    )
