"""Turns a transcript's failed calls into findings: the cause, what worked next, and the cost."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from signalbox.mining.causes import causes_of, may_have_failed
from signalbox.mining.failures import Cause, FailedCall
from signalbox.mining.fingerprints import is_a_pass
from signalbox.mining.paths import (
    drift_cause,
    folder_after_cd,
    paths_used,
    project_path,
    user_of,
)
from signalbox.mining.recovery import Later, Recovery, bypass_after, recovery_from
from signalbox.mining.rules import Rulebook
from signalbox.mining.stored_text import fingerprint_of, short
from signalbox.model.base import stable_id
from signalbox.model.observation import CauseKind, Cost, Observation, Reading, Way, is_outside
from signalbox.shell.jobs import jobs_of
from signalbox.shell.steps import PACKAGE, main_steps
from signalbox.transcripts.events import (
    Call,
    CallStatus,
    PersonSaid,
    Responded,
    ToolKind,
    Transcript,
)
from signalbox.transcripts.skill_runs import total_tokens

_CALLS_TO_RECOVER = 12
_LONGEST_WAIT = 300  # Seconds. A longer one is a person who has stepped away.
_LONGEST_NAME = 240
_SOURCE_FILE = re.compile(r"[\w-]+(?:\.[\w-]+)*\.[a-zA-Z]{1,5}\b")
_MARKS_A_TEST = re.compile(r"^test_|[._-]?(?:tests?|spec)$")


class Setting(NamedTuple):
    """What mining a transcript needs besides the transcript."""

    rules: Rulebook
    root: str
    """The top folder of its repository."""
    skills: Mapping[str, str]
    """The skill that was running, by call key."""
    fallback: datetime
    """The date of whatever has none."""


class Miner:
    def __init__(self, transcript: Transcript, setting: Setting) -> None:
        self._transcript, self._setting, self._root = transcript, setting, setting.root
        self._calls = transcript.calls
        self._causes = [self._causes_of(call) for call in self._calls]

    def findings(self) -> Iterator[Observation]:
        """Yield one for each cause of each failed call, and an `ORDINARY` one if it has none."""
        for number, call in enumerate(self._calls):
            causes = (c for c in self._causes[number] if c.kind is not CauseKind.ORDINARY)
            found = list(filter(None, (self._finding(number, cause) for cause in causes)))
            if self._causes[number] and not found:
                found = [self._observation(call, Cause(CauseKind.ORDINARY, "", "", ""))]
            yield from found
        for crash in self._transcript.hook_crashes:
            yield from (self._observation(crash, cause) for cause in self._causes_of(crash))

    def _causes_of(self, call: Call) -> list[Cause]:
        if not may_have_failed(call):
            return []
        return causes_of(self._failure(call), self._setting.rules, self._forms_allowed)

    def _failure(self, call: Call) -> FailedCall:
        return FailedCall.of(call, self._root, self._transcript.folder)

    def _finding(self, number: int, cause: Cause) -> Observation | None:
        call, later = self._calls[number], self._later(number, cause)
        if cause.kind is CauseKind.NO_SUCH_PATH and self._is_known_to_exist(cause.name):
            return None
        failure = self._failure(call)
        recovery = recovery_from(failure, cause, later) or Recovery(0)
        if cause.kind is CauseKind.BROKEN_CODE:
            if wrong := _wrong_command(failure, recovery):
                cause = wrong
            elif self._is_the_work_in_hand(number, failure) or not (
                named := self._without_routine_lines(cause)
            ):
                return None
            else:
                cause = named
        elif cause.kind is CauseKind.NO_SUCH_SCRIPT and self._has_drifted(call, cause):
            cause = drift_cause(cause.line, cause.form)
        bypass = bypass_after(failure, cause, later)
        return self._observation(call, cause).but(
            worked=recovery.worked and short(recovery.worked, self._root),
            way=recovery.way,
            bypass=bypass and short(bypass, self._root),
            cost=self._cost(number, recovery.calls, len(self._causes[number])),
        )

    def _observation(self, call: Call, cause: Cause) -> Observation:
        folder = project_path(folder_after_cd(call) or ".", self._transcript.folder, self._root)
        if cause.kind is CauseKind.NO_SUCH_SCRIPT and (package := PACKAGE.search(call.target)):
            folder = package[1].strip("\"'").removeprefix("./")
        is_shell = call.kind in (ToolKind.SHELL, ToolKind.HOOK)
        return Observation(
            **dict(self._reading(cause)),
            key=stable_id(call.key, length=24),
            source_id=call.call_id,
            at=call.ended_at or call.at or self._setting.fallback,
            kind=cause.kind,
            rule=cause.rule,
            detail=short(cause.detail, self._root, _LONGEST_NAME),
            alternatives=tuple(map(self._reading, cause.alternatives)),
            mined_by=self._setting.rules.digest,
            skill=self._setting.skills.get(call.key),
            call=short(call.target if is_shell else f"{call.tool} {call.target}", self._root),
            folder="" if folder == "." or is_outside(folder) else folder[:_LONGEST_NAME],
            machine=stable_id(user, length=6) if (user := user_of(self._transcript.folder)) else "",
            trace_id=call.trace_id or None,
        )

    def _reading(self, cause: Cause) -> Reading:
        return Reading(
            fingerprint=fingerprint_of(cause.identity),
            note=short(cause.wording, self._root, _LONGEST_NAME),
            name=short(cause.name, self._root, _LONGEST_NAME),
            form=short(cause.form, self._root, _LONGEST_NAME),
            family=short(cause.family, self._root, _LONGEST_NAME),
            output=short(cause.line, self._root),
        )

    def _forms_allowed(self) -> set[str]:
        """Return the forms of the commands that ran as they are usually spelt."""
        ran = (
            c for c in self._calls if c.kind is ToolKind.SHELL and c.status is CallStatus.SUCCEEDED
        )
        return {
            s.form for call in ran for s in main_steps(call.target) if s.text.startswith(s.form)
        }

    def _without_routine_lines(self, cause: Cause) -> Cause | None:
        """Leave out the readings whose line is also printed when all goes well."""
        readings = (cause._replace(alternatives=()), *cause.alternatives)
        telling = [each for each in readings if each.line not in self._good_output]
        return telling[0]._replace(alternatives=tuple(telling[1:])) if telling else None

    @cached_property
    def _good_output(self) -> str:
        good = (call for number, call in enumerate(self._calls) if self._went_well(number))
        checks = (c for c in good if c.kind is ToolKind.SHELL and "test" in jobs_of(c.target[:300]))
        return "\n".join(call.output for call in checks if is_a_pass(self._failure(call)))

    def _has_drifted(self, call: Call, cause: Cause) -> bool:
        """Whether an earlier `cd` is why a script that runs elsewhere was not found."""
        is_directed = PACKAGE.search(call.target) or folder_after_cd(call) != call.folder
        if is_directed or not call.folder.startswith(f"{self._transcript.folder}/"):
            return False
        good = (other for number, other in enumerate(self._calls) if self._went_well(number))
        ran = (main_steps(other.target) for other in good if other.kind is ToolKind.SHELL)
        return any(step.form == cause.form for steps in ran for step in steps)

    def _is_the_work_in_hand(self, number: int, failure: FailedCall) -> bool:
        """Whether it failed on code that this session edits, or an edit mended it."""
        if self._names_edited.intersection(map(_subject, _SOURCE_FILE.findall(failure.output))):
            return True
        forms, is_edited = {step.text for step in main_steps(failure.command)}, False
        for later, call in enumerate(self._calls[number + 1 :], number + 1):
            is_edited |= call.kind is ToolKind.EDIT
            is_same = call.kind is ToolKind.SHELL and any(
                step.text in forms for step in main_steps(call.target)
            )
            if is_same and self._went_well(later):
                return is_edited
        return False

    @cached_property
    def _names_edited(self) -> set[str]:
        edited = (call.target for call in self._calls if call.kind is ToolKind.EDIT)
        return {_subject(posixpath.basename(path.replace("\\", "/"))) for path in edited}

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
        """Return the next calls, until the same cause is met again, which has a cost of its own."""
        later = []
        for following in range(number + 1, min(number + 1 + _CALLS_TO_RECOVER, len(self._calls))):
            call, causes = self._calls[following], self._causes[following]
            if any(other.identity == cause.identity for other in causes):
                break
            # A type checker that finds errors has at least run, which a missing one had not.
            ran = cause.kind.is_absence and {c.kind for c in causes} == {CauseKind.BROKEN_CODE}
            later.append(Later(call, ran or self._went_well(following)))
        return later

    @cached_property
    def _places(self) -> list[int]:
        """Where each call stands among the events."""
        events = enumerate(self._transcript.events)
        return [n for n, e in events if isinstance(e, Call) and e.kind is not ToolKind.HOOK]

    def _cost(self, number: int, extra_calls: int, shared_by: int) -> Cost:
        """Return that of the failed call and those before the one that worked, which was needed."""
        spent = max(extra_calls, 1)
        start = self._places[number]
        end = self._places[number + spent] if number + spent < len(self._places) else None
        events = self._transcript.events[start : end and end + 1]
        if interrupted := next((n for n, e in enumerate(events) if isinstance(e, PersonSaid)), 0):
            events = events[:interrupted]
        times = [event.at for event in events if event.at]
        times = sorted([*times, *filter(None, [self._calls[number].ended_at])])
        seconds = sum(min((b - a).total_seconds(), _LONGEST_WAIT) for a, b in pairwise(times))
        used = total_tokens(event for event in events if isinstance(event, Responded))
        tokens = used.input + used.output + used.cache_creation if used else 0
        calls = max(round(spent / shared_by), 1)
        return Cost(calls=calls, tokens=tokens // shared_by, seconds=round(seconds / shared_by, 1))


def _subject(file_name: str) -> str:
    """Return what a file and its tests have in common: `cart` for `test_cart.py`."""
    return _MARKS_A_TEST.sub("", posixpath.splitext(file_name)[0].lower())


def _wrong_command(failure: FailedCall, recovery: Recovery) -> Cause | None:
    """When another command mends it, with no edit between, the code was not at fault."""
    step = failure.step()
    other = next(iter(main_steps(recovery.worked or "")), None)
    if not step or not other or other.form == step.form:
        return None
    said = "\n".join([line for line in failure.output.splitlines() if line.strip()][:3])
    name = " ".join([step.form, *[word for word in step.arguments[1:] if "/" in word][:1]])
    wording = f"`{name}` fails although the code is sound"
    if recovery.way is Way.FIRST:
        name, wording = step.form, f"`{step.form}` fails until `{other.form}` has been run"
    identity = f"wrong-command {name} {other.form if recovery.way is Way.FIRST else ''}"
    return Cause(CauseKind.WRONG_COMMAND, identity, wording, said, name, step.form)
