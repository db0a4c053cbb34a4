"""Hooks as causes: a guard that denies a call, and a hook that crashes."""

import re
from collections.abc import Callable

from signalbox.mining.failures import Cause, FailedCall
from signalbox.mining.fingerprints import general_causes, generalised
from signalbox.model.observation import CauseKind
from signalbox.shell.steps import main_steps, steps_of
from signalbox.transcripts.events import ToolKind

_SCRIPT = re.compile(r"[\w.-]+\.(?:sh|bash|py|[cm]?[jt]s|rb|ps1|cmd)\b")
_MOST_READINGS = 6

Allowed = Callable[[], set[str]]


def guard_cause(failure: FailedCall, message: str, line: str, allowed: Allowed) -> Cause:
    """Return one cause for each thing that a guard denies.

    A guard seldom says which step of a command it minds. So each step is offered, less those whose
    form is `allowed` because it ran elsewhere in the transcript.
    """
    said = generalised(message, failure.root).lstrip("⚠️❌🚫⛔ ")
    forms = list(dict.fromkeys(step.form for step in reversed(main_steps(failure.command))))
    named = [form for form in forms if re.search(rf"\b{re.escape(form.split()[0])}\b", said)]
    if said and (named or not forms):  # The message itself says what is denied.
        form = max(named, key=lambda each: each in said, default=failure.call.tool)
        what = "edits" if failure.call.kind is ToolKind.EDIT else f"`{form}`"
        wording = f"A guard denies {what}: {said}"
        return Cause(CauseKind.GUARD, f"guard {said}", wording, line, form, form)
    harmless = allowed()
    suspects = [form for form in forms if form not in harmless] or forms or [failure.call.tool]
    first, *others = (
        Cause(
            CauseKind.GUARD,
            f"guard {form}",
            f"A guard denies `{form}`" + (f": {said}" if said else ""),
            line,
            form,
            form,
            family=f"A guard denies calls: {said}" if len(said.split()) > 4 else "",
        )
        for form in suspects[:_MOST_READINGS]
    )
    return first._replace(alternatives=tuple(others))


def crash_cause(failure: FailedCall) -> Cause:
    """Return the cause for a hook that crashed. Each hook is one problem, whatever its error."""
    command, event = failure.call.target, failure.call.tool
    script = _SCRIPT.search(command)
    name = script[0] if script else next((step.form for step in steps_of(command)), "")
    told = general_causes(failure)
    line = told[0].line if told else failure.output.strip().partition("\n")[0]
    said = generalised(line, failure.root)
    wording = f"The {event} hook `{name}` crashes" if name else f"A {event} hook crashes"
    return Cause(
        CauseKind.HOOK_CRASH,
        f"hook {name or said}",
        f"{wording}: {said}" if said else wording,
        line,
        name,
        event,
    )
