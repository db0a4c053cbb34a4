"""All that one transcript shows: its findings, and the leads that only a model can settle."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cached_property
from itertools import pairwise

from signalbox.model.base import stable_id
from signalbox.model.observation import CauseKind, Cost, Observation, Way
from signalbox.transcripts.events import (
    Call,
    CallStatus,
    PersonSaid,
    Responded,
    ToolKind,
    Transcript,
)
from signalbox.transcripts.mining.causes import causes_of
from signalbox.transcripts.mining.corrections import LIKELY, is_worth_reading, likely_correction
from signalbox.transcripts.mining.failed_call import Cause, FailedCall, without_user
from signalbox.transcripts.mining.paths import paths_used
from signalbox.transcripts.mining.recovery import Later, Recovery, bypass_after, recovery_from
from signalbox.transcripts.mining.shell import main_steps
from signalbox.transcripts.skill_runs import total_tokens
from signalbox.transcripts.turns import masked

_CALLS_TO_RECOVER = 12
_LONGEST_WAIT = 300  # Seconds. A longer one is a person who has stepped away.
_LONGEST_TEXT = 400
_LONGEST_NAME = 240


class Miner:
    def __init__(
        self, transcript: Transcript, skills: Mapping[str, str], fallback: datetime
    ) -> None:
        """`skills` are by call key. `fallback` dates what has no time."""
        self._events = [e for e in transcript.events if getattr(e, "kind", "") != "hook"]
        self._root = transcript.folder
        self._skills, self._fallback = skills, fallback
        self._places = [n for n, event in enumerate(self._events) if isinstance(event, Call)]
        self._calls = transcript.calls
        self._causes = [causes_of(call, self._root) for call in self._calls]

    def observations(self) -> Iterator[Observation]:
        for number, call in enumerate(self._calls):
            if call.status is CallStatus.REFUSED:
                yield self._refusal(call)
            for cause in self._causes[number]:
                if cause.kind is not CauseKind.ORDINARY and (seen := self._hit(number, cause)):
                    yield seen
        said = [event for event in self._events if isinstance(event, PersonSaid)]
        for message in said[1:]:
            if is_worth_reading(message.text):
                yield self._remark(message.event_id, message.event_id, message.at, message.text)

    def _hit(self, number: int, cause: Cause) -> Observation | None:
        call, later = self._calls[number], self._later(number, cause)
        if cause.kind is CauseKind.NO_SUCH_PATH and self._is_known_to_exist(cause.name):
            return self._withdrawn(call)
        failure = FailedCall.of(call, self._root)
        recovery = recovery_from(failure, cause, later) or Recovery(0)
        if cause.kind is CauseKind.BROKEN_CODE:
            if not (command := _wrong_command(failure, recovery)):
                return None
            cause = command
        return Observation(
            key=stable_id(call.key, length=24),
            source_id=call.call_id,
            at=call.ended_at or call.at or self._fallback,
            kind=cause.kind,
            note=self._short(cause.note, _LONGEST_NAME),
            name=self._short(cause.name, _LONGEST_NAME),
            form=self._short(cause.form, _LONGEST_NAME),
            detail=self._short(cause.detail, _LONGEST_NAME),
            skill=self._skills.get(call.key),
            call=self._shown(call),
            output=self._short(cause.line),
            worked=recovery.worked and self._short(recovery.worked),
            way=recovery.way,
            bypass=(bypass := bypass_after(failure, later)) and self._short(bypass),
            trace_id=call.trace_id or None,
            cost=self._cost(number, recovery.calls, len(self._causes[number])),
        )

    def _withdrawn(self, call: Call) -> Observation:
        """Takes back what the same transcript showed when it was shorter."""
        at = call.ended_at or call.at or self._fallback
        key = stable_id(call.key, length=24)
        return Observation(key=key, source_id=call.call_id, at=at, kind=CauseKind.ORDINARY, note="")

    def _is_known_to_exist(self, path: str) -> bool:
        """Then the agent had yet to make it, or had removed it, or stood in another folder."""
        return any(known == path or known.startswith(f"{path}/") for known in self._paths_opened)

    @cached_property
    def _paths_opened(self) -> set[str]:
        good = (call for number, call in enumerate(self._calls) if self._went_well(number))
        # The exit code of a list of commands says nothing of the first.
        opened = (call for call in good if not re.search(r"[;|\n]|2>", call.target))
        return {path for call in opened for path in paths_used(call, self._root)}

    def _went_well(self, number: int) -> bool:
        return self._calls[number].status is CallStatus.SUCCEEDED and not self._causes[number]

    def _later(self, number: int, cause: Cause) -> list[Later]:
        """Up to the next time that the same cause is met, which has a cost of its own."""
        later = []
        for following in range(number + 1, min(number + 1 + _CALLS_TO_RECOVER, len(self._calls))):
            call, causes = self._calls[following], self._causes[following]
            if cause.note and any(other.note == cause.note for other in causes):
                break
            # A type checker that finds errors has at least run, which a missing one had not.
            ran = cause.kind.is_absence and {c.kind for c in causes} == {CauseKind.BROKEN_CODE}
            later.append(Later(call, ran or self._went_well(following)))
        return later

    def _cost(self, number: int, extra_calls: int, shared_by: int) -> Cost:
        """Of the failed call and those before the one that worked, which was needed anyway."""
        spent = max(extra_calls, 1)
        start = self._places[number]
        end = self._places[number + spent] if number + spent < len(self._places) else None
        events = self._events[start : end and end + 1]
        if interrupted := next((n for n, e in enumerate(events) if isinstance(e, PersonSaid)), 0):
            events = events[:interrupted]
        times = [event.at for event in events if event.at]
        times = sorted([*times, *filter(None, [self._calls[number].ended_at])])
        seconds = sum(min((b - a).total_seconds(), _LONGEST_WAIT) for a, b in pairwise(times))
        used = total_tokens(event for event in events if isinstance(event, Responded))
        tokens = used.input + used.output + used.cache_creation if used else 0
        calls = max(round(spent / shared_by), 1)
        return Cost(calls=calls, tokens=tokens // shared_by, seconds=round(seconds / shared_by, 1))

    def _refusal(self, call: Call) -> Observation:
        seen = self._remark(call.key, call.call_id, call.ended_at or call.at, call.output)
        return seen.but(call=self._shown(call), cost=Cost(calls=1))

    def _remark(self, key: str, source_id: str, at: datetime | None, text: str) -> Observation:
        sentence = likely_correction(text)
        return Observation(
            key=stable_id(key, length=24),
            source_id=source_id,
            at=at or self._fallback,
            kind=CauseKind.CORRECTION,
            note=LIKELY + self._short(sentence) if sentence else "",
            output=self._short(text),
        )

    def _shown(self, call: Call) -> str:
        is_shell = call.kind is ToolKind.SHELL
        return self._short(call.target if is_shell else f"{call.tool} {call.target}".strip())

    def _short(self, text: str, length: int = _LONGEST_TEXT) -> str:
        text = text[: length + 500]
        text = text.replace(f"{self._root}/", "") if len(self._root) > 1 else text
        return masked(without_user(text), length) if text else ""


def _wrong_command(failure: FailedCall, recovery: Recovery) -> Cause | None:
    """When another command mends it, with no edit between, the code was not at fault."""
    step = failure.step()
    other = next(iter(main_steps(recovery.worked or "")), None)
    if not step or not other or other.form == step.form:
        return None
    said = "\n".join([line for line in failure.output.splitlines() if line.strip()][:3])
    name = " ".join([step.form, *[word for word in step.arguments[1:] if "/" in word][:1]])
    note = f"`{name}` fails although the code is sound"
    if recovery.way is Way.FIRST:
        name, note = step.form, f"`{step.form}` fails until `{other.form}` has been run"
    return Cause(CauseKind.WRONG_COMMAND, note, said, name, step.form)
