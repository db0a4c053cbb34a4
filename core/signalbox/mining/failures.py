"""A call that failed, cleaned up for matching, and the cause that is found in it."""

import re
from typing import NamedTuple

from signalbox.model.observation import CauseKind
from signalbox.shell.steps import Step, main_steps, step_naming
from signalbox.transcripts.events import Call, ToolKind

_COLOUR = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
_FRAME = re.compile(r"\AExit code -?\d+\n?|</?tool_use_error>")
_WARNING = re.compile(
    r"(?i)(?!\[warn\] Code style)(?:\S+ )?\W{0,4}(?:warn(?:ing)?\b|hint:)"
    r"|.{0,40}\b(?-i:WARN|\w+Warning:)\W"
)
_LONGEST_LINE = 400


class Cause(NamedTuple):
    """Why a call failed."""

    kind: CauseKind
    identity: str
    """The same whenever this cause is met, and for no other. The wording may change freely."""
    wording: str
    line: str
    """What the output says of it."""
    name: str = ""
    """The path, flag, script or lint rule that it is about."""
    form: str = ""
    """The command or tool that met it, without its arguments."""
    detail: str = ""
    rule: str = ""
    """The id of the rule that named it, if one did."""
    family: str = ""
    """The wording under which it joins others like it, if it does not recur by itself."""
    alternatives: tuple["Cause", ...] = ()
    """Other readings of the same output. The one that most transcripts share is taken later."""


class FailedCall(NamedTuple):
    call: Call
    output: str
    """Without colours, warnings and repeated lines."""
    root: str
    """The top folder of the repository."""
    start: str
    """The folder in which the session began."""

    @classmethod
    def of(cls, call: Call, root: str, start: str = "") -> "FailedCall":
        output = _FRAME.sub("", _COLOUR.sub("", call.output)).replace("\r\n", "\n").strip()
        if call.output.startswith("<tool_use_error>"):
            output = output.partition("\n")[0]  # The rest echoes the call, such as a file's text.
        lines = dict.fromkeys(line[:_LONGEST_LINE] for line in re.split("[\r\n]", output))
        kept = (line for line in lines if not _is_a_warning(line))
        return cls(call, "\n".join(kept), root, start or root)

    @property
    def command(self) -> str:
        """The shell command, or nothing for any other tool."""
        return self.call.target if self.call.kind is ToolKind.SHELL else ""

    @property
    def is_refused(self) -> bool:
        """Whether the agent's own software answered, so that no command ran."""
        return self.call.output.startswith("<tool_use_error>")

    @property
    def shown(self) -> str:
        """The call as people read it: a command, or a tool and what it was given."""
        return self.command or f"{self.call.tool} {self.call.target}".strip()

    def step(self, *names: str) -> Step | None:
        return step_naming(self.command, *names)

    def form(self, *names: str) -> str:
        """Return the form of the step that has one of these words, or else of the last."""
        step = self.step(*names) or next(reversed(main_steps(self.command)), None)
        return step.form if step else self.call.tool

    def line_of(self, match: re.Match[str]) -> str:
        """Return the whole lines that a match in the output touches."""
        start = self.output.rfind("\n", 0, match.start() + 1) + 1
        return self.output[start : match.end()] + self.output[match.end() :].partition("\n")[0]


def _is_a_warning(line: str) -> bool:
    return ("arn" in line or "ARN" in line or "hint" in line) and bool(_WARNING.match(line))
