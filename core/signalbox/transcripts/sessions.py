"""A session: a transcript with those of its subagents."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import orjson

from signalbox.model.base import stable_id
from signalbox.transcripts.events import AgentSaid, Call, Event, Responded, Transcript
from signalbox.transcripts.reader import read_transcript
from signalbox.transcripts.sources import claude_code
from signalbox.transcripts.sources.base import UnknownFormatError, record_in, text_in


@dataclass(frozen=True)
class Session:
    path: Path
    main: Transcript
    subagents: dict[Path, Transcript]

    @property
    def parts(self) -> dict[Path, Transcript]:
        return {self.path: self.main, **self.subagents}

    @property
    def run_id(self) -> str:
        """A resumed Claude Code file may hold another session's id, so its name counts too."""
        main = self.main
        is_named = main.agent == claude_code.AGENT and not main.is_subagent
        name = self.path.stem if is_named else main.session_id or self.path
        return stable_id(main.session_id, name, length=32)

    def delegated(self, call: Call) -> list[Responded]:
        """What the subagent that this call started has used."""
        if call.tool not in ("Agent", "Task", "Skill"):
            return []
        own = [part for path, part in self.subagents.items() if _was_started_by(path, call)]
        if not own and call.subagent_id.isalnum():
            own = list(
                filter(None, [_read(self.path.with_name(f"agent-{call.subagent_id}.jsonl"))])
            )
        return [event for part in own for event in part.events if isinstance(event, Responded)]


class Lineage:
    """Finds the session above a subagent, where that names only the subagent that started it."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths = paths

    def settle(self, transcript: Transcript) -> None:
        seen = {transcript.own_id}
        while transcript.is_subagent and transcript.own_id and transcript.session_id not in seen:
            seen.add(above := transcript.session_id)
            transcript.session_id = self._parents.get(above, above)

    @cached_property
    def _parents(self) -> dict[str, str]:
        starts = filter(None, (_read(path, most_lines=1) for path in self._paths))
        return {start.own_id: start.session_id for start in starts if start.is_subagent}


def read_session(path: Path, subagent_paths: Sequence[Path]) -> Session | None:
    """Raises `UnknownFormatError` and `OSError`. None if nothing has been written yet."""
    main = read_transcript(path)
    subagents = {other: part for other in subagent_paths if (part := _read(other))}
    if not subagents:
        return Session(path, main, {}) if main else None
    main = main or Transcript(claude_code.AGENT, path.stem)
    # A side question's transcript begins with a copy of the whole session.
    seen = set(map(_identity, main.events))
    for part in subagents.values():
        part.events = [event for event in part.events if _identity(event) not in seen]
    return Session(path, main, subagents)


def _read(path: Path, most_lines: int | None = None) -> Transcript | None:
    with suppress(OSError, UnknownFormatError):
        return read_transcript(path, most_lines)
    return None


def _was_started_by(path: Path, call: Call) -> bool:
    if call.subagent_id:
        return path.stem == f"agent-{call.subagent_id}"
    with suppress(OSError, orjson.JSONDecodeError):
        about = record_in(orjson.loads(path.with_suffix(".meta.json").read_bytes()))
        return text_in(about.get("toolUseId")) == call.call_id
    return False


def _identity(event: Event) -> tuple[type, str]:
    match event:
        case Call():
            return Call, event.key
        case Responded():
            return Responded, event.response_id
        case _:
            return AgentSaid, event.event_id
