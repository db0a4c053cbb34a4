"""Makes a call's arguments and output short and safe, whatever the tool."""

import re
from functools import lru_cache

import orjson

from signalbox.mining.causes import causes_of, may_have_failed
from signalbox.mining.failures import FailedCall
from signalbox.mining.rules import rules_of
from signalbox.model.base import stable_id
from signalbox.otlp.steps import TraceStep
from signalbox.privacy import mask_secrets
from signalbox.transcripts.events import Call, CallStatus, ToolKind
from signalbox.transcripts.sources.base import name_in, text_in

_KEPT_AT_EACH_END = 1_000
# Masked as well, and then dropped, so that a cut never leaves half a secret that no rule knows.
_MARGIN = 3_500
_LONGEST_ARGUMENTS = 300
_PATHS = ("file_path", "notebook_path", "path", "filename", "file")
_COMMANDS = ("command", "cmd", "full_command")
_SAYINGS = ("error", "message", "stderr", "stdout", "output", "text")
_EDITS = re.compile("(?i)write|edit|patch|create|replace|delete")
_SHELLS = re.compile(r"(?i)bash|shell|terminal|(?:run|exec(?:ute)?)[_-]?command")


def describe_call(step: TraceStep, arguments: str, status: CallStatus, *outputs: str) -> None:
    """The output of a call that worked is not kept, unless a failure hides behind its exit 0."""
    step.tool_kind, target = _target(step.name, arguments)
    longest = _LONGEST_ARGUMENTS if step.tool_kind is ToolKind.OTHER else _KEPT_AT_EACH_END
    step.target = _masked(target[: longest + _MARGIN])[:longest]
    step.status = status
    has_worked = status is CallStatus.SUCCEEDED
    if has_worked and step.tool_kind is not ToolKind.SHELL:
        return
    output = _without_repeats(list(map(_as_lines, outputs)))
    if not has_worked or _hides_a_failure(step, output):
        step.text = short_text(output)


def short_text(text: str) -> str:
    """Errors stand near either end of a long text, so its middle is dropped."""
    return _ends(mask_secrets(text_in(_ends(text, _KEPT_AT_EACH_END + _MARGIN))), _KEPT_AT_EACH_END)


def short_name(name: str) -> str:
    return name_in(_masked(name[:_MARGIN]))


def conversation_name(given: str) -> str:
    """One that looks like a secret is hashed, or all such would be one run."""
    name = given and short_name(given)
    return name if name == given else stable_id(given, length=32)


@lru_cache(maxsize=2048)  # The same names, paths and commands come again and again.
def _masked(text: str) -> str:
    return mask_secrets(text_in(text))


def _hides_a_failure(step: TraceStep, output: str) -> bool:
    call = Call("", "", None, step.name, step.tool_kind, step.target, "", step.status)
    call.output = _ends(output, _KEPT_AT_EACH_END)
    return may_have_failed(call) and bool(causes_of(FailedCall.of(call, ""), rules_of()))


def _ends(text: str, length: int) -> str:
    return text if len(text) <= 2 * length else f"{text[:length]}\n{text[-length:]}"


def _target(tool: str, arguments: str) -> tuple[ToolKind, str]:
    given = _parsed(arguments)
    if not isinstance(given, dict):
        said = given if isinstance(given, str) else arguments
        return ToolKind.SHELL if _SHELLS.search(tool) else ToolKind.OTHER, said
    for name in _PATHS:
        if isinstance(path := given.get(name), str):
            return ToolKind.EDIT if _EDITS.search(tool) else ToolKind.READ, path
    for name in _COMMANDS:
        if isinstance(command := given.get(name), str | list):
            return ToolKind.SHELL, command if isinstance(command, str) else _joined(command)
    return ToolKind.OTHER, ", ".join(_fields(given))


def _joined(words: list[object]) -> str:
    """`bash -c SCRIPT` is its script."""
    return " ".join(map(_shown, words[2:] if words[1:-1] in (["-c"], ["-lc"]) else words))


def _as_lines(output: str) -> str:
    """A result is often JSON, in which an error's lines are escaped into one."""
    match _parsed(output):
        case str(text):
            return text
        case dict(fields):
            said = [value for name in _SAYINGS if isinstance(value := fields.get(name), str)]
            return "\n".join(said or _fields(fields))
        case _:
            return output


def _fields(fields: dict[str, object]) -> list[str]:
    """The names stay, since they may be all that shows a value to be a secret."""
    return [f"{name}: {_shown(value)}" for name, value in fields.items() if value not in (None, "")]


def _shown(value: object) -> str:
    try:
        return value if isinstance(value, str) else orjson.dumps(value).decode()
    except orjson.JSONEncodeError:  # It reads deeper than it writes.
        return "…"


def _parsed(text: str) -> object:
    try:
        return orjson.loads(text) if text.startswith(("{", '"')) else None
    except orjson.JSONDecodeError:
        return None


def _without_repeats(outputs: list[str]) -> str:
    """An error is often told three times: as the result, the status and an exception."""
    said = dict.fromkeys(filter(None, map(str.strip, outputs)))
    return "\n".join(a for a in said if not any(a != b and a in b for b in said))
