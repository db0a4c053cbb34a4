"""Tells when a transcript was understood only in part, as happens when a format changes."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from signalbox.model.words import counted, listed
from signalbox.transcripts.events import AgentSaid, Call, CallStatus, Transcript
from signalbox.transcripts.sources import title_of


class _Gap(NamedTuple):
    agent: str
    version: str
    unknown_records: int
    records: int
    unanswered_calls: int
    calls: int


def gap_in(transcript: Transcript) -> str | None:
    """Return the counts to store, if most records are unknown or many calls have no result."""
    events, calls = transcript.events, transcript.calls
    # Calls at the very end may still be running.
    last = max((n for n, e in enumerate(events) if isinstance(e, AgentSaid | Call)), default=0)
    unanswered = sum(
        isinstance(event, Call) and event.status is CallStatus.UNFINISHED for event in events[:last]
    )
    is_mostly_unknown = 2 * transcript.unknown_records > transcript.records
    if not is_mostly_unknown and 4 * unanswered <= len(calls):
        return None
    counts = (transcript.unknown_records, transcript.records, unanswered, len(calls))
    return json.dumps(_Gap(transcript.agent, transcript.version, *counts))


def described(stored: Iterable[str]) -> list[str]:
    """Return a sentence for each version of an agent, with how much was not understood."""
    gaps, sentences = sorted(_Gap(*json.loads(text)) for text in stored), []
    for (agent, version), group in groupby(gaps, key=lambda gap: (gap.agent, gap.version)):
        its = [gap[2:] for gap in group]
        unknown, records, unanswered, calls = map(sum, zip(*its, strict=True))
        parts = [f"{unknown:,} of {counted(records, 'record')} are unknown"] if unknown else []
        parts += (
            [f"{unanswered:,} of {counted(calls, 'call')} have no result"] if unanswered else []
        )
        sentences.append(
            f"{title_of(agent)} {version or '(version unknown)'} was not fully understood: in "
            f"{counted(len(its), 'transcript')}, {listed(parts)}. Failures may have been missed."
        )
    return sentences
